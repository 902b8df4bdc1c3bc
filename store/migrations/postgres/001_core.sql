-- +goose Up

-- The tables are described in the SQLite migration of the same number.

CREATE TABLE head (
    id        BIGINT PRIMARY KEY CHECK (id = 1),
    cursor    BIGINT NOT NULL,
    hash      TEXT COLLATE "C" NOT NULL,
    directory BIGINT NOT NULL,
    commits   BIGINT NOT NULL,
    last_task BIGINT NOT NULL
);
INSERT INTO head VALUES (1, 0, '', 0, 0, 0);

CREATE TABLE directory (
    kind    TEXT COLLATE "C" NOT NULL,
    name    TEXT COLLATE "C" NOT NULL,
    version BIGINT NOT NULL,
    body    TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (kind, name)
);
CREATE INDEX directory_by_version ON directory (version);

CREATE TABLE tokens (
    id    TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    hash  TEXT COLLATE "C" NOT NULL UNIQUE,
    actor TEXT COLLATE "C" NOT NULL,
    body  TEXT COLLATE "C" NOT NULL
);
CREATE INDEX tokens_by_actor ON tokens (actor);

CREATE TABLE tasks (
    num             BIGINT PRIMARY KEY,
    created_at      BIGINT NOT NULL,
    author          TEXT COLLATE "C" NOT NULL,
    ref             TEXT COLLATE "C" NOT NULL,
    idempotency_key TEXT COLLATE "C" NOT NULL,
    location        TEXT COLLATE "C" NOT NULL,
    workflow_id     TEXT COLLATE "C" NOT NULL,
    entered_at      BIGINT NOT NULL,
    status          TEXT COLLATE "C" NOT NULL,
    job             TEXT COLLATE "C" NOT NULL,
    job_ready_at    BIGINT NOT NULL,
    due_at          BIGINT NOT NULL,
    closed_at       BIGINT NOT NULL,
    folded_title    TEXT COLLATE "C" NOT NULL,
    state           TEXT COLLATE "C" NOT NULL,
    title           TEXT COLLATE "C" NOT NULL,
    body            TEXT COLLATE "C" NOT NULL,
    data            TEXT COLLATE "C" NOT NULL
) WITH (fillfactor = 80);
CREATE INDEX tasks_by_location ON tasks (location, created_at);
CREATE INDEX tasks_by_ref ON tasks (ref, created_at) WHERE ref <> '';
CREATE UNIQUE INDEX tasks_by_key ON tasks (idempotency_key, author) WHERE idempotency_key <> '';
CREATE INDEX tasks_stuck ON tasks (created_at) WHERE status = 'STUCK';
CREATE INDEX tasks_by_job ON tasks (job, job_ready_at) WHERE job <> '';
CREATE INDEX tasks_by_due ON tasks (due_at, num) WHERE due_at > 0;
CREATE INDEX tasks_by_closing ON tasks (closed_at) WHERE closed_at > 0;

CREATE TABLE entries (
    task BIGINT NOT NULL,
    n    BIGINT NOT NULL,
    step TEXT COLLATE "C" NOT NULL,
    body TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (task, n)
);

CREATE TABLE decisions (
    task     BIGINT NOT NULL,
    n        BIGINT NOT NULL,
    entry    BIGINT NOT NULL,
    workflow TEXT COLLATE "C" NOT NULL,
    step     TEXT COLLATE "C" NOT NULL,
    role     TEXT COLLATE "C" NOT NULL,
    decider  TEXT COLLATE "C" NOT NULL,
    active   BIGINT NOT NULL,
    body     TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (task, n)
);
CREATE INDEX decisions_active ON decisions (task) WHERE active = 1;

CREATE TABLE participants (
    holder TEXT COLLATE "C" NOT NULL,
    task   BIGINT NOT NULL,
    PRIMARY KEY (holder, task)
);

CREATE TABLE places (
    holder     TEXT COLLATE "C" NOT NULL,
    entered_at BIGINT NOT NULL,
    task       BIGINT NOT NULL,
    role       TEXT COLLATE "C" NOT NULL,
    excepted   TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (holder, entered_at, task, role)
);

CREATE TABLE events (
    cursor   BIGINT PRIMARY KEY,
    task     BIGINT NOT NULL,
    type     TEXT COLLATE "C" NOT NULL,
    workflow TEXT COLLATE "C" NOT NULL,
    hash     TEXT COLLATE "C" NOT NULL,
    record   TEXT COLLATE "C" NOT NULL
);
CREATE INDEX events_by_task ON events (task, cursor);

CREATE TABLE recounts (
    kind    TEXT COLLATE "C" NOT NULL,
    name    TEXT COLLATE "C" NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (kind, name)
);
