package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/quorate/quorate/internal/client/api"
)

const (
	defaultWaitSeconds = 45
	maxWaitSeconds     = 3600
	inboxPage          = 25
	logTimeout         = 10 * time.Second
)

type tools struct {
	api *api.Client
	// serving is cancelled at shutdown, so that shutdown does not wait for a wait_for_outcome call.
	serving context.Context
	// written maps a task's id to the revision that this process last wrote. It is only used to reject
	// an approval, never to accept one. It is needed when two writers use the same actor, because the
	// log cannot tell them apart.
	written sync.Map
}

func (t *tools) addTo(server *sdk.Server) {
	reads := func(name, description string) *sdk.Tool {
		return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}
	}
	writes := func(name string, destructive bool, description string) *sdk.Tool {
		return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{DestructiveHint: &destructive}}
	}
	addTool(server, reads("list_workflows", "List the workflows that approval can be asked under, with the data fields that each takes."), withTimeout(t.listWorkflows))
	addTool(server, writes("request_approval", false, "Ask for approval of an action. This only creates the task: call wait_for_outcome next, and do not act before it says approved."), withTimeout(t.requestApproval))
	addTool(server, reads("wait_for_outcome", `Wait until a task closes or is sent back, and return it with the deciders' notes and answers, and the results of finished jobs. A status of "waiting" means that the time ran out: call again.`), t.waitForOutcome)
	addTool(server, writes("revise_task", true, "Change a task that you asked for, and submit it again if it was sent back. Earlier approvals stop counting."), withTimeout(t.reviseTask))
	addTool(server, writes("cancel_task", true, "Withdraw a request that you no longer need."), withTimeout(t.cancelTask))
	addTool(server, reads("list_inbox", "List the tasks that wait on your decision, oldest first, each with its content and the entryId that decide needs. If bodyClipped is true, read the whole task with get_task before you decide."), withTimeout(t.listInbox))
	addTool(server, reads("get_task", "Read a task as it is now, with its progress and decisions."), withTimeout(t.getTask))
	addTool(server, writes("decide", true, "Record your verdict on a task that you have read. If the task has changed since, nothing is recorded: read it and decide again."), withTimeout(t.decide))
}

type requestInput struct {
	Workflow       string           `json:"workflow" jsonschema:"A name from list_workflows."`
	Title          string           `json:"title" jsonschema:"What you want to do, in one line."`
	Body           string           `json:"body,omitempty" jsonschema:"Why, and what else a decider needs to know, in Markdown."`
	Data           *json.RawMessage `json:"data,omitempty" jsonschema:"The exact parameters of the action, as the workflow's fields declare them."`
	Ref            string           `json:"ref,omitempty" jsonschema:"Your own reference for the request."`
	RequestedFor   string           `json:"requestedFor,omitempty" jsonschema:"The actor you ask for, if the workflow lets you name one."`
	IdempotencyKey string           `json:"idempotencyKey,omitempty" jsonschema:"Asking the same again with this key returns the first task."`
}

func (t *tools) requestApproval(ctx context.Context, in requestInput) (any, error) {
	task, _, err := t.api.Create(ctx, api.CreateTaskInput{
		Workflow:       in.Workflow,
		Title:          in.Title,
		Body:           api.Optional(in.Body),
		Data:           in.Data,
		Ref:            api.Optional(in.Ref),
		RequestedFor:   api.Optional(in.RequestedFor),
		IdempotencyKey: api.Optional(in.IdempotencyKey),
	})
	if err != nil {
		return nil, err
	}
	// What was asked is the first revision, even when a key finds a task that has been revised since.
	t.written.Store(task.Id, 1)
	submitted, err := t.api.SubmitDraft(ctx, task)
	if err != nil {
		return nil, fmt.Errorf("task %s was created but not submitted: %w", task.Id, err)
	}
	view, err := t.view(ctx, submitted, 1)
	if submitted.Revision > 1 && submitted.Outcome == nil {
		view.Next = "Do not act. This task was revised after it was asked for, and no longer says what you sent. " +
			"Read it; to ask for what you sent, use a new idempotencyKey."
	}
	return view, err
}

