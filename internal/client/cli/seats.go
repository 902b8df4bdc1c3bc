package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
)

func seatCommand() *cobra.Command {
	return parent("seat", "List and change who holds a task's seats", listSeatsCommand(), addSeatCommand(), replaceSeatCommand(), removeSeatCommand())
}

func listSeatsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list TASK", Short: "List the seats at a task's step, and the task's own at other steps", Args: exactArgs("TASK"), ValidArgsFunction: completeOpenTasks}
	step := cmd.Flags().String("step", "", "only the seats at this `step`")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.ListSeats(ctx, s.api, args[0], ifSet(cmd, "step", *step))
		if err != nil {
			return err
		}
		if reply.Task == nil {
			return api.NoSuchTask(args[0])
		}
		seats := reply.Task.Seats
		for _, own := range reply.Task.TaskSeats {
			if !slices.ContainsFunc(seats, func(seat api.Seat) bool { return seat.Id == own.Id }) {
				seats = append(seats, own)
			}
		}
		return printList(s.console, seats, "SEAT STEP ROLE REQUIRED SOURCE HOLDER", func(seat api.Seat) []any {
			source := enumText(seat.Provenance)
			if seat.TaskId == nil {
				source = "workflow"
			}
			return []any{seat.Id, seatStep(seat), seat.Role, seat.Required, source, seat.Holder}
		})
	})
}

func addSeatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "add TASK ROLE HOLDER", Short: "Seat an actor or group:NAME on one task, or change their seat",
		Args: exactArgs("TASK", "ROLE", "HOLDER"), ValidArgsFunction: completeOpenTasks,
	}
	flags := cmd.Flags()
	step := flags.String("step", "", "the seat's `step` (default: the next one whose gates name the role)")
	required := flags.Bool("required", true, "--required=false excuses the holder from deciding on this task")
	everyStep := flags.Bool("every-step", false, "make the seat count at every step")
	position := flags.Int("position", 0, "the seat's place among those of its role, from 0 (default: last)")
	insteadOf := flags.String("instead-of", "", "a `holder` to excuse in the same change")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		input := api.AddSeatInput{
			TaskId: args[0], Role: args[1], Holder: args[2], Step: ifSet(cmd, "step", *step),
			Required: ifSet(cmd, "required", *required), EveryStep: ifSet(cmd, "every-step", *everyStep), Position: ifSet(cmd, "position", *position),
			InsteadOf: ifSet(cmd, "instead-of", *insteadOf),
		}
		// Only managers may check a seat, so a failed check must not keep an author from inviting someone.
		check, checkErr := api.CheckSeat(ctx, s.api, input)
		reply, err := api.AddSeat(ctx, s.api, input)
		if err != nil {
			return err
		}
		if checkErr == nil && check.CheckSeat.Warning != nil && *check.CheckSeat.Warning != api.SeatWarningAlreadySeated {
			s.notef("Warning: no decision will count through this seat (%s).", enumText(*check.CheckSeat.Warning))
		}
		return s.seated(reply.AddSeat.Seat)
	})
}

func replaceSeatCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "replace SEAT HOLDER", Short: "Give a seat to another holder, so that no gate opens in between", Args: exactArgs("SEAT", "HOLDER")}
	return withSeat(cmd, func(ctx context.Context, s *session, seat *api.Seat, args []string) error {
		reply, err := api.ReplaceSeat(ctx, s.api, api.ReplaceSeatInput{SeatId: seat.Id, Holder: args[1], ExpectedHolder: &seat.Holder})
		if err != nil {
			return err
		}
		return s.seated(reply.ReplaceSeat.Seat)
	})
}

func removeSeatCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove SEAT", Short: "Remove a seat; a gate that then needs fewer approvals may open", Args: exactArgs("SEAT")}
	return withSeat(cmd, func(ctx context.Context, s *session, seat *api.Seat, _ []string) error {
		reply, err := api.RemoveSeat(ctx, s.api, api.RemoveSeatInput{SeatId: seat.Id, ExpectedHolder: &seat.Holder})
		if err != nil {
			return err
		}
		return s.removed(reply.RemoveSeat.Removed, "the seat of "+seat.Holder+" as "+describeSeat(*seat))
	})
}

// withSeat is like withSession for a command that changes the seat named by its first argument. A task's list
// shows step seats too, so it makes sure that one of those is not changed for the sake of a single task.
func withSeat(cmd *cobra.Command, run func(context.Context, *session, *api.Seat, []string) error) *cobra.Command {
	allTasks := cmd.Flags().Bool("all-tasks", false, "allow a step seat, which serves every task of its workflow version; for admins")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.GetSeat(ctx, s.api, args[0])
		switch {
		case err != nil:
			return err
		case reply.Seat == nil:
			return fmt.Errorf("there is no seat %q; quorate seat list TASK shows their ids", args[0])
		case reply.Seat.TaskId == nil && !*allTasks:
			return errors.New("this seat serves every task of its workflow version; add --all-tasks to change it, or excuse its holder on one task with quorate seat add --required=false")
		}
		return run(ctx, s, reply.Seat, args)
	})
}

func (c console) seated(seat api.Seat) error {
	if !seat.Required {
		return c.result(seat, "%s is seated as %s, and their decision is not required.", seat.Holder, describeSeat(seat))
	}
	return c.result(seat, "%s is seated as %s.", seat.Holder, describeSeat(seat))
}

func describeSeat(seat api.Seat) string { return seat.Role + " at " + seatStep(seat) }

func seatStep(seat api.Seat) string {
	if seat.EveryStep {
		return "every step"
	}
	return seat.Step
}
