package eventlog

import (
	"context"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/sqlf"
)

// authorKey is an idempotency key. Each author has keys of their own.
type authorKey struct{ author, key string }

// findKeys returns the numbers of the tasks that have the keys. It makes at most one statement.
func findKeys(ctx context.Context, q database.Querier, wanted []authorKey) (map[authorKey]int64, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	var authors, keys []string
	asked := make(map[authorKey]bool, len(wanted))
	for _, k := range wanted {
		authors, keys, asked[k] = append(authors, k.author), append(keys, k.key), true
	}
	type keyRow struct {
		Num    int64  `db:"num"`
		Author string `db:"author"`
		Key    string `db:"idempotency_key"`
	}
	query := sqlf.New("SELECT num, author, idempotency_key FROM ? WHERE idempotency_key <> '' AND ? AND ?",
		q.DB.From("tasks", "tasks_by_key"), q.DB.In("idempotency_key", keys), q.DB.In("author", authors))
	found := map[authorKey]int64{}
	err := database.Each(ctx, q, query, func(row keyRow) error {
		// The query can also find one author's task under a key that another has sent.
		if k := (authorKey{row.Author, row.Key}); asked[k] {
			found[k] = row.Num
		}
		return nil
	})
	return found, err
}

// loadKeys looks up the keys that the batch does not know yet, and returns the numbers of the tasks that have them.
func (b *Batch) loadKeys(wanted []authorKey) (nums []int64, err error) {
	var unknown []authorKey
	for _, k := range wanted {
		if _, known := b.keys[k]; !known {
			b.keys[k] = 0
			unknown = append(unknown, k)
		}
	}
	found, err := findKeys(b.Ctx, b.Querier(), unknown)
	for k, num := range found {
		b.keys[k], nums = num, append(nums, num)
	}
	return nums, err
}

// taskByKey returns the task that was created with a key, or nil.
func (b *Batch) taskByKey(k authorKey) (*approval.Task, error) {
	if _, err := b.loadKeys([]authorKey{k}); err != nil {
		return nil, err
	}
	return b.TaskByNum(b.keys[k])
}
