-- +goose Up

-- The newest tokens whose groups claim was applied to an actor: several only
-- when they were issued in the same second.
CREATE TABLE group_claims (
    actor     TEXT    NOT NULL,
    digest    TEXT    NOT NULL, -- SHA-256 of the token's claims
    issued_at INTEGER NOT NULL,
    PRIMARY KEY (actor, digest)
) STRICT;

-- The Ed25519 keys of receipts, in base64. The newest signs.
CREATE TABLE signing_keys (
    n           INTEGER PRIMARY KEY,
    id          TEXT    NOT NULL UNIQUE,
    public_key  TEXT    NOT NULL,
    private_key TEXT    NOT NULL, -- '' once a newer key signs
    created_at  INTEGER NOT NULL,
    retired_at  INTEGER NOT NULL
) STRICT;
