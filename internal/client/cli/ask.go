package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/core/approval"
)

// These are the exit statuses of ask, other than 0.
const (
	statusRefused  = 1
	statusError    = 2
	statusTimeout  = 3
	statusSentBack = 4
)

const askName = "ask"

// verdictError reports a result other than approval. Any other failure of ask exits with
// statusError.
type verdictError struct {
	status  int
	message string
}

func (e verdictError) Error() string { return e.message }

type askOptions struct {
	content                contentFlags
	requestedFor, ref, key string
	wait, allowRevised     bool
	replace, cancelOnExit  bool
	timeout                durationFlag
}

func askCommand() *cobra.Command {
	var options askOptions
	cmd := &cobra.Command{
		Use:   askName + " WORKFLOW --title TITLE",
		Short: "Ask for approval, and with --wait make a script wait for the answer",
		Long: `Creates a task, submits it if it starts as a draft, and prints its id.
With --wait it shows progress on standard error, keeps waiting across server restarts, and exits with:

  0  approved or done
  1  rejected, expired or cancelled
  2  an error, an interrupt, or an approval of content that was revised or amended after asking
  3  --timeout passed; the task stays open, unless --cancel-on-exit is given
  4  sent back to its author

Without --wait, 0 means only that the task was created. It is not an approval.`,
		Example:           `  quorate ask release --title "Ship api 1.4" --data service=api --key "$CI_PIPELINE_ID" --wait --timeout 2h`,
		Args:              exactArgs("WORKFLOW"),
		ValidArgsFunction: completeWorkflows,
	}
	options.content.addTo(cmd)
	_ = cmd.MarkFlagRequired("title")
	flags := cmd.Flags()
	flags.StringVar(&options.requestedFor, "for", "", "the `actor` you ask for, who then cannot approve; needs the workflow's proxies right")
	flags.StringVar(&options.ref, "ref", "", "your own reference for the request, such as a commit")
	flags.StringVar(&options.key, "key", "", "an idempotency key: asking again with it returns to the same task")
	flags.BoolVar(&options.wait, "wait", false, "wait for the outcome, and set the exit status from it")
	flags.Var(&options.timeout, "timeout", "stop waiting after this long, such as 30m; implies --wait")
	flags.BoolVar(&options.allowRevised, "allow-revised", false, "accept an approval even if the task was revised or amended after asking")
	flags.BoolVar(&options.replace, "replace", false, "cancel your older open tasks with the same workflow and --ref")
	flags.BoolVar(&options.cancelOnExit, "cancel-on-exit", false, "cancel the task if the wait is interrupted or times out; implies --wait")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		if cmd.Flags().Changed("for") && strings.TrimSpace(options.requestedFor) == "" {
			// This is most likely an unset variable. Continuing would let that person approve their own request.
			return errors.New("--for is empty; name the actor, or leave the flag out")
		}
		if options.replace && strings.TrimSpace(options.ref) == "" {
			return errors.New("--replace needs --ref, which tells it what to replace")
		}
		options.wait = options.wait || options.cancelOnExit
		if options.timeout > 0 {
			options.wait = true
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(options.timeout), verdictError{statusTimeout, "no outcome within " + options.timeout.String()})
			defer cancel()
		}
		input, err := options.input(ctx, cmd, s, args[0])
		if err != nil {
			return err
		}
		return options.ask(ctx, s, input)
	})
}

// askStatus is the exit status of a run of ask, whatever ended it.
func askStatus(cmd *cobra.Command, err error) (int, error) {
	if verdict, ok := errors.AsType[verdictError](err); ok {
		return verdict.status, err
	}
	// Cobra answers -h with status 0. An accidental -h in an unquoted title must not look like an approval.
	if help, _ := cmd.Flags().GetBool("help"); help && (cmd.Flags().NFlag() > 1 || cmd.Flags().NArg() > 0) {
		err = errors.New("nothing was asked, because --help or -h is among the arguments")
	}
	if err != nil {
		return statusError, err
	}
	return 0, nil
}

func (o *askOptions) input(ctx context.Context, cmd *cobra.Command, s *session, name string) (input api.CreateTaskInput, err error) {
	workflow, err := s.workflow(ctx, name, nil)
	if err != nil {
		return input, err
	}
	input = api.CreateTaskInput{
		Workflow:       name,
		Title:          o.content.title,
		Ref:            api.Optional(o.ref),
		RequestedFor:   api.Optional(o.requestedFor),
		IdempotencyKey: api.Optional(o.key),
	}
	if input.Body, err = o.content.readBody(cmd, s.console); err != nil {
		return input, err
	}
	input.Data, err = o.content.readData(ctx, s, json.RawMessage("{}"), workflow.Fields)
	return input, err
}

func (o *askOptions) ask(ctx context.Context, s *session, input api.CreateTaskInput) error {
	task, created, err := s.api.Create(ctx, input)
	if err != nil {
		return err
	}
	if created {
		s.notef("Asked: %s (task %s)", task.Title, task.Id)
	} else {
		s.notef("Already asked, at %s: %s (task %s)", localTime(task.CreatedAt), task.Title, task.Id)
	}
	if !s.json {
		if err := s.result(nil, "%s", task.Id); err != nil {
			return err
		}
	}

	progress := progressPrinter{console: s.console, workflow: approval.Normalize(input.Workflow), lastLine: map[string]string{}}
	advance := func(seen *api.Task) (done bool, err error) {
		if seen, err = s.api.SubmitDraft(ctx, seen); err != nil {
			return false, err
		}
		task = seen
		progress.printFailedJobs(ctx, s.api, task)
		progress.printChanges(task)
		return task.Status() != api.Waiting && task.Status() != api.Draft, nil
	}
	if o.replace {
		err = s.cancelOlder(ctx, task, o.ref)
	}
	switch {
	case err != nil:
		err = fmt.Errorf("cannot cancel the older tasks: %w", err)
	case o.wait:
		err = s.api.Follow(ctx, task.Id, advance)
	default:
		_, err = advance(task)
	}
	if err != nil && o.cancelOnExit && ctx.Err() != nil {
		task, err = s.withdraw(ctx, task)
	}
	if s.json {
		if err := writeJSON(s.out, task); err != nil {
			return err
		}
	}
	if err != nil {
		return fmt.Errorf("stopped waiting for task %s: %w", task.Id, err)
	}
	return o.conclude(s.console, task)
}

// conclude returns nil if the original request was approved, or if the task is open and --wait was
// not given.
func (o *askOptions) conclude(c console, task *api.Task) error {
	switch status := task.Status(); {
	case status == api.Approved && isAmended(task) && !o.allowRevised:
		return fmt.Errorf("task %s was amended by a decider, so its approval is not for what you asked; read it with quorate show, and accept it with --allow-revised", task.Id)
	case status == api.Approved && task.Revision > 1 && !o.allowRevised:
		return fmt.Errorf("task %s was revised after asking, so its approval is not for what you asked; read it with quorate show, and accept it with --allow-revised", task.Id)
	case status == api.Approved:
		c.notef("Task %s is %s.", task.Id, enumText(*task.Outcome))
		return nil
	case status == api.Refused:
		return verdictError{statusRefused, fmt.Sprintf("task %s is %s", task.Id, enumText(*task.Outcome))}
	case status == api.SentBack:
		return verdictError{statusSentBack, fmt.Sprintf("task %s was sent back to its author, at step %s; see quorate revise and quorate submit", task.Id, task.Step.Name)}
	case o.wait:
		return fmt.Errorf("task %s has no outcome", task.Id)
	default:
		c.notef("Not approved yet. To gate on the outcome, add --wait.")
		return nil
	}
}
