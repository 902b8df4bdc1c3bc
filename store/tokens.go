package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/quorate/quorate/internal/core/approval"
	"github.com/quorate/quorate/store/internal/database"
	"github.com/quorate/quorate/store/internal/eventlog"
	"github.com/quorate/quorate/store/internal/sqlf"
	"github.com/quorate/quorate/store/internal/tables"
)

const (
	secretPrefix        = "qrt_"
	tokenCacheSize      = 40_000
	spaceTokenCacheSize = 2000

	// revocationLife is how long a revocation is remembered. A server that has been out of touch
	// for longer may end the streams of valid tokens too, because it cannot tell them from revoked ones.
	revocationLife = 24 * time.Hour
	revocationPage = 1000
)

// A secret has 130 random bits, so a plain hash is enough to store it by.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// newSecret returns qrt_RANDOM in the default space, and qrt_SPACE_RANDOM in any other.
func (s *Store) newSecret() string {
	if !s.db.IsSpace() {
		return secretPrefix + rand.Text()
	}
	return secretPrefix + s.space.Name + "_" + rand.Text()
}

// SpaceOfSecret returns the space that a token's secret names, or "" if it names none and so can
// belong only to the default space. The name is part of what is hashed, so a secret with another name is unknown everywhere.
func SpaceOfSecret(secret string) string {
	rest, isOurs := strings.CutPrefix(secret, secretPrefix)
	if !isOurs {
		return ""
	}
	return rest[:max(0, strings.LastIndexByte(rest, '_'))]
}

// CreateToken makes a token. Only the secret's hash is stored, so it can be shown only this once.
func (s *Store) CreateToken(ctx context.Context, c approval.Credential, command approval.CreateToken) (*approval.Token, string, error) {
	secret := s.newSecret()
	token, err := runCommand(ctx, s, ticketFor(c, ""), command, func(b *eventlog.Batch) (*approval.Token, error) { return createToken(b, c, command, secret) })
	if err != nil {
		return nil, "", err
	}
	return token, secret, nil
}

// FirstToken makes a token for the built-in admin on a database in which nothing
// has happened yet. Otherwise it returns "". Of several servers, one gets it.
func (s *Store) FirstToken(ctx context.Context) (string, error) {
	return eventlog.RunInBatch(ctx, s.log, "", func(b *eventlog.Batch) (string, error) {
		if b.Cursor() > 0 {
			return "", nil
		}
		secret := s.newSecret()
		_, err := createToken(b, approval.As(approval.AdminID), approval.CreateToken{Label: "first token"}, secret)
		return secret, err
	})
}

func createToken(b *eventlog.Batch, c approval.Credential, command approval.CreateToken, secret string) (*approval.Token, error) {
	change, err := b.Administer(c, command)
	if err != nil {
		return nil, err
	}
	t := change.Token
	body, err := approval.Marshal(t)
	if err != nil {
		return nil, err
	}
	return t, b.Exec(sqlf.New("INSERT INTO tokens (id, hash, actor, body) VALUES (?, ?, ?, ?)", t.ID, hashSecret(secret), t.Actor, string(body)))
}

// Token returns what a secret stands for, or nil. It may return a token from memory that
// another server has just revoked. Viewer.Check refuses that once the directory is up to date.
func (s *Store) Token(ctx context.Context, secret string) (*approval.Token, error) {
	if !strings.HasPrefix(secret, secretPrefix) {
		return nil, nil
	}
	hash := hashSecret(secret)
	if t, ok := s.tokens.GetIfPresent(hash); ok {
		// One that is known to be revoked is returned too, so that its refusal can say so.
		if dir := s.Directory(); dir.ConfirmToken(t) || dir.IsRevoked(t) {
			return t, nil
		}
		s.tokens.Invalidate(hash)
	}
	type tokenRow struct {
		Body    []byte `db:"body"`
		Version int64  `db:"directory_version"`
	}
	row, found, err := database.Get[tokenRow](ctx, s.db.Reader(), sqlf.New("SELECT body, directory_version FROM tokens, head WHERE tokens.hash = ?", hash))
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, nil
	}
	t := new(approval.Token)
	if err := approval.Unmarshal(row.Body, t); err != nil {
		return nil, err
	}
	t.ValidAt(row.Version)
	s.tokens.Set(hash, t)
	return t, nil
}

// ForgetRevokedTokens removes the notes of tokens that were revoked more than a day ago. The tokens
// stay dead: their own rows are gone, and a copy in memory that may have missed a revocation is refused.
func (s *Store) ForgetRevokedTokens(ctx context.Context) error {
	for s.Directory().RevokedCount() > 0 {
		through, err := tables.LastRevocationBefore(ctx, s.db.Reader(), s.Now().Add(-revocationLife), revocationPage)
		if err != nil {
			return err
		}
		if through == 0 {
			return nil
		}
		err = s.log.Write(ctx, "", func(b *eventlog.Batch) error {
			// Another server may have forgotten more meanwhile, and the mark must never go back.
			change := approval.DirectoryChange{ForgetRevokedThrough: max(through, b.Directory.ForgottenThrough())}
			return b.StageAdmin(&approval.AdminChange{DirectoryChange: change})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// TokensOf lists the tokens of actors that have not been revoked, oldest first.
func (s *Store) TokensOf(ctx context.Context, actors []string) (map[string][]*approval.Token, error) {
	tokens, err := tables.ReadableBodies[approval.Token](ctx, s.reader(), sqlf.New("SELECT id, body FROM tokens WHERE ? ORDER BY id", s.db.In("actor", actors)))
	byActor := map[string][]*approval.Token{}
	for _, t := range tokens {
		byActor[t.Actor] = append(byActor[t.Actor], t)
	}
	return byActor, err
}
