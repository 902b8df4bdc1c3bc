package database

import (
	"context"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/quorate/quorate/store/internal/wake"
)

// Peers wakes the other servers of a PostgreSQL database after a commit. A notice is
// only a hint: they poll as well, so a lost one costs nothing but delay.
type Peers interface {
	// Announce sends the cursor whenever committed is raised, until ctx ends. It does so
	// outside the write transaction, where NOTIFY would take a lock shared by every database.
	Announce(ctx context.Context, committed wake.Signal, cursor func() int64)
	// Listen passes on the cursors that servers announce, until ctx ends.
	Listen(ctx context.Context, hear func(cursor int64))
}

// noticeGap makes a busy server send one notice for several commits.
const noticeGap = 10 * time.Millisecond

// defaultPeers serves the default space. Its notices hold only a cursor.
type defaultPeers struct{ channel }

func (p defaultPeers) Announce(ctx context.Context, committed wake.Signal, cursor func() int64) {
	for committed.Wait(ctx) {
		p.send(ctx, strconv.FormatInt(cursor(), 10))
		wake.Sleep(ctx, noticeGap)
	}
}

func (p defaultPeers) Listen(ctx context.Context, hear func(cursor int64)) {
	p.receive(ctx, func(notice string) {
		if cursor, err := strconv.ParseInt(notice, 10, 64); err == nil {
			hear(cursor)
		}
	})
}

// channel is a channel of PostgreSQL's NOTIFY and LISTEN.
type channel struct {
	db   *DB
	name string
}

func (c channel) send(ctx context.Context, notice string) {
	ctx, cancel := context.WithTimeout(ctx, ConnectTimeout)
	defer cancel()
	_, _ = c.db.Readers.ExecContext(ctx, "SELECT pg_notify($1, $2)", c.name, notice)
}

// receive passes on the notices until ctx ends. It uses a connection of its own.
func (c channel) receive(ctx context.Context, hear func(notice string)) {
	for {
		err := c.receiveOnce(ctx, hear)
		if !wake.Sleep(ctx, time.Second) {
			return
		}
		c.db.logger.Debug("listening for other servers again", "cause", err)
	}
}

func (c channel) receiveOnce(ctx context.Context, hear func(notice string)) error {
	conn, err := pgx.ConnectConfig(ctx, c.db.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+c.name); err != nil {
		return err
	}
	for {
		notice, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		hear(notice.Payload)
	}
}