type waitInput struct {
	TaskID         string `json:"taskId"`
	TimeoutSeconds int    `json:"timeoutSeconds,omitempty" jsonschema:"How long to wait: 45 by default, at most 3600. Keep it below your own time limit for a tool call."`
	Revision       int    `json:"revision,omitempty" jsonschema:"The revision that you have read and mean to act on. By default, an approval counts only for content that you wrote yourself."`
	AcceptChanges  bool   `json:"acceptChanges,omitempty" jsonschema:"Also accept an approval of data that a decider amended. You must then act on the data in the result, not on what you asked for."`
}

func (t *tools) waitForOutcome(ctx context.Context, in waitInput) (any, error) {
	if in.TimeoutSeconds < 0 || in.TimeoutSeconds > maxWaitSeconds {
		return nil, fmt.Errorf("timeoutSeconds must be from 1 to %d", maxWaitSeconds)
	}
	waiting, cancel := context.WithTimeoutCause(ctx, time.Duration(cmp.Or(in.TimeoutSeconds, defaultWaitSeconds))*time.Second, errOutage)
	defer cancel()
	defer context.AfterFunc(t.serving, cancel)()
	var latest *api.Task
	err := t.api.Follow(waiting, in.TaskID, func(task *api.Task) (bool, error) {
		latest = task
		return task.Status() != api.Waiting, nil
	})
	// Time running out is an outage only if the task was never seen.
	if err != nil && (latest == nil || !errors.Is(err, errOutage)) {
		return nil, err
	}
	// The wait may have used up its time, and reading the log needs a little more.
	reading, cancel := context.WithTimeoutCause(ctx, logTimeout, errOutage)
	defer cancel()
	defer context.AfterFunc(t.serving, cancel)()
	view, err := t.view(reading, latest, in.Revision)
	if err != nil {
		return nil, err
	}
	if view.Status == approvedAmended && in.AcceptChanges {
		view.Approved = true
		view.Next = strings.Replace(view.Next, advice(approvedAmended, latest), "A decider amended the data. "+advice(api.Approved, latest), 1)
	}
	return t.withJobs(reading, view)
}

type reviseInput struct {
	TaskID           string           `json:"taskId"`
	ExpectedRevision int              `json:"expectedRevision,omitempty" jsonschema:"Refuse the change unless this is still the task's revision. By default, the one that you last wrote."`
	Title            *string          `json:"title,omitempty"`
	Body             *string          `json:"body,omitempty"`
	Data             *json.RawMessage `json:"data,omitempty" jsonschema:"Replaces the whole of the task's data."`
	KeepAsDraft      bool             `json:"keepAsDraft,omitempty" jsonschema:"Do not submit it yet."`
}

func (t *tools) reviseTask(ctx context.Context, in reviseInput) (any, error) {
	expected := in.ExpectedRevision
	if expected == 0 {
		var err error
		if expected, err = t.revisionToChange(ctx, in.TaskID); err != nil {
			return nil, err
		}
	}
	reply, err := api.ReviseTask(ctx, t.api, api.ReviseTaskInput{
		TaskId: in.TaskID, Title: in.Title, Body: in.Body, Data: in.Data, ExpectedRevision: &expected,
	})
	if err != nil {
		return nil, err
	}
	task := &reply.ReviseTask.Task
	if reply.ReviseTask.Changed {
		t.written.Store(task.Id, task.Revision)
	}
	if task.ViewerCan.Submit && !in.KeepAsDraft {
		submitted, err := api.SubmitTask(ctx, t.api, task.Entry.Id)
		if err != nil {
			return nil, fmt.Errorf("the task was revised but not submitted: %w", err)
		}
		task = &submitted.SubmitTask.Task
	}
	return t.view(ctx, task, 0)
}

type cancelInput struct {
	TaskID string `json:"taskId"`
	Reason string `json:"reason,omitempty"`
}

func (t *tools) cancelTask(ctx context.Context, in cancelInput) (any, error) {
	reply, err := api.CancelTask(ctx, t.api, api.CancelTaskInput{TaskId: in.TaskID, Reason: api.Optional(in.Reason)})
	if err != nil {
		return nil, err
	}
	return t.view(ctx, &reply.CancelTask.Task, 0)
}

