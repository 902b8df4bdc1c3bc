package database

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/quorate/quorate/store/internal/wake"
)

// spacesPerNotice keeps a notice below PostgreSQL's limit of 8,000 bytes.
const spacesPerNotice = 90

// spaceNotices carries the notices of all the open spaces of one database on one connection,
// which is closed while none is open. A notice is a JSON object with the cursors of several spaces.
type spaceNotices struct {
	channel
	toSend wake.Signal

	mu        sync.Mutex
	unsent    map[string]int64
	listeners map[string]*func(cursor int64)
	stop      context.CancelFunc
}

func newSpaceNotices(db *DB) *spaceNotices {
	return &spaceNotices{
		channel: channel{db, "quorate_spaces"}, toSend: wake.NewSignal(),
		unsent: map[string]int64{}, listeners: map[string]*func(int64){},
	}
}

// spacePeers serves one space.
type spacePeers struct {
	*spaceNotices
	id string
}

func (p spacePeers) Announce(ctx context.Context, committed wake.Signal, cursor func() int64) {
	for committed.Wait(ctx) {
		p.mu.Lock()
		p.unsent[p.id] = cursor()
		p.mu.Unlock()
		p.toSend.Raise()
	}
}

func (p spacePeers) Listen(ctx context.Context, hear func(cursor int64)) {
	p.mu.Lock()
	if len(p.listeners) == 0 {
		var running context.Context
		running, p.stop = context.WithCancel(context.WithoutCancel(ctx))
		go p.receive(running, p.dispatch)
		go p.sendAll(running)
	}
	p.listeners[p.id] = &hear
	p.mu.Unlock()

	<-ctx.Done()

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.listeners[p.id] == &hear {
		delete(p.listeners, p.id)
	}
	if len(p.listeners) == 0 {
		p.stop()
	}
}

func (n *spaceNotices) dispatch(notice string) {
	var cursors map[string]int64
	_ = json.Unmarshal([]byte(notice), &cursors) // A notice is only a hint.
	n.mu.Lock()
	defer n.mu.Unlock()
	for id, cursor := range cursors {
		if hear := n.listeners[id]; hear != nil {
			(*hear)(cursor)
		}
	}
}

func (n *spaceNotices) sendAll(ctx context.Context) {
	for n.toSend.Wait(ctx) {
		notice, _ := json.Marshal(n.takeUnsent()) // Strings and numbers always encode.
		n.send(ctx, string(notice))
		wake.Sleep(ctx, noticeGap)
	}
}

func (n *spaceNotices) takeUnsent() map[string]int64 {
	n.mu.Lock()
	defer n.mu.Unlock()
	taken := map[string]int64{}
	for id, cursor := range n.unsent {
		if len(taken) == spacesPerNotice {
			n.toSend.Raise()
			break
		}
		taken[id] = cursor
		delete(n.unsent, id)
	}
	return taken
}
