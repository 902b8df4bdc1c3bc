-- +goose Up

-- The tables are described in the SQLite migration of the same number.

CREATE TABLE webhooks (
    id     TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    secret TEXT COLLATE "C" NOT NULL,
    body   TEXT COLLATE "C" NOT NULL
);

CREATE TABLE channels (
    name         TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    opened_at    BIGINT NOT NULL,
    fed          BIGINT NOT NULL,
    feedings     BIGINT NOT NULL,
    leased_until BIGINT NOT NULL
);

CREATE TABLE deliveries (
    id             TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    channel        TEXT COLLATE "C" NOT NULL,
    cursor         BIGINT NOT NULL,
    recipient      TEXT COLLATE "C" NOT NULL DEFAULT '',
    occasion       TEXT COLLATE "C" NOT NULL DEFAULT '',
    state          TEXT COLLATE "C" NOT NULL DEFAULT 'PENDING',
    due_at         BIGINT NOT NULL,
    attempts       BIGINT NOT NULL DEFAULT 0,
    first_tried_at BIGINT NOT NULL DEFAULT 0,
    last_status    BIGINT NOT NULL DEFAULT 0,
    last_error     TEXT COLLATE "C" NOT NULL DEFAULT ''
);
CREATE INDEX deliveries_by_cursor ON deliveries (channel, cursor);
CREATE INDEX deliveries_pending ON deliveries (channel, due_at, cursor) WHERE state = 'PENDING';
CREATE INDEX deliveries_finished ON deliveries (due_at) WHERE state <> 'PENDING';

CREATE TABLE asked (
    task   BIGINT PRIMARY KEY,
    entry  TEXT COLLATE "C" NOT NULL,
    actors TEXT COLLATE "C" NOT NULL
);
