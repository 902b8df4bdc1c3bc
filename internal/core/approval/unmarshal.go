package approval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"time"
)

// knownValues has every allowed value of each stored enum type. A test compares it with the
// constants of this package, so a new constant cannot be forgotten here.
var knownValues = valueSet(eventTypes,
	[]SpaceState{SpaceCreating, SpaceReady, SpaceDeleting},
	Human, Agent, Service,
	ActionClearDecisions, ActionEnsureSeat, ActionAssign, ActionJob,
	ActionPending, OutsideWindow, ActionFailed, ConditionFailed, NoGateApplies, Vetoed, TooFewSeated, NobodyLeft,
	Approvals, Rejections, ChangeRequests, Decisions,
	CauseCreated, CauseGate, CauseSubmitted, CauseRevised, CauseTimer, CauseJobFailed, CauseManual,
	FieldString, FieldNumber, FieldInteger, FieldBoolean, FieldJSON, FieldDate, FieldTime, FieldURL, FieldActor, FieldFile, FieldList,
	Pending, Ready, InProgress, Finished, Failed, Skipped,
	Approved, Rejected, Expired, Done, Cancelled,
	Manual, Auto,
	NoGates, Waiting, Stuck, Met,
	ScopeRequest, ScopeDecide, ScopeWork, ScopeManage, ScopeDirectory,
	Replaced, Withdrawn, Rework, ByManager,
	Approve, Reject, RequestChanges, Abstain,
)

func valueSet(events []EventType, constants ...any) map[reflect.Type]map[string]bool {
	for _, eventType := range events {
		constants = append(constants, eventType)
	}
	set := map[reflect.Type]map[string]bool{}
	for _, constant := range constants {
		value := reflect.ValueOf(constant)
		set[value.Type()] = with(set[value.Type()], value.String(), true)
	}
	return set
}

// Known reports whether a value is one of the constants of its type.
func Known[T ~string](value T) bool { return knownValues[reflect.TypeFor[T]()][string(value)] }

// Unmarshal reads stored JSON, and refuses a key or a value that this release
// does not know. Ignoring it could approve what was not meant to be approved,
// and the next write would erase it.
func Unmarshal(stored []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(stored))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the JSON value")
	}
	return checkValues(reflect.ValueOf(into))
}

// checkValues searches a value for an enum string that is not one of its type's constants. An
// empty string means that there is no value.
func checkValues(v reflect.Value) (err error) {
	switch v.Kind() { //nolint:exhaustive // The other kinds cannot hold a string.
	case reflect.String:
		if known := knownValues[v.Type()]; known != nil && v.Len() > 0 && !known[v.String()] {
			return fmt.Errorf("unknown %s %.100q", v.Type().Name(), v.String())
		}
	case reflect.Pointer:
		return checkValues(v.Elem())
	case reflect.Struct:
		if v.Type() == timeType {
			return nil
		}
		for i := 0; i < v.NumField() && err == nil; i++ {
			err = checkValues(v.Field(i))
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return nil // Raw JSON belongs to users.
		}
		for i := 0; i < v.Len() && err == nil; i++ {
			err = checkValues(v.Index(i))
		}
	case reflect.Map:
		for item := v.MapRange(); err == nil && item.Next(); {
			err = firstError(checkValues(item.Key()), checkValues(item.Value()))
		}
	}
	return err
}

var timeType = reflect.TypeFor[time.Time]()
