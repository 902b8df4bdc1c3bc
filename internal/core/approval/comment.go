package approval

// AddComment adds a comment to a task without deciding. With an idempotency key it is safe to repeat.
type AddComment struct {
	TaskID         string
	Comment        string
	IdempotencyKey *string
}

// CommentKey identifies a comment that was sent with an idempotency key. Each actor has keys of
// their own on each task.
type CommentKey struct{ TaskID, Actor, Key string }

// KeyedComment is what a store keeps to recognize the repeat of a comment.
type KeyedComment struct {
	CommentKey
	Fingerprint string // A hash of the comment.
}

// Target implements Command.
func (c AddComment) Target() string { return c.TaskID }

func (c AddComment) apply(e *edit) error {
	if !e.viewer.hasScope(ScopeRequest) && !e.viewer.hasScope(ScopeDecide) {
		return Refuse(Forbidden, "commenting needs a token with the %s or %s scope; use one that has either", ScopeRequest, ScopeDecide)
	}
	if err := firstError(checkLong("comment", &c.Comment), checkFilled("comment", &c.Comment), checkLabel("idempotencyKey", c.IdempotencyKey)); err != nil {
		return err
	}
	if c.IdempotencyKey != nil {
		keyed := &KeyedComment{CommentKey{e.Task.ID, e.me(), *c.IdempotencyKey}, ChainHash("", c.Comment)}
		earlier, err := e.env.History.CommentFingerprint(keyed.CommentKey)
		switch {
		case err != nil:
			return err
		case earlier == keyed.Fingerprint:
			return nil // This is a retry, and the comment is there already.
		case earlier != "":
			return Refuse(Conflict, "you have used this idempotencyKey for another comment on this task; send the same comment, or a new key")
		}
		e.KeyedComment = keyed
	}
	e.emitTask(Event{Type: TaskCommented, Comment: &c.Comment})
	return nil
}
