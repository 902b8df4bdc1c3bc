// Package plain is the peer for fan-out: a subscription server as gqlgen's
// documentation would have it, with no storage and no permissions.
package plain

//go:generate go tool gqlgen generate
