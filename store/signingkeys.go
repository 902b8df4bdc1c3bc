package store

import (
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/internal/core/receipt"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/sqlf"
)

// SigningKeys lists the keys of receipts: first the one that signs, and then the others,
// newest first. They are never cached, so a change applies to every server at once.
// A database that has none gets one, the same for all who ask together.
func (s *Store) SigningKeys(ctx context.Context) ([]receipt.Key, error) {
	keys, err := readKeys(ctx, s.reader())
	if err != nil {
		return nil, err
	}
	if len(keys) > 0 {
		return keys, nil
	}
	return eventlog.RunInBatch(ctx, s.log, "", readOrMakeKeys)
}

// readOrMakeKeys makes the first key if there is none. That is not an event, because a plain read can cause it.
func readOrMakeKeys(b *eventlog.Batch) ([]receipt.Key, error) {
	keys, err := readKeys(b.Ctx, b.Querier())
	if err != nil {
		return nil, err
	}
	if len(keys) > 0 {
		return keys, nil
	}
	key, err := insertKey(b)
	if err != nil {
		return nil, err
	}
	key.Waiting = false
	return []receipt.Key{key}, signWith(b, key)
}

// AddKey makes a key that is published, but does not sign until ActivateKey.
func (s *Store) AddKey(ctx context.Context) (receipt.Key, error) {
	return eventlog.RunInBatch(ctx, s.log, "", func(b *eventlog.Batch) (receipt.Key, error) {
		if _, err := readOrMakeKeys(b); err != nil {
			return receipt.Key{}, err
		}
		return addKey(b)
	})
}

// ActivateKey signs with an added key from now on, and erases the private half of the one before. It refuses
// an unknown key with NotFound, and one that can never sign again with Conflict. For the key that signs, it changes nothing.
func (s *Store) ActivateKey(ctx context.Context, id string) error {
	return s.log.Write(ctx, "", func(b *eventlog.Batch) error {
		key, err := findKey(b, id)
		if err != nil {
			return err
		}
		if key.Signs() {
			return nil
		}
		if err := key.CheckActivate(); err != nil {
			return err
		}
		return activateKey(b, key)
	})
}

// RotateKey adds a key and activates it at once.
func (s *Store) RotateKey(ctx context.Context) (receipt.Key, error) {
	return eventlog.RunInBatch(ctx, s.log, "", func(b *eventlog.Batch) (receipt.Key, error) {
		key, err := addKey(b)
		if err != nil {
			return key, err
		}
		key.Waiting = false
		return key, activateKey(b, key)
	})
}

// RetireKey stops publishing a key permanently. It refuses an unknown key with
// NotFound, and the one that signs with Conflict.
func (s *Store) RetireKey(ctx context.Context, id string) error {
	return s.log.Write(ctx, "", func(b *eventlog.Batch) error {
		key, err := findKey(b, id)
		if err != nil {
			return err
		}
		if key.Retired {
			return nil
		}
		if err := key.CheckRetire(); err != nil {
			return err
		}
		if err := b.Exec(sqlf.New("UPDATE signing_keys SET retired_at = ?, private_key = '', waiting = 0 WHERE id = ?", b.Now.UnixMicro(), id)); err != nil {
			return err
		}
		return recordKeyChange(b, key, "retired")
	})
}

func addKey(b *eventlog.Batch) (receipt.Key, error) {
	key, err := insertKey(b)
	if err != nil {
		return key, err
	}
	return key, recordKeyChange(b, key, "added")
}

func activateKey(b *eventlog.Batch, key receipt.Key) error {
	if err := signWith(b, key); err != nil {
		return err
	}
	return recordKeyChange(b, key, "activated")
}

// insertKey makes and stores a waiting key.
func insertKey(b *eventlog.Batch) (receipt.Key, error) {
	key, err := receipt.NewKey(b.Now)
	if err != nil {
		return key, err
	}
	key.Waiting = true
	return key, b.Exec(sqlf.New("INSERT INTO signing_keys (n, id, public_key, private_key, created_at, retired_at, waiting) "+
		"VALUES ((SELECT COUNT(*) FROM signing_keys), ?, ?, ?, ?, 0, 1)",
		key.ID, base64.StdEncoding.EncodeToString(key.Public), base64.StdEncoding.EncodeToString(key.Private), b.Now.UnixMicro()))
}

// signWith makes a waiting key the only one that has a private half and does not wait.
func signWith(b *eventlog.Batch, key receipt.Key) error {
	if err := b.Exec(sqlf.New("UPDATE signing_keys SET private_key = '' WHERE private_key <> '' AND waiting = 0")); err != nil {
		return err
	}
	return b.Exec(sqlf.New("UPDATE signing_keys SET waiting = 0 WHERE id = ?", key.ID))
}

func recordKeyChange(b *eventlog.Batch, key receipt.Key, what string) error {
	change, err := approval.SystemChange(b.Env(), key.Event(what))
	if err != nil {
		return err
	}
	b.Append(change.Events)
	return nil
}

func findKey(b *eventlog.Batch, id string) (key receipt.Key, err error) {
	keys, err := readKeys(b.Ctx, b.Querier())
	if err != nil {
		return key, err
	}
	i := slices.IndexFunc(keys, func(key receipt.Key) bool { return key.ID == id })
	if i < 0 {
		return key, approval.Refuse(approval.NotFound, "there is no key %.64q; quorate keys list shows all keys", id)
	}
	return keys[i], nil
}

func readKeys(ctx context.Context, q database.Querier) (keys []receipt.Key, err error) {
	type keyRow struct {
		ID        string `db:"id"`
		Public    string `db:"public_key"`
		Private   string `db:"private_key"`
		CreatedAt int64  `db:"created_at"`
		RetiredAt int64  `db:"retired_at"`
		Waiting   int64  `db:"waiting"`
	}
	query := sqlf.New("SELECT id, public_key, private_key, created_at, retired_at, waiting FROM signing_keys " +
		"ORDER BY (private_key <> '' AND waiting = 0) DESC, n DESC")
	err = database.Each(ctx, q, query, func(row keyRow) error {
		key := receipt.Key{ID: row.ID, CreatedAt: time.UnixMicro(row.CreatedAt).UTC(), Retired: row.RetiredAt != 0, Waiting: row.Waiting != 0}
		var publicErr, privateErr error
		key.Public, publicErr = base64.StdEncoding.DecodeString(row.Public)
		key.Private, privateErr = base64.StdEncoding.DecodeString(row.Private)
		keys = append(keys, key)
		return errors.Join(publicErr, privateErr)
	})
	return keys, err
}
