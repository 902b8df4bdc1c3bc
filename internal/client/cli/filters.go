package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
)

// filterFlags choose tasks, in the same way for every command that goes through many.
type filterFlags struct {
	cmd *cobra.Command

	filter                       api.TaskFilter // The parts that flags can set directly.
	where                        []string
	from, to, by, deadlineBefore string
}

func addFilterFlags(cmd *cobra.Command) *filterFlags {
	f := &filterFlags{cmd: cmd, by: "created"}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.filter.Workflow, "workflow", nil, "only tasks of these workflows")
	flags.Int("workflow-version", 0, "only tasks in this version of their workflow")
	flags.StringSliceVar(&f.filter.Step, "step", nil, "only tasks at one of these steps")
	flags.Bool("open", false, "only open tasks; --open=false for closed ones")
	choicesFlag(cmd, &f.filter.Outcome, "outcome", api.AllOutcome, "only tasks that closed with one of these outcomes")
	choicesFlag(cmd, &f.filter.Quorum, "status", api.AllQuorumStatus, "only tasks whose quorum has one of these statuses, such as stuck")
	flags.Bool("overridden", false, "only tasks that a manager moved past part of their review; --overridden=false for the others")
	flags.Bool("stuck", false, "only tasks that need someone to step in, including closed ones whose job failed; --stuck=false for the others")
	flags.Bool("sent-back", false, "only tasks that came back for more work; --sent-back=false for the others")
	flags.StringArrayVar(&f.filter.Refs, "ref", nil, "only tasks with this `ref`; repeat it for any of several")
	flags.String("text", "", "only tasks with these `words`, or words that begin so, in the title, the ref or a string field")
	flags.String("search", "", "only tasks with this text in the title")
	flags.StringArrayVar(&f.where, "where", nil, "only tasks whose field passes a `test` such as 'amount>=500' or team=ops; repeatable, and needs one --workflow")
	flags.String("author", "", "only tasks asked by or for this `actor`")
	flags.String("waiting-on", "", "only open tasks that need a decision from this `actor`")
	flags.String("submitter", "", "only open tasks that wait for this `actor` to submit them")
	flags.String("seated", "", "only open tasks whose slate has this `actor`, active or not")
	flags.String("decided-by", "", "only tasks that this `actor` has ever decided")
	flags.StringVar(&f.from, "from", "", "the first `day` (UTC), or an RFC 3339 time to start at")
	flags.StringVar(&f.to, "to", "", "the last `day` (UTC), or an RFC 3339 time to stop before")
	choiceFlag(cmd, &f.by, "by", []string{"created", "closed"}, "which time of a task --from and --to apply to: created (the default) or closed")
	flags.StringVar(&f.deadlineBefore, "deadline-before", "", "only tasks that a timer will move before this `day` (UTC) or RFC 3339 time")
	return f
}

// flagIfSet returns the value of a flag that was given, or nil.
func flagIfSet[T any](cmd *cobra.Command, name string, get func(name string) (T, error)) *T {
	value, _ := get(name) // It fails only for a flag that does not exist.
	return ifSet(cmd, name, value)
}

// read returns the filter that the flags describe.
func (f *filterFlags) read(ctx context.Context, s *session) (_ *api.TaskFilter, err error) {
	filter, flags := f.filter, f.cmd.Flags()
	text := func(name string) *string { return flagIfSet(f.cmd, name, flags.GetString) }
	filter.Text, filter.Search = text("text"), api.Optional(api.Value(text("search")))
	filter.Author, filter.WaitingOn, filter.Seated, filter.DecidedBy = text("author"), text("waiting-on"), text("seated"), text("decided-by")
	filter.Open, filter.Overridden = flagIfSet(f.cmd, "open", flags.GetBool), flagIfSet(f.cmd, "overridden", flags.GetBool)
	filter.Stuck, filter.SentBack = flagIfSet(f.cmd, "stuck", flags.GetBool), flagIfSet(f.cmd, "sent-back", flags.GetBool)
	filter.Submitter = text("submitter")
	filter.Version = flagIfSet(f.cmd, "workflow-version", flags.GetInt)
	if len(filter.Refs) == 1 {
		filter.Ref, filter.Refs = &filter.Refs[0], nil
	}
	if err := f.readTimes(&filter); err != nil {
		return nil, err
	}
	if len(f.where) == 0 {
		return &filter, nil
	}
	if len(filter.Workflow) != 1 {
		return nil, errors.New("--where needs exactly one --workflow, which declares the fields")
	}
	workflow, err := s.workflow(ctx, filter.Workflow[0], filter.Version)
	if err != nil {
		return nil, err
	}
	filter.Data, err = parseFieldTests(f.where, workflow.Fields)
	return &filter, err
}

