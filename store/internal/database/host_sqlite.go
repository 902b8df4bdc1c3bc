package database

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/quorate/quorate/store/internal/sqlf"
)

// SpacesFolder returns the folder for the spaces of a SQLite file.
func SpacesFolder(path string) string { return path + ".spaces" }

// SpaceFile returns the path of a space's file in such a folder.
func SpaceFile(folder, id string) string { return filepath.Join(folder, id+".db") }

// AlarmTable holds the alarm of a space on SQLite. The alarm counts only while no commit has followed it.
const AlarmTable = "quorate_alarm"

// sqliteHost keeps each space in a file. Only one server uses the files, so it reads
// each alarm once and then keeps it in memory.
type sqliteHost struct {
	folder string
	logger *slog.Logger

	// erasing keeps a file from being opened while it is removed, which would create it again.
	erasing sync.RWMutex

	mu     sync.Mutex
	alarms map[string]int64 // By id.
}

func (h *sqliteHost) Create(_ context.Context, id string) error {
	if err := os.MkdirAll(h.folder, 0o700); err != nil {
		return fmt.Errorf("cannot create the folder for spaces: %w", err)
	}
	if _, err := createFile(SpaceFile(h.folder, id)); err != nil {
		return fmt.Errorf("cannot create the space's file: %w", err)
	}
	SyncFolder(h.folder)
	SyncFolder(filepath.Dir(h.folder))
	return nil
}

// SyncFolder writes a folder's list of files to disk, on the systems that can do that.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

func (h *sqliteHost) Open(ctx context.Context, id string, mode Mode, logger *slog.Logger) (*DB, error) {
	h.erasing.RLock()
	defer h.erasing.RUnlock()
	path := SpaceFile(h.folder, id)
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("cannot open the space's file: %w", err)
	}
	db := newDB(mode, logger)
	db.alarm = sqliteAlarm{h, id, mode != ModeServer}
	err := db.openSQLite(ctx, path)
	if err == nil && mode == ModeServer {
		_, err = db.Writers.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS "+AlarmTable+" (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, commits INTEGER NOT NULL)")
	}
	return db.opened(err)
}

func (h *sqliteHost) Drop(_ context.Context, id string) error {
	h.erasing.Lock()
	defer h.erasing.Unlock()
	for _, suffix := range []string{"", "-wal", "-shm", "-journal", ".lock"} {
		if err := os.Remove(SpaceFile(h.folder, id) + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	_ = os.Remove(filepath.Join(h.wakeFolder(), id)) // Usually there is none.
	SyncFolder(h.folder)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.alarms, id)
	return nil
}

func (h *sqliteHost) Watch(ctx context.Context, ids []string) error {
	for _, id := range ids {
		if h.knows(id) {
			continue
		}
		at := h.readAlarm(ctx, id)
		h.mu.Lock()
		// A commit during the read has left a newer alarm.
		if _, known := h.alarms[id]; !known {
			h.alarms[id] = at
		}
		h.mu.Unlock()
	}
	return ctx.Err()
}

func (h *sqliteHost) knows(id string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, known := h.alarms[id]
	return known
}

// readAlarm returns 0, which is due, for a file that is in another format or cannot be read.
// Opening the space then migrates it, or reports the problem.
func (h *sqliteHost) readAlarm(ctx context.Context, id string) int64 {
	db, err := h.Open(ctx, id, ModeTool, h.logger)
	if err != nil {
		return 0
	}
	defer db.Close()
	at, _, _ := Get[int64](ctx, db.Reader(), sqlf.New("SELECT at FROM "+AlarmTable+" WHERE commits = (SELECT commits FROM head)"))
	return at
}

func (h *sqliteHost) Due(_ context.Context, by time.Time) (ids []string, _ error) {
	h.readWakeFolder()
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, at := range h.alarms {
		if at <= Micros(by) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func (*sqliteHost) Close() error { return nil }

type sqliteAlarm struct {
	host *sqliteHost
	id   string
	tool bool // A tool has opened the space, and a server may be running.
}

func (sqliteAlarm) set(at, commits int64) sqlf.Fragment {
	return sqlf.New("INSERT OR REPLACE INTO "+AlarmTable+" VALUES (1, ?, ?)", at, commits)
}

func (a sqliteAlarm) committed(at int64) {
	if a.tool {
		a.host.wakeServer(a.id)
	}
	a.host.mu.Lock()
	defer a.host.mu.Unlock()
	a.host.alarms[a.id] = at
}