type inboxInput struct {
	Workflow string           `json:"workflow,omitempty" jsonschema:"Only tasks of this workflow."`
	Text     string           `json:"text,omitempty" jsonschema:"Only tasks with words that begin with each of these, in the title, the ref or a string field."`
	Refs     []string         `json:"refs,omitempty" jsonschema:"Only tasks with one of these refs."`
	Data     *json.RawMessage `json:"data,omitempty" jsonschema:"Only tasks whose declared fields have these values. It needs workflow."`
	After    string           `json:"after,omitempty" jsonschema:"The nextPage of an earlier answer, with the same other arguments."`
}

func (in inboxInput) filter() (*api.TaskFilter, error) {
	filter := &api.TaskFilter{Text: api.Optional(in.Text)}
	if in.Workflow != "" {
		filter.Workflow = []string{in.Workflow}
	}
	if len(in.Refs) > 0 {
		filter.Refs = in.Refs
	}
	if in.Data == nil {
		return filter, nil
	}
	var values map[string]json.RawMessage
	if err := json.Unmarshal(*in.Data, &values); err != nil {
		return nil, fmt.Errorf("data must be an object: %w", err)
	}
	for field, value := range values {
		filter.Data = append(filter.Data, api.DataFilter{Field: field, Eq: &value})
	}
	return filter, nil
}

func (t *tools) listInbox(ctx context.Context, in inboxInput) (any, error) {
	filter, err := in.filter()
	if err != nil {
		return nil, err
	}
	reply, err := api.ListInbox(ctx, t.api, filter, nil, inboxPage, api.Optional(in.After))
	if err != nil {
		return nil, err
	}
	page := inboxView{Tasks: []contentView{}}
	for _, task := range reply.Inbox.Nodes {
		page.Tasks = append(page.Tasks, contentOf(task.TaskContent).clipped())
	}
	if reply.Inbox.PageInfo.HasNextPage {
		page.NextPage = reply.Inbox.PageInfo.EndCursor
	}
	return page, nil
}

type taskInput struct {
	TaskID string `json:"taskId"`
}

func (t *tools) getTask(ctx context.Context, in taskInput) (any, error) {
	task, err := t.api.Task(ctx, in.TaskID)
	if err != nil {
		return nil, err
	}
	view, err := t.view(ctx, task, 0)
	if err != nil {
		return nil, err
	}
	return t.withJobs(ctx, view)
}

type decideInput struct {
	EntryID    string      `json:"entryId" jsonschema:"The entryId of the task as you read it, from list_inbox or get_task."`
	Verdict    api.Verdict `json:"verdict"`
	Note       string      `json:"note,omitempty" jsonschema:"A one-line reason, for the author and the record."`
	Comment    string      `json:"comment,omitempty" jsonschema:"A longer comment, in Markdown."`
	Role       string      `json:"role,omitempty" jsonschema:"Needed only if you may decide in several roles."`
	OnBehalfOf string      `json:"onBehalfOf,omitempty" jsonschema:"Needed only if you are the delegate of several actors."`

	Answers *json.RawMessage `json:"answers,omitempty" jsonschema:"Values for the fields that get_task lists under answersAskedFor."`
	Amend   *json.RawMessage `json:"amend,omitempty" jsonschema:"With APPROVE only: new values for the data fields that get_task lists under youMayAmend."`
}

func (t *tools) decide(ctx context.Context, in decideInput) (any, error) {
	input := api.RecordDecisionInput{
		EntryId:    in.EntryID,
		Verdict:    in.Verdict,
		Note:       api.Optional(in.Note),
		Comment:    api.Optional(in.Comment),
		Role:       api.Optional(in.Role),
		OnBehalfOf: api.Optional(in.OnBehalfOf),
		Answers:    in.Answers,
	}
	if in.Amend != nil {
		return t.amend(ctx, input, *in.Amend)
	}
	decided, err := t.api.Decide(ctx, input)
	if err != nil {
		return nil, err
	}
	return t.view(ctx, &decided.Task, 0)
}

func (t *tools) amend(ctx context.Context, approval api.RecordDecisionInput, changes json.RawMessage) (any, error) {
	if approval.Verdict != api.VerdictApprove {
		return nil, errors.New("amend goes only with the verdict APPROVE; for another verdict, say in the note what should change")
	}
	amended, err := t.api.Amend(ctx, approval, changes)
	if err != nil {
		return nil, err
	}
	view, err := t.view(ctx, &amended.Task, 0)
	if amended.Decision == nil {
		view.Next = "The task was amended and its review started again, so your approval is not recorded. " + view.Next
	}
	return view, err
}
