package definition

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Conditions can name time zones, and the system may have no zone files.

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/quorate/quorate/internal/core/approval"
)

// condition returns a function that evaluates the source, or nil if the source is empty.
func (l *language) condition(source string) approval.Condition {
	if source == "" {
		return nil
	}
	evaluate := l.evaluator(source)
	return func(facts approval.Facts) (bool, error) {
		value, err := evaluate(facts)
		if err != nil {
			return false, err
		}
		holds, ok := value.(types.Bool)
		if !ok {
			return false, evaluationError(source, "it gives "+value.Type().TypeName()+", not true or false")
		}
		return bool(holds), nil
	}
}

// holders returns a function that evaluates the source, and one that reports whether its result
// depends on the directory in ways that the stored facts about the author do not cover.
func (l *language) holders(source string) (_ approval.Expression, readsDirectory func() bool) {
	compiled := l.compileOnce(source)
	return asHolders(source, l.evaluatorOf(source, compiled)), func() bool { return compiled().callsActors || compiled().keys["groups"] }
}

func asHolders(source string, evaluate func(approval.Facts) (ref.Val, error)) approval.Expression {
	return func(facts approval.Facts) ([]string, error) {
		value, err := evaluate(facts)
		if err != nil {
			return nil, err
		}
		values := []ref.Val{value}
		if list, ok := value.(traits.Lister); ok {
			values = nil
			for it := list.Iterator(); it.HasNext() == types.True; {
				values = append(values, it.Next())
			}
		}
		var holders []string
		for _, v := range values {
			holder, ok := v.(types.String)
			if !ok {
				return nil, evaluationError(source, "it gives "+v.Type().TypeName()+", not a holder")
			}
			holders = append(holders, string(holder))
		}
		return holders, nil
	}
}

// moment returns a function that evaluates the source to a time, or nil if the source is empty.
func (l *language) moment(source string) approval.Moment {
	if source == "" {
		return nil
	}
	evaluate := l.evaluator(source)
	return func(facts approval.Facts) (time.Time, error) {
		value, err := evaluate(facts)
		if err != nil {
			return time.Time{}, err
		}
		at, ok := value.(types.Timestamp)
		if !ok {
			return time.Time{}, evaluationError(source, "it gives "+value.Type().TypeName()+", not a timestamp")
		}
		return at.Time, nil
	}
}

func evaluationError(source, cause string) error {
	return fmt.Errorf("cannot evaluate `%.200s`: %s", strings.Join(strings.Fields(source), " "), cause)
}

// evaluator returns a function that evaluates the source, and compiles it on first use.
func (l *language) evaluator(source string) func(approval.Facts) (ref.Val, error) {
	return l.evaluatorOf(source, l.compileOnce(source))
}

func (l *language) compileOnce(source string) func() *expression {
	*l.bytes += bytesPerExpression + bytesPerSourceByte*len(source)
	return sync.OnceValue(func() *expression {
		return l.compile(source, func(string, []string) string { return "" })
	})
}

func (l *language) evaluatorOf(source string, compiled func() *expression) func(approval.Facts) (ref.Val, error) {
	type expressionKey struct {
		language *language
		source   string
	}
	var key any = expressionKey{l, source}
	readsTime := strings.Contains(source, "created_at") || strings.Contains(source, "entered_at")
	return func(facts approval.Facts) (ref.Val, error) {
		e := compiled()
		if len(e.errors) > 0 {
			return nil, evaluationError(source, "it does not compile: "+e.errors[0])
		}
		// Without the facts that change most often, a result can be used again.
		if !readsTime {
			facts.CreatedAt, facts.EnteredAt = time.Time{}, time.Time{}
		}
		if !e.callsActors {
			facts.Directory = nil
		}
		return approval.Evaluate(key, facts, func(facts approval.Facts) (ref.Val, error) { return l.evaluate(source, e, facts) })
	}
}

func (l *language) evaluate(source string, e *expression, facts approval.Facts) (ref.Val, error) {
	if cause := e.disputedAnswer(facts); cause != "" {
		return nil, evaluationError(source, cause)
	}
	if facts.Author.Hidden && e.keys["attributes"] {
		return nil, approval.ErrNeedsDirectory
	}
	actors := actorReader{facts: &facts, withGroups: e.keys["groups"]}
	value, _, err := e.program.Eval(map[string]any{
		"data":    func() ref.Val { return l.data(facts.Parsed, facts.Data) },
		"author":  func() ref.Val { return actors.value(facts.Author) },
		"before":  func() ref.Val { return l.data(facts.Parsed, facts.Before) },
		"answers": func() ref.Val { return l.answersValue(facts) },

		"title":         facts.Title,
		"created_at":    facts.CreatedAt.UTC(),
		"entered_at":    facts.EnteredAt.UTC(),
		actorReaderName: actors,
	})
	if err != nil && e.callsActors && facts.Directory == nil {
		return nil, approval.ErrNeedsDirectory
	}
	if err != nil {
		return nil, evaluationError(source, e.cause(err))
	}
	return value, nil
}

// publicError is an evaluation error that quotes no value, so anyone may see it.
type publicError struct{ error }

func publicErrorf(format string, args ...any) ref.Val {
	return types.WrapErr(publicError{fmt.Errorf(format, args...)})
}

// cause says why an evaluation failed. CEL's own messages can quote an actor's
// attributes, which not everyone who sees the task may read, so none is passed on.
func (e *expression) cause(err error) string {
	if safe, ok := errors.AsType[publicError](err); ok {
		return safe.Error()
	}
	message := err.Error()
	if key, ok := strings.CutPrefix(message, "no such key: "); ok {
		if e.keys[key] {
			return fmt.Sprintf("%q is missing", key)
		}
		return "a key that it looks up is missing"
	}
	for _, known := range [][2]string{
		{"cost limit", "it passes the cost limit"},
		{"no such overload", "a value has the wrong type"},
		{"by zero", "division by zero"},
		{"overflow", "a number is too large"},
		{"index out of", "an index is outside its list"},
	} {
		if strings.Contains(message, known[0]) {
			return known[1]
		}
	}
	return "a value has the wrong type or form"
}
