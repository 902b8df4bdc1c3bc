package database

import (
	"os"
	"path/filepath"
)

// A server keeps the alarms of SQLite spaces in memory, so it cannot see an operator's tool commit.
// The tool therefore leaves an empty file with the space's id in this folder.
func (h *sqliteHost) wakeFolder() string { return filepath.Join(h.folder, "wake") }

// wakeServer asks a running server to do a space's background work. If that fails, the work waits for the next commit or restart.
func (h *sqliteHost) wakeServer(id string) {
	if os.MkdirAll(h.wakeFolder(), 0o700) == nil {
		_ = os.WriteFile(filepath.Join(h.wakeFolder(), id), nil, 0o600)
	}
}

// readWakeFolder makes the alarms due that tools have asked for.
func (h *sqliteHost) readWakeFolder() {
	files, _ := os.ReadDir(h.wakeFolder()) // Usually there is no such folder.
	for _, file := range files {
		if h.knows(file.Name()) && os.Remove(filepath.Join(h.wakeFolder(), file.Name())) == nil {
			sqliteAlarm{host: h, id: file.Name()}.committed(0)
		}
	}
}
