package cli

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/core/approval"
)

type exportOptions struct {
	format, output string
	excel          bool
	tasks          *filterFlags
}

func exportCommand() *cobra.Command {
	options := exportOptions{format: "csv"}
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write tasks and their decisions as CSV or JSON Lines",
		Long: `Writes the tasks that you may see, oldest first; an auditor sees all.
CSV has one row for each decision, and one for a task with none. JSON Lines has one line for each task.`,
		Example: "  quorate export --from 2026-01-01 --to 2026-03-31 --output q1.csv",
		Args:    exactArgs(),
	}
	flags := cmd.Flags()
	options.tasks = addFilterFlags(cmd)
	choiceFlag(cmd, &options.format, "format", []string{"csv", "jsonl"}, "csv (the default) or jsonl, which --json also selects")
	flags.StringVarP(&options.output, "output", "o", "", "write to this `file`, which is replaced only if the export succeeds")
	flags.BoolVar(&options.excel, "excel", false, "begin the CSV with a byte order mark, without which Excel garbles accents")
	return withSession(cmd, func(ctx context.Context, s *session, _ []string) error {
		if s.json || !flags.Changed("format") && strings.HasSuffix(options.output, ".jsonl") {
			options.format = "jsonl"
		}
		if options.excel && options.format != "csv" {
			return errors.New("--excel writes CSV, so it cannot go with JSON Lines")
		}
		write := func(w io.Writer) error { return options.export(ctx, s, w) }
		if options.output == "" || options.output == "-" {
			return write(s.out)
		}
		return replaceFile(options.output, write)
	})
}

func (o exportOptions) export(ctx context.Context, s *session, w io.Writer) error {
	filter, err := o.tasks.read(ctx, s)
	if err != nil {
		return err
	}
	for _, name := range filter.Workflow {
		// A mistyped name would otherwise look like a period without tasks.
		if _, err := s.workflow(ctx, name, nil); err != nil {
			return err
		}
	}
	count, err := api.CountTasks(ctx, s.api, filter)
	if err != nil {
		return err
	}
	bar := newProgressBar(s.errOut, "Exporting tasks", count.Tasks.TotalCount, isTerminal(s.errOut) && !isTerminal(w))
	defer func() { _ = bar.Exit() }()

	buffered := bufio.NewWriter(w)
	write := func(task *api.ExportedTask) error { return writeJSON(buffered, task) }
	if o.excel {
		_, _ = buffered.WriteString("\ufeff") // Flush reports any failure.
	}
	if o.format == "csv" {
		if write, err = startCSV(buffered, isTerminal(w)); err != nil {
			return err
		}
	}
	tasks, decisions := 0, 0
	for task, err := range api.Nodes(func(after *string) ([]api.ExportedTask, api.Page, error) {
		reply, err := api.Retry(ctx, s.api, func() (*api.ExportTasksResponse, error) { return api.ExportTasks(ctx, s.api, filter, after) })
		return reply.Tasks.Nodes, reply.Tasks.PageInfo, err
	}) {
		if err == nil {
			err = s.api.CompleteDecisions(ctx, task.Id, &task.Decisions)
		}
		if err == nil {
			err = write(&task)
		}
		if err != nil {
			return fmt.Errorf("the export is incomplete: %w", err)
		}
		tasks, decisions = tasks+1, decisions+len(task.Decisions.Nodes)
		// Add fails only above the total, which happens if tasks were created after the count.
		_ = bar.Add(1)
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	_ = bar.Finish()
	s.notef("Exported %s with %s.", plural(tasks, "task"), plural(decisions, "decision"))
	return nil
}

func newProgressBar(w io.Writer, description string, total int, visible bool) *progressbar.ProgressBar {
	if total == 0 || total >= approval.MaxCount {
		total = -1
	}
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetVisibility(visible),
		progressbar.OptionSetDescription(description),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

var csvHeader = []string{
	"task_id", "ref", "title", "body", "data", "revision", "workflow", "version", "step", "author", "requested_for",
	"outcome", "overridden", "created_at", "closed_at",
	"decision_id", "decision_step", "decision_revision", "role", "decider", "decider_kind", "on_behalf_of", "via",
	"verdict", "note", "comment", "decided_at", "superseded_at", "superseded_by", "counted",
	"decision_answers", "answers", "amendments",
}

func taskCells(task api.TaskContent) []string {
	return []string{
		task.Id, api.Value(task.Ref), task.Title, task.Body, string(task.Data), strconv.Itoa(task.Revision),
		task.Workflow.Name, strconv.Itoa(task.Workflow.Version), task.Step.Name, task.Author.Id, api.Value(task.RequestedFor).Id,
		string(api.Value(task.Outcome)), strconv.FormatBool(task.Overridden), timeCell(&task.CreatedAt), timeCell(task.ClosedAt),
	}
}

func decisionCells(d api.Decision) []string {
	return []string{
		d.Id, d.Step, strconv.Itoa(d.Revision), d.Role, d.Decider.Id, string(d.DeciderKind), api.Value(d.OnBehalfOf).Id, api.Value(d.Via).Id,
		string(d.Verdict), api.Value(d.Note), api.Value(d.Comment), timeCell(&d.CreatedAt), timeCell(d.SupersededAt), string(api.Value(d.SupersededBy)),
		strconv.FormatBool(d.Counted), string(api.Value(d.Answers)),
	}
}

// rowOf puts the task's answers and amendments last, so that the older columns keep their positions.
func rowOf(task api.TaskContent, decision []string) []string {
	row := make([]string, len(csvHeader)-2)
	copy(row, append(taskCells(task), decision...))
	answers := string(task.Answers)
	if answers == "{}" {
		answers = ""
	}
	return append(row, answers, amendmentsCell(task.Amendments))
}

func timeCell(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format(time.RFC3339Nano)
}

// startCSV writes the header, and returns the function that writes a task's rows.
func startCSV(w *bufio.Writer, onTerminal bool) (func(*api.ExportedTask) error, error) {
	// A csv.Writer takes a bufio.Writer as its own buffer, so flushing w flushes it.
	rows := csv.NewWriter(w)
	writeRow := func(cells []string) error {
		row := make([]string, len(csvHeader))
		for i, cell := range cells {
			if row[i] = escapeFormula(cell); onTerminal {
				row[i] = escapeControl(row[i])
			}
		}
		return rows.Write(row)
	}
	return func(task *api.ExportedTask) error {
		if len(task.Decisions.Nodes) == 0 {
			return writeRow(rowOf(task.TaskContent, nil))
		}
		for _, decision := range task.Decisions.Nodes {
			if err := writeRow(rowOf(task.TaskContent, decisionCells(decision))); err != nil {
				return err
			}
		}
		return nil
	}, rows.Write(csvHeader)
}

// escapeFormula puts an apostrophe before a cell that a spreadsheet could read as a
// formula, even after trimming it or folding full-width signs.
func escapeFormula(cell string) string {
	for _, r := range cell {
		if strings.ContainsRune("=+-@＝＋－＠\t\r\n", r) {
			return "'" + cell
		}
		if !unicode.IsSpace(r) && unicode.IsPrint(r) {
			break
		}
	}
	return cell
}
