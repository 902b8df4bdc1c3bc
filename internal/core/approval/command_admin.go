package approval

// AdminCommand is a request to change something other than a task's state: a
// workflow, a step seat, an actor, a group, a calendar, a token or a delegation.
type AdminCommand interface {
	administer(*adminEdit) error
}

// AdminChange is what an AdminCommand did, for a store to write in one commit.
type AdminChange struct {
	DirectoryChange
	// Events is empty when nothing changed. They continue the chain of Env.Hash.
	Events []*Event

	// ChangedHolders lists the holders whose seats now count differently, and the ids
	// of the workflow versions whose step seats changed. Their tasks need a recount.
	ChangedHolders, ChangedWorkflows []string

	// What the command was about, where that applies.
	Workflow   *Workflow
	Seat       *Seat
	Actor      *Actor
	Group      *Group
	Calendar   *Calendar
	Delegation *Delegation
	Token      *Token
	Space      *Space
}

// Changed reports whether the command had anything to change.
func (c *AdminChange) Changed() bool { return len(c.Events) > 0 }

// Administer runs a command, or refuses it and changes nothing.
func Administer(env Env, c Credential, command AdminCommand) (*AdminChange, error) {
	e := &adminEdit{env: env, dir: env.Directory, viewer: env.Directory.Viewer(c, env.Now)}
	if err := e.viewer.Check(); err != nil {
		return nil, err
	}
	if err := command.administer(e); err != nil {
		return nil, err
	}
	if _, err := seal(e.Events, env.Cursor, env.Hash); err != nil {
		return nil, err
	}
	return &e.AdminChange, nil
}

type adminEdit struct {
	AdminChange
	env    Env
	dir    *Directory
	viewer *Viewer
}

func (e *adminEdit) emit(event Event) {
	event.At, event.Actor, event.Via = e.env.Now, e.viewer.Actor.ID, e.viewer.Via
	e.Events = append(e.Events, &event)
}

// DeleteTask lets an admin erase a task. The store does the erasing. One event remains, with the
// last hash of the erased chain and the cursors that the chain used, so that an audit can tell
// this gap from any other.
type DeleteTask struct {
	Task   *Task      // Nil when there is none.
	Erased [][2]int64 // The first and last cursor of each run of its events.

	// Retention is set when old tasks are pruned. The task then stays unless it is covered and its jobs are finished.
	Retention *Retention
}

func (c DeleteTask) administer(e *adminEdit) error {
	if !e.viewer.IsAdmin() && (c.Task == nil || !e.viewer.Sees(c.Task)) {
		return ErrNoTask
	}
	if err := e.viewer.RequireAdmin("delete a task"); err != nil {
		return err
	}
	if c.Task == nil {
		return nil // There is nothing to delete.
	}
	detail := map[string]any{"chain": c.Task.Hash, "erased": c.Erased}
	if r := c.Retention; r != nil {
		if !r.Covers(c.Task) || c.Task.HasUnfinishedJob() {
			return nil
		}
		detail["closedBefore"] = r.ClosedBefore.UTC()
	}
	e.emit(Event{Type: TaskDeleted, TaskID: c.Task.ID, Workflow: c.Task.Entry.Workflow, Detail: detail})
	return nil
}
