package testenv

import (
	"fmt"
	"maps"
	"strings"

	"github.com/quorate/quorate/examples"
)

// TaskFields lists the fields of a task that the helpers read.
const TaskFields = `id cursor revision outcome step { name } quorum { status } entry { id sequence markers { position name state epoch } }`

// Mutation builds the operation that passes the variable `input` to a mutation and selects from its payload.
func Mutation(name, selection string) string {
	input := strings.ToUpper(name[:1]) + name[1:] + "Input"
	switch name {
	case "removeStepSeat":
		input = "RemoveSeatInput"
	case "createSpaceToken", "deleteSpace":
		input = "SpaceInput"
	}
	return fmt.Sprintf("mutation($input: %s!) { %s(input: $input) { %s } }", input, name, selection)
}

// Mutate runs a mutation and returns the selected part of the payload.
func (c *Client) Mutate(name string, input Vars, selection string) Value {
	c.endpoint.t.Helper()
	return c.Do(Mutation(name, selection), Vars{"input": input}).Get(name)
}

// MutationRefused fails the test unless the mutation is refused with the code, and returns that error.
func (c *Client) MutationRefused(code, name string, input Vars) Error {
	c.endpoint.t.Helper()
	return c.Refused(code, Mutation(name, "__typename"), Vars{"input": input})
}

// Space creates a space, with extra fields of CreateSpaceInput. The helpers of the result work in that space.
func (e *Endpoint) Space(name string, fields ...Vars) *Endpoint {
	e.t.Helper()
	return e.InSpace(e.Admin().Mutate("createSpace", merged(Vars{"name": name}, fields), "secret").Text("secret"))
}

// Actor saves an actor, with extra fields of SaveActorInput, and returns a client with a new token of theirs.
func (e *Endpoint) Actor(id string, fields ...Vars) *Client {
	e.t.Helper()
	e.Admin().Mutate("saveActor", merged(Vars{"id": id}, fields), "__typename")
	return e.Token(id)
}

// Token makes a token for an actor, with extra fields of CreateTokenInput, and returns its client.
func (e *Endpoint) Token(actor string, fields ...Vars) *Client {
	e.t.Helper()
	return e.Client(e.Admin().Mutate("createToken", merged(Vars{"actor": actor}, fields), "secret").Text("secret"))
}

// Group sets a group's members, who must exist.
func (e *Endpoint) Group(name string, members ...string) {
	e.t.Helper()
	e.Admin().Mutate("setGroupMembers", Vars{"name": name, "members": append([]string{}, members...)}, "__typename")
}

// Workflow applies a workflow file.
func (e *Endpoint) Workflow(source string) {
	e.t.Helper()
	e.Admin().Mutate("applyWorkflow", Vars{"source": source}, "__typename")
}

// Sample applies a sample workflow, such as "release".
func (e *Endpoint) Sample(name string) {
	e.t.Helper()
	source, err := examples.Workflows.ReadFile(name + ".yaml")
	if err != nil {
		e.t.Fatal(err)
	}
	e.Workflow(string(source))
}

// CreateTask makes a task, with extra fields of CreateTaskInput, and returns its TaskFields.
func (c *Client) CreateTask(workflow string, fields ...Vars) Value {
	c.endpoint.t.Helper()
	return c.Mutate("createTask", merged(Vars{"workflow": workflow, "title": "A task"}, fields), "task {"+TaskFields+"}").Get("task")
}

// Submit submits the entry that the given copy of a task shows, and returns the task's TaskFields.
func (c *Client) Submit(task Value) Value {
	c.endpoint.t.Helper()
	return c.Mutate("submitTask", Vars{"entryId": task.Text("entry.id")}, "task {"+TaskFields+"}").Get("task")
}

// Decide records a verdict on the entry that the given copy of a task shows, and returns the task's
// TaskFields.
func (c *Client) Decide(task Value, verdict string) Value {
	c.endpoint.t.Helper()
	return c.Mutate("recordDecision", Vars{"entryId": task.Text("entry.id"), "verdict": verdict}, "task {"+TaskFields+"}").Get("task")
}

// Task reads the selected fields of a task. It returns null if the client may not see the task.
func (c *Client) Task(id, selection string) Value {
	c.endpoint.t.Helper()
	return c.Do("query($id: ID!) { task(id: $id) {"+selection+"} }", Vars{"id": id}).Get("task")
}

func merged(input Vars, more []Vars) Vars {
	for _, fields := range more {
		maps.Copy(input, fields)
	}
	return input
}