func (f *filterFlags) readTimes(filter *api.TaskFilter) error {
	deadline, err := parseInstant("--deadline-before", f.deadlineBefore, 0)
	if err != nil {
		return err
	}
	filter.DeadlineBefore = api.Optional(deadline)
	p, err := parsePeriod(f.from, f.to)
	if err != nil {
		return err
	}
	// The API excludes both bounds and stores microseconds, so the start is moved back by one to include it.
	var after *time.Time
	if !p.from.IsZero() {
		after = new(p.from.Add(-time.Microsecond))
	}
	if f.by == "created" {
		filter.CreatedAfter, filter.CreatedBefore = after, api.Optional(p.to)
		return nil
	}
	if api.Value(filter.Open) {
		return errors.New("--by closed leaves out open tasks, so it cannot go with --open")
	}
	filter.Open, filter.ClosedAfter, filter.ClosedBefore = new(false), after, api.Optional(p.to)
	return nil
}

var fieldTest = regexp.MustCompile(`(?s)^\s*([^<>=!\s]+)\s*(>=|<=|==?|>|<)\s*(.*)$`)

// parseFieldTests reads tests such as amount>=500. Several values for = on one field mean any of them.
func parseFieldTests(tests []string, fields []api.Field) (filters []api.DataFilter, _ error) {
	for _, test := range tests {
		parts := fieldTest.FindStringSubmatch(test)
		if parts == nil {
			return nil, fmt.Errorf("--where %q is not a field, then =, <, <=, > or >=, then a value; put it in quotes, as in 'amount>500'", test)
		}
		name, operator, text := parts[1], parts[2], parts[3]
		at := slices.IndexFunc(fields, func(field api.Field) bool { return field.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("the workflow declares no field %q; for a field of an older version, add --workflow-version", name)
		}
		value, expected := encodeValue(text, fields[at].Type)
		if expected != "" {
			return nil, fmt.Errorf("%s must be %s, not %q", name, expected, text)
		}
		filter := api.DataFilter{Field: name}
		if bound := map[string]**json.RawMessage{">": &filter.Gt, ">=": &filter.Gte, "<": &filter.Lt, "<=": &filter.Lte}[operator]; bound != nil {
			*bound = &value
		} else if i := slices.IndexFunc(filters, func(f api.DataFilter) bool { return f.Field == name && f.In != nil }); i >= 0 {
			filters[i].In = append(filters[i].In, value)
			continue
		} else {
			filter.In = []json.RawMessage{value}
		}
		filters = append(filters, filter)
	}
	return filters, nil
}

// parseSort reads the value of --sort. It returns nil for an empty one.
func parseSort(by string, descending bool) (*api.TaskSort, error) {
	if field, found := strings.CutPrefix(by, "data."); found {
		return &api.TaskSort{By: api.SortKeyField, Field: &field, Descending: descending}, nil
	}
	switch key := api.SortKey(strings.ToUpper(by)); {
	case by == "" && !descending:
		return nil, nil
	case key == api.SortKeyField || !slices.Contains(api.AllSortKey, key):
		return nil, errors.New("--sort takes created, closed, deadline, or a field as in data.amount")
	default:
		return &api.TaskSort{By: key, Descending: descending}, nil
	}
}

// period is a time range that includes from and excludes to. A zero time means no limit at that
// end.
type period struct{ from, to time.Time }

func parsePeriod(from, to string) (p period, err error) {
	if p.from, err = parseInstant("--from", from, 0); err != nil {
		return p, err
	}
	if p.to, err = parseInstant("--to", to, 24*time.Hour); err != nil {
		return p, err
	}
	if !p.to.IsZero() && !p.from.Before(p.to) {
		return p, errors.New("--to is before --from")
	}
	return p, nil
}

func parseInstant(flag, text string, intoDay time.Duration) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Add(intoDay), nil
	}
	instant, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return instant, fmt.Errorf("%s must be a day such as 2026-03-31, or a time such as 2026-03-31T12:00:00Z, not %q", flag, text)
	}
	return instant, nil
}
