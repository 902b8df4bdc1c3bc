-- +goose Up

-- Times are microseconds since 1970. 0 and '' stand for none. A body or state
-- is the JSON form of a type in internal/approval.

-- The one row that every writer locks first.
CREATE TABLE head (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    cursor    INTEGER NOT NULL, -- of the last event
    hash      TEXT    NOT NULL, -- the end of the chain of events outside any task
    directory INTEGER NOT NULL, -- the directory's version
    commits   INTEGER NOT NULL, -- tells a writer whether another has written
    last_task INTEGER NOT NULL
) STRICT;
INSERT INTO head VALUES (1, 0, '', 0, 0, 0);

-- Actors, groups, delegations, workflow versions and revoked tokens. A server
-- keeps them in memory and reads the rows with a version above its own.
CREATE TABLE directory (
    kind    TEXT    NOT NULL,
    name    TEXT    NOT NULL,
    version INTEGER NOT NULL,
    body    TEXT    NOT NULL, -- '' once removed
    PRIMARY KEY (kind, name)
) STRICT;
CREATE INDEX directory_by_version ON directory (version);

CREATE TABLE tokens (
    id    TEXT NOT NULL PRIMARY KEY,
    hash  TEXT NOT NULL UNIQUE, -- SHA-256 of the secret
    actor TEXT NOT NULL,
    body  TEXT NOT NULL
) STRICT;
CREATE INDEX tokens_by_actor ON tokens (actor);

-- A task is its state and content. The other columns repeat parts of the state
-- for lists to search.
CREATE TABLE tasks (
    num             INTEGER PRIMARY KEY, -- the time in its id
    created_at      INTEGER NOT NULL,
    author          TEXT    NOT NULL,
    ref             TEXT    NOT NULL,
    idempotency_key TEXT    NOT NULL,
    location        TEXT    NOT NULL, -- WORKFLOW_ID/STEP/OUTCOME
    workflow_id     TEXT    NOT NULL,
    entered_at      INTEGER NOT NULL,
    status          TEXT    NOT NULL, -- of the quorum
    job             TEXT    NOT NULL, -- the one that is ready
    job_ready_at    INTEGER NOT NULL,
    due_at          INTEGER NOT NULL, -- the next timer or end of a lease
    closed_at       INTEGER NOT NULL,
    folded_title    TEXT    NOT NULL,
    state           TEXT    NOT NULL,
    title           TEXT    NOT NULL,
    body            TEXT    NOT NULL,
    data            TEXT    NOT NULL
) STRICT;
CREATE INDEX tasks_by_location ON tasks (location, created_at);
CREATE INDEX tasks_by_ref ON tasks (ref, created_at) WHERE ref <> '';
CREATE UNIQUE INDEX tasks_by_key ON tasks (idempotency_key, author) WHERE idempotency_key <> '';
CREATE INDEX tasks_stuck ON tasks (created_at) WHERE status = 'STUCK';
CREATE INDEX tasks_by_job ON tasks (job, job_ready_at) WHERE job <> '';
CREATE INDEX tasks_by_due ON tasks (due_at, num) WHERE due_at > 0;
CREATE INDEX tasks_by_closing ON tasks (closed_at) WHERE closed_at > 0;

-- The entries that a task has left. n is the number in the id.
CREATE TABLE entries (
    task INTEGER NOT NULL,
    n    INTEGER NOT NULL,
    step TEXT    NOT NULL,
    body TEXT    NOT NULL,
    PRIMARY KEY (task, n)
) STRICT;

CREATE TABLE decisions (
    task     INTEGER NOT NULL,
    n        INTEGER NOT NULL,
    entry    INTEGER NOT NULL,
    workflow TEXT    NOT NULL,
    step     TEXT    NOT NULL,
    role     TEXT    NOT NULL,
    decider  TEXT    NOT NULL,
    active   INTEGER NOT NULL,
    body     TEXT    NOT NULL,
    PRIMARY KEY (task, n)
) STRICT;
CREATE INDEX decisions_active ON decisions (task) WHERE active = 1;

-- The holders who see a task in particular, with author:ID for its authors and
-- runner:ID for its current runner.
CREATE TABLE participants (
    holder TEXT    NOT NULL,
    task   INTEGER NOT NULL,
    PRIMARY KEY (holder, task)
) STRICT, WITHOUT ROWID;

-- The holders whom an open task waits on.
CREATE TABLE places (
    holder     TEXT    NOT NULL,
    entered_at INTEGER NOT NULL,
    task       INTEGER NOT NULL,
    role       TEXT    NOT NULL,
    excepted   TEXT    NOT NULL, -- holders, separated by spaces
    PRIMARY KEY (holder, entered_at, task, role)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    cursor   INTEGER PRIMARY KEY,
    task     INTEGER NOT NULL,
    type     TEXT    NOT NULL,
    workflow TEXT    NOT NULL,
    hash     TEXT    NOT NULL,
    record   TEXT    NOT NULL
) STRICT;
CREATE INDEX events_by_task ON events (task, cursor);

-- Changes of staff that idle tasks have yet to be recounted for.
CREATE TABLE recounts (
    kind    TEXT    NOT NULL, -- holder or workflow
    name    TEXT    NOT NULL,
    version INTEGER NOT NULL, -- of the directory
    PRIMARY KEY (kind, name)
) STRICT;
