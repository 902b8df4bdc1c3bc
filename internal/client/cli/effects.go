package cli

import (
	"context"
	"slices"

	"github.com/quorate/quorate/internal/client/api"
)

// noteEffect says what a decision will do. It says nothing if the server cannot tell, as when the
// task has moved on or the place is ambiguous. The decision itself then gets the server's refusal.
func (s *session) noteEffect(ctx context.Context, taskID string, input api.RecordDecisionInput) {
	reply, err := api.GetBallots(ctx, s.api, taskID)
	if err != nil || reply.Task == nil || reply.Task.Entry.Id != input.EntryId {
		return
	}
	ballots := slices.DeleteFunc(reply.Task.ViewerCan.Ballots, func(b api.Ballot) bool {
		otherHolder := input.OnBehalfOf != nil && (b.OnBehalfOf == nil || b.OnBehalfOf.Id != *input.OnBehalfOf)
		return otherHolder || input.Role != nil && b.Role != *input.Role
	})
	if len(ballots) != 1 {
		return
	}
	for _, effect := range ballots[0].Effects {
		if effect.Verdict == input.Verdict {
			s.notef("This %s.", describeEffect(effect))
		}
	}
}

func describeEffect(effect api.Effect) string {
	switch effect.Kind {
	case api.EffectKindHeld:
		return "is recorded, and the task waits for its window"
	case api.EffectKindMoves:
		return "moves the task to " + effect.Step.Name
	case api.EffectKindMayClose:
		return "moves the task to " + effect.Step.Name + ", where it may close at once"
	case api.EffectKindSendsBack:
		return "sends the task back to " + effect.Step.Name
	case api.EffectKindCloses:
		return "closes the task as " + enumText(*effect.Outcome)
	case api.EffectKindRecorded:
		// The task stays where it is.
	}
	return "is only recorded"
}
