package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
)

func decideCommands() []*cobra.Command {
	return []*cobra.Command{
		decideCommand("approve", "Approve a task", api.VerdictApprove),
		decideCommand("reject", "Reject a task", api.VerdictReject),
		decideCommand("request-changes", "Ask a task's author for changes", api.VerdictRequestChanges),
		decideCommand("abstain", "Decide neither for nor against a task", api.VerdictAbstain),
	}
}

func decideCommand(name, short string, verdict api.Verdict) *cobra.Command {
	var note, comment, role, holder, entry string
	var yes bool
	var given answerFlags
	cmd := &cobra.Command{
		Use:   name + " TASK",
		Short: short,
		Long: short + `.
It shows the task and, on a terminal, asks for confirmation. The decision is bound to the entry shown:
if the task is revised or moves on meanwhile, nothing is recorded.
A script that read the task earlier should pass the entry that it read as --entry.`,
		Args:              exactArgs("TASK"),
		ValidArgsFunction: completeOpenTasks,
	}
	flags := cmd.Flags()
	flags.StringVar(&note, "note", "", "a one-line reason")
	flags.StringVar(&comment, "comment", "", "a longer comment, in Markdown")
	flags.StringVar(&role, "role", "", "the role to decide in, if you have several")
	flags.StringVar(&holder, "for", "", "the `actor` whose delegate you are, if there are several")
	flags.StringVar(&entry, "entry", "", "decide only on the entry with this `id`, as quorate show printed it")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask for confirmation")
	given.addTo(cmd, verdict)
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		task, err := s.api.Task(ctx, args[0])
		if err != nil {
			return err
		}
		if !flags.Changed("entry") {
			entry = task.Entry.Id
		}
		if entry != task.Entry.Id {
			if err := s.api.CheckEntry(ctx, task.Id, entry); err != nil {
				return err
			}
		}
		answers, changes, err := given.read(ctx, s, task.Id, entry)
		if err != nil {
			return err
		}
		input := api.RecordDecisionInput{
			EntryId:    entry,
			Verdict:    verdict,
			Role:       api.Optional(role),
			OnBehalfOf: api.Optional(holder),
			Note:       api.Optional(note),
			Comment:    api.Optional(comment),
			Answers:    answers,
		}
		if entry == task.Entry.Id {
			var data string
			if data, err = s.describeData(ctx, task.TaskContent); err != nil {
				return err
			}
			fmt.Fprintln(s.errOut, describeTask(task, data)+given.preview())
			if changes == nil {
				s.noteEffect(ctx, task.Id, input)
			}
			if !yes && isTerminal(s.in) {
				err = s.confirm(ctx, strings.Replace(short, " a task", " this task", 1)+"?", "nothing was decided")
			}
		}
		if err != nil {
			return err
		}
		if changes != nil {
			return s.amend(ctx, input, *changes)
		}
		decided, err := s.api.Decide(ctx, input)
		if err != nil {
			return err
		}
		return s.result(decided, "%s. %s.", describeDecision(decided.Decision), describeResult(&decided.Task))
	})
}

// describeResult says where a decision has left the task.
func describeResult(task *api.Task) string {
	if task.Outcome != nil {
		return "The task is " + enumText(*task.Outcome)
	}
	return describeProgress(task)
}

// confirm asks a question. Unless the answer is yes, it returns an error with the text of declined.
func (c console) confirm(ctx context.Context, question, declined string) error {
	fmt.Fprintf(c.errOut, "%s [y/N] ", escapeControl(question))
	answer, err := interruptible(ctx, c.readLine)
	if err != nil {
		fmt.Fprintln(c.errOut)
		return err
	}
	if !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
		return errors.New(declined)
	}
	return nil
}
