-- +goose Up

CREATE TABLE webhooks (
    id     TEXT NOT NULL PRIMARY KEY,
    secret TEXT NOT NULL, -- as it is, since signing needs it
    body   TEXT NOT NULL
) STRICT;

-- What deliveries go out through: each enabled webhook, and mail once it is set up.
CREATE TABLE channels (
    name         TEXT    NOT NULL PRIMARY KEY, -- a webhook's id, or 'mail'
    opened_at    INTEGER NOT NULL,
    fed          INTEGER NOT NULL, -- the cursor up to which its deliveries are queued
    feedings     INTEGER NOT NULL, -- tells a server whether another has queued mail
    leased_until INTEGER NOT NULL  -- by the one server that is sending
) STRICT;

-- A delivery names its event and holds none of its content.
CREATE TABLE deliveries (
    id             TEXT    NOT NULL PRIMARY KEY,
    channel        TEXT    NOT NULL,
    cursor         INTEGER NOT NULL,
    recipient      TEXT    NOT NULL DEFAULT '', -- of a mail
    occasion       TEXT    NOT NULL DEFAULT '', -- likewise
    state          TEXT    NOT NULL DEFAULT 'PENDING',
    due_at         INTEGER NOT NULL, -- the next attempt or, once it is finished, its removal
    attempts       INTEGER NOT NULL DEFAULT 0,
    first_tried_at INTEGER NOT NULL DEFAULT 0,
    last_status    INTEGER NOT NULL DEFAULT 0,
    last_error     TEXT    NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX deliveries_by_cursor ON deliveries (channel, cursor);
CREATE INDEX deliveries_pending ON deliveries (channel, due_at, cursor) WHERE state = 'PENDING';
CREATE INDEX deliveries_finished ON deliveries (due_at) WHERE state <> 'PENDING';

-- Who has been asked by mail in an open task's entry.
CREATE TABLE asked (
    task   INTEGER PRIMARY KEY,
    entry  TEXT    NOT NULL,
    actors TEXT    NOT NULL -- separated by spaces
) STRICT;
