package eventlog

import (
	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

// CommentFingerprint needs no flush, because storeCommentKey writes at once.
func (h batchHistory) CommentFingerprint(k approval.CommentKey) (string, error) {
	query := sqlf.New("SELECT fingerprint FROM comment_keys WHERE task = ? AND actor = ? AND idempotency_key = ?", tables.TaskNum(k.TaskID), k.Actor, k.Key)
	fingerprint, _, err := database.Get[string](h.b.Ctx, h.b.Querier(), query)
	return fingerprint, err
}

// storeCommentKey keeps the idempotency key of a new comment, if the change has one.
func (b *Batch) storeCommentKey(change *approval.Change) error {
	c := change.KeyedComment
	if c == nil {
		return nil
	}
	return b.Exec(sqlf.New("INSERT INTO comment_keys (task, actor, idempotency_key, fingerprint) VALUES (?, ?, ?, ?)",
		tables.TaskNum(c.TaskID), c.Actor, c.Key, c.Fingerprint))
}
