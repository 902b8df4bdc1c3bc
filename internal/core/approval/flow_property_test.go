package approval_test

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/approval/approvaltest"
)

// The tests here make the same moves on two tasks, each in a world of its own, and compare them.

const (
	theTask        = "task-000001"
	actionsPerTask = 60
)

// action is something that people do to the task, wherever it is. It may be refused.
type action func(w *World, t *Task)

func (a action) doIn(w *World) { a(w, w.Task(theTask)) }

func setUp(t *rapid.T, calls []approvaltest.Call) *World {
	w := NewWorld(startTime)
	for _, call := range calls {
		if _, err := perform(w, call); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func createIn(t *rapid.T, w *World, data json.RawMessage) {
	if _, err := w.Create(As("ana"), CreateTask{Workflow: "release", Title: "Ship it", Data: data}); err != nil {
		t.Fatal(err)
	}
}

func drawRevision(t *rapid.T, n int) action {
	revise := ReviseTask{TaskID: theTask, Title: new("Edit " + strconv.Itoa(n)), Data: approvaltest.Data(t)}
	return func(w *World, _ *Task) { _, _ = w.Do(As("ana"), revise) }
}

// drawAction draws what could move the task on from where it is in w.
func drawAction(t *rapid.T, w *World) action {
	task := w.Task(theTask)
	voters := w.Directory.Slate(task, "", MaxPage)
	switch n := approvaltest.Pick(t, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9); {
	case n == 0:
		return func(w *World, task *Task) {
			if due := task.DueAt(); !due.IsZero() {
				_ = w.Advance(due.Sub(w.Now))
			}
		}
	case task.ReadyJob() != nil:
		failure := approvaltest.Pick(t, nil, nil, nil, new("broke"))
		return func(w *World, task *Task) {
			if job := task.ReadyJob(); job != nil {
				_, _ = w.Do(As("bot"), ClaimMarker{EntryID: job.EntryID, Position: job.Position})
				_, _ = w.Do(As("bot"), CompleteMarker{EntryID: job.EntryID, Position: job.Position, Epoch: job.Epoch + 1, Error: failure})
			}
		}
	case n == 1:
		invite := AddSeat{TaskID: theTask, Role: approvaltest.Pick(t, "approver", "reviewer"), Holder: approvaltest.Pick(t, "bob", "cy", "dee[bot]")}
		invite.Step = &approvaltest.Pick(t, w.Directory.WorkflowOf(task).Steps...).Name
		return func(w *World, _ *Task) { _, _ = w.Do(As("ana"), invite) }
	case len(voters) == 0:
		return func(w *World, task *Task) { _, _ = w.Do(As("ana"), SubmitTask{EntryID: task.Entry.ID}) }
	}
	voter, verdict := approvaltest.Pick(t, voters...), approvaltest.Pick(t, Approve, Approve, Approve, Approve, Approve, RequestChanges)
	return decisionBy(voter, verdict, approvaltest.Given(t, w.Directory.WorkflowOf(task).Step(task.Entry.Step)))
}

func decisionBy(voter *Voter, verdict Verdict, given AmendTask) action {
	return func(w *World, task *Task) {
		decide := RecordDecision{EntryID: task.Entry.ID, Role: &voter.Role, Verdict: verdict, Note: given.Note, Answers: given.Answers}
		_, _ = w.Do(As(voter.Actor.ID), decide)
	}
}

// amendAndStartAnew has someone on the slate try an amendment. If it makes a revision, the result is a
// world with a new task of that content, on which the same person has tried to approve at the same step.
func amendAndStartAnew(t *rapid.T, w *World, setup []approvaltest.Call) *World {
	before := *w.Task(theTask)
	voters := w.Directory.Slate(&before, "", MaxPage)
	if len(voters) == 0 {
		return nil
	}
	voter, amend := approvaltest.Pick(t, voters...), approvaltest.Given(t, w.Directory.WorkflowOf(&before).Step(before.Entry.Step))
	amend.EntryID, amend.Role = before.Entry.ID, &voter.Role
	// The amendment is only tried here, so that one which changes nothing leaves no approval behind.
	change, err := Apply(w.Env(), As(voter.Actor.ID), &before, amend)
	if err != nil || change.Task.Revision == before.Revision {
		return nil
	}
	w.Save(change)
	before.Content = change.Task.Content
	fresh := setUp(t, setup)
	if err := fresh.StartLike(&before); err != nil {
		t.Fatal(err)
	}
	// Someone who has lost their seat with the amendment could still approve as a delegate, which an amendment never does for them.
	seated := slices.ContainsFunc(fresh.Directory.Slate(fresh.Task(theTask), voter.Role, MaxPage), func(v *Voter) bool { return v.Actor.ID == voter.Actor.ID })
	if seated && fresh.Task(theTask).Entry.Step == before.Entry.Step {
		decisionBy(voter, Approve, amend).doIn(fresh)
	}
	return fresh
}

// standing is how far the task has come, and who could take it further.
func standing(w *World) string {
	task := w.Task(theTask)
	slate := each(w.Directory.Slate(task, "", MaxPage), func(v *Voter) string { return v.Role + " " + v.Actor.ID })
	return asJSON([]any{task.Entry.Step, task.Outcome, task.Overridden, task.Contributors, task.Answers, slate, task.Entry.Quorum.Gates})
}

// compareRevisedWithNew revises or amends a task now and then, and from each revision on
// compares it with a new task. It returns the first difference, and whether a revised task was approved.
func compareRevisedWithNew(t *rapid.T, alter func(*Workflow)) (difference string, approved bool) {
	setup := approvaltest.Setup(t)
	revised := setUp(t, setup)
	workflow := revised.Directory.Workflow("release", nil)
	ignoreTheClock(workflow)
	alter(workflow)
	createIn(t, revised, approvaltest.Data(t))

	var fresh *World // Nil while the revised task's drafting is not done.
	for n := 0; n < actionsPerTask && revised.Task(theTask).Open(); n++ {
		if approvaltest.Pick(t, 0, 1, 2, 3) == 3 {
			fresh = cmp.Or(amendAndStartAnew(t, revised, setup), fresh)
			if fresh != nil && standing(revised) != standing(fresh) {
				return "amended: " + standing(revised) + "\nnew:     " + standing(fresh), false
			}
			continue
		}
		before, logged := *revised.Task(theTask), len(revised.Events)
		act := drawAction(t, revised)
		if approvaltest.Pick(t, 0, 1, 2, 3, 4, 5, 6, 7) == 7 {
			act, fresh = drawRevision(t, n), nil
		}
		act.doIn(revised)
		task := revised.Task(theTask)
		if fresh != nil {
			act.doIn(fresh)
		} else if task.Revision > 1 && slices.ContainsFunc(revised.Events[logged:], func(e *Event) bool {
			return e.Type == TaskMoved && (hasGates(workflow.Step(e.Step)) || workflow.Step(e.Step).Approves())
		}) {
			before.Content, before.Contributors, before.Named = task.Content, task.Contributors, task.Named
			fresh = setUp(t, setup)
			if err := fresh.StartLike(&before); err != nil {
				t.Fatal(err)
			}
		}
		if fresh != nil && standing(revised) != standing(fresh) {
			return "revised: " + standing(revised) + "\nnew:     " + standing(fresh), false
		}
	}
	return "", fresh != nil && revised.Task(theTask).Outcome == Approved
}

// ignoreTheClock takes out all that depends on the time of day or on a task's age, in which a new task differs from a revised one.
func ignoreTheClock(w *Workflow) {
	for _, step := range w.Steps {
		for i := range step.Gates {
			step.Gates[i].During = ""
		}
		step.Timers = slices.DeleteFunc(step.Timers, func(t Timer) bool { return t.At != nil || t.Calendar != "" })
	}
	w.FollowFlow()
}

func TestARevisedTaskGetsNoFurtherThanANewOne(t *testing.T) {
	approvals := 0
	approvaltest.Check(t, 80, func(t *rapid.T) {
		difference, approved := compareRevisedWithNew(t, func(*Workflow) {})
		if difference != "" {
			t.Fatal(difference)
		}
		if approved {
			approvals++
		}
	})
	if approvals == 0 && !t.Failed() {
		t.Error("no revised task was approved")
	}
}

// goByPosition makes edits follow the order of the steps in the file.
func goByPosition(w *Workflow) {
	first := slices.IndexFunc(w.Steps, hasGates)
	w.ReviewStart = w.Steps[first].Name
	for i, step := range w.Steps {
		step.Drafting = i < first
	}
}

func TestTheComparisonNoticesEditsThatGoByPosition(t *testing.T) {
	noticed := false
	approvaltest.Check(t, 80, func(t *rapid.T) {
		if !noticed {
			difference, _ := compareRevisedWithNew(t, goByPosition)
			noticed = difference != ""
		}
	})
	if !noticed {
		t.Error("no run showed a difference")
	}
}

// amendInPlace makes a review start again at the last step that allows amendments.
func amendInPlace(w *Workflow) {
	for _, step := range w.Steps {
		if step.Amend != nil {
			w.ReviewStart = step.Name
		}
	}
}

func TestTheComparisonNoticesAmendmentsThatSkipEarlierSteps(t *testing.T) {
	noticed := false
	approvaltest.Check(t, 200, func(t *rapid.T) {
		if !noticed {
			difference, _ := compareRevisedWithNew(t, amendInPlace)
			noticed = strings.HasPrefix(difference, "amended")
		}
	})
	if !noticed {
		t.Error("no run showed a difference after an amendment")
	}
}

func TestTheOrderOfStepsInTheFileNeverChangesWhoMustApprove(t *testing.T) {
	exclusions := 0
	approvaltest.Check(t, 80, func(t *rapid.T) {
		setup := approvaltest.Setup(t)
		reordered := slices.Clone(setup)
		for i, call := range reordered {
			if apply, ok := call.Admin.(ApplyWorkflow); ok {
				reordered[i].Admin = approvaltest.ReorderSteps(t, apply)
			}
		}
		a, b, data := setUp(t, setup), setUp(t, reordered), approvaltest.Data(t)
		createIn(t, a, data)
		createIn(t, b, data)
		workflow := a.Directory.Workflow("release", nil)

		for n := range actionsPerTask {
			act := drawAction(t, a)
			switch kind := approvaltest.Pick(t, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11); {
			case kind == 11 || !a.Task(theTask).Open():
				move := MoveTask{TaskID: theTask, Step: approvaltest.Pick(t, workflow.Steps...).Name, Reason: "why"}
				act = func(w *World, _ *Task) { _, _ = w.Do(As("mia"), move) }
			case kind == 10:
				// In one listing an edit may stay at a drafting step, from which the task is then submitted.
				revise := drawRevision(t, n)
				act = func(w *World, task *Task) {
					if revise(w, task); w.Task(theTask).Entry.ID == task.Entry.ID {
						if err := w.FinishDrafting(theTask); err != nil {
							t.Fatal(err)
						}
					}
				}
			}
			act.doIn(a)
			act.doIn(b)
			if standing(a) != standing(b) {
				t.Fatalf("in one order: %s\nin another:   %s", standing(a), standing(b))
			}
			if task := a.Task(theTask); len(task.Approvers) > 0 && workflow.Step(task.Entry.Step).ExcludePriorApprovers {
				exclusions++
			}
		}
	})
	if exclusions == 0 && !t.Failed() {
		t.Error("no run excluded a prior approver")
	}
}

func TestATaskStoredWithoutItsPathGetsItFromItsEvents(t *testing.T) {
	approvaltest.Check(t, 20, func(t *rapid.T) {
		kept, upgraded := NewWorld(startTime), NewWorld(startTime)
		play(t, kept, func(call approvaltest.Call) {
			_, _ = perform(kept, call)
			if call.Sweep {
				for _, task := range stateOf(upgraded).Tasks {
					upgraded.ForgetPath(task.ID)
				}
			}
			_, _ = perform(upgraded, call)
			for _, task := range stateOf(kept).Tasks {
				if got, want := wholeTask(upgraded.Task(task.ID)), wholeTask(task); got != want {
					t.Fatalf("upgraded\n%s\nwant\n%s", got, want)
				}
			}
		})
	})
}
