package turns

// Caller says whose work something is, for the server's shared budgets. The zero value stands for all unknown callers.
type Caller struct {
	Space string // The id of the space. It is empty for the default space.
	Actor string

	wholeSpace bool
}

// InSpace reports whether the caller is in a space other than the default one. The admin of such a
// space can make any number of actors, so their shares must also be limited together.
func (c Caller) InSpace() bool { return c.Space != "" }

// WholeSpace returns the key under which all the actors of the caller's space count together.
func (c Caller) WholeSpace() Caller { return Caller{Space: c.Space, wholeSpace: true} }
