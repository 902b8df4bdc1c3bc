package store

import (
	"context"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
)

// peers wakes the other servers of one PostgreSQL after a commit. A notice is
// only a hint: they poll as well, so a lost one costs nothing but delay.
type peers struct {
	config    *pgx.ConnConfig
	db        *database
	committed signal
}

const (
	peerChannel = "quorate"
	// noticeGap coalesces the notices of a busy server.
	noticeGap = 10 * time.Millisecond
)

func newPeers(config *pgx.ConnConfig, db *database) *peers {
	return &peers{config: config, db: db, committed: newSignal()}
}

// announce sends the head after commits. It does so outside the write
// transaction, where NOTIFY would take a lock shared by every database.
func (p *peers) announce(ctx context.Context, cursor func() int64) {
	for p.committed.wait(ctx) {
		sending, cancel := context.WithTimeout(ctx, connectTimeout)
		_, _ = p.db.readers.ExecContext(sending, "SELECT pg_notify($1, $2)", peerChannel, strconv.FormatInt(cursor(), 10))
		cancel()
		pause(ctx, noticeGap)
	}
}

// listen passes on the cursors that servers announce, until ctx ends.
func (p *peers) listen(ctx context.Context, hear func(cursor int64)) {
	for {
		err := p.listenOnce(ctx, hear)
		if !pause(ctx, time.Second) {
			return
		}
		p.db.log.Debug("listening for other servers again", "cause", err)
	}
}

func (p *peers) listenOnce(ctx context.Context, hear func(cursor int64)) error {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+peerChannel); err != nil {
		return err
	}
	for {
		notice, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		if cursor, err := strconv.ParseInt(notice.Payload, 10, 64); err == nil {
			hear(cursor)
		}
	}
}
