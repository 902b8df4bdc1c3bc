-- +goose Up

-- Programs of format 3 do not check the format once they run. They name this
-- column in every write and every check of readiness, so renaming it stops them.
ALTER TABLE head RENAME COLUMN directory TO directory_version;

-- From this format on, the tables directory and recounts also have rows of the kind
-- calendar, and a task's due_at can be the time at which a calendar opens.

-- Private values that belong to an event. Its record holds only their hash.
ALTER TABLE events ADD COLUMN detail TEXT NOT NULL DEFAULT '';

-- A task's num and created_at only ever rise, so after the clock is set back they
-- are ahead of it. A task that is created meanwhile has the clock's time here.
ALTER TABLE tasks ADD COLUMN real_created_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tasks_by_real_creation ON tasks (real_created_at, created_at) WHERE real_created_at > 0;

-- Events that were not yet queued for a webhook when its settings changed.
CREATE TABLE earlier_settings (
    channel TEXT    NOT NULL,
    fed     INTEGER NOT NULL, -- the cursor up to which they are queued
    through INTEGER NOT NULL, -- the last cursor that these settings hold for
    body    TEXT    NOT NULL, -- as in webhooks
    PRIMARY KEY (channel, through)
) STRICT;

-- Webhooks whose deliveries have yet to be removed.
CREATE TABLE deleted_webhooks (
    id TEXT NOT NULL PRIMARY KEY
) STRICT;

-- No server sends for a channel before this time.
ALTER TABLE channels ADD COLUMN paused_until INTEGER NOT NULL DEFAULT 0;

-- The secret that was last replaced, and the time until which it still signs.
ALTER TABLE webhooks ADD COLUMN old_secret TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN old_secret_until INTEGER NOT NULL DEFAULT 0;

-- It is 1 for a key that is published but has not signed yet.
ALTER TABLE signing_keys ADD COLUMN waiting INTEGER NOT NULL DEFAULT 0;

-- Open tasks of format 3 have no path yet. A recount gives them one.
INSERT INTO recounts (kind, name, version) SELECT kind, name, version FROM directory WHERE kind = 'workflow'
    ON CONFLICT (kind, name) DO NOTHING;

-- A decision's comment is kept apart from its body, so that loading a task does not read it. A body
-- of format 3 may still hold its comment; only the long ones of active decisions are worth moving.
ALTER TABLE decisions ADD COLUMN comment TEXT NOT NULL DEFAULT '';
UPDATE decisions SET comment = body ->> '$.comment', body = json_set(json_remove(body, '$.comment'), '$.commentOmitted', json('true'))
    WHERE active = 1 AND length(body) > 1000 AND CASE WHEN json_valid(body) THEN body ->> '$.comment' <> '' END;

-- It serves lists of open tasks that span too many workflow versions to name their locations.
CREATE INDEX tasks_open ON tasks (created_at) WHERE closed_at = 0;

-- The bytes that one actor has uploaded. Actors never share a row.
CREATE TABLE files (
    id          TEXT    NOT NULL PRIMARY KEY,
    uploader    TEXT    NOT NULL, -- '' once it is discarded, and only waits to be erased
    sha256      TEXT    NOT NULL, -- '' until all of it has arrived
    size        INTEGER NOT NULL, -- until then, the bytes that are reserved for it
    uploaded_at INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL  -- 0 if it has been attached since it was last uploaded
) STRICT;
CREATE INDEX files_by_uploader ON files (uploader, sha256);
CREATE INDEX files_unattached ON files (uploader, expires_at, size) WHERE expires_at > 0;
CREATE INDEX files_by_expiry ON files (expires_at) WHERE expires_at > 0;

CREATE TABLE file_chunks (
    file  TEXT    NOT NULL,
    n     INTEGER NOT NULL, -- from 0
    bytes BLOB    NOT NULL,
    PRIMARY KEY (file, n)
) STRICT;

-- The files of all revisions of a task.
CREATE TABLE task_files (
    task   INTEGER NOT NULL,
    sha256 TEXT    NOT NULL,
    file   TEXT    NOT NULL,
    name   TEXT    NOT NULL, -- under which it was first attached
    PRIMARY KEY (task, sha256)
) STRICT, WITHOUT ROWID;
CREATE INDEX task_files_by_file ON task_files (file);

-- What lists search by. Package terms describes the words and values. From this format on, participants
-- has decider:ID for each actor who has decided a task, overridden: for a task that skipped a review,
-- and sentback: for one that waits to be submitted again.
ALTER TABLE tasks ADD COLUMN deadline INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN words TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN field_values TEXT NOT NULL DEFAULT '';
CREATE INDEX tasks_by_deadline ON tasks (deadline, created_at) WHERE deadline > 0;

-- The last three columns let most totals read this index alone, which is far smaller than the table.
DROP INDEX tasks_by_location;
CREATE INDEX tasks_by_location ON tasks (location, created_at, closed_at, real_created_at, field_values);

CREATE TABLE terms (
    field INTEGER NOT NULL, -- 0 for a word
    task  INTEGER NOT NULL,
    value TEXT    NOT NULL,
    PRIMARY KEY (field, value, task)
) STRICT, WITHOUT ROWID;

-- Tasks up to this number have none of the above yet. A server indexes them before it serves.
CREATE TABLE unindexed_tasks (
    through INTEGER NOT NULL PRIMARY KEY
) STRICT;
INSERT INTO unindexed_tasks SELECT num FROM tasks ORDER BY num DESC LIMIT 1;

-- The direct messages in Slack that may still have to change. A row is removed after its message's last change.
CREATE TABLE slack_messages (
    id           TEXT    NOT NULL PRIMARY KEY, -- also the id of its delivery
    task         INTEGER NOT NULL,
    entry        TEXT    NOT NULL,
    cursor       INTEGER NOT NULL, -- of an event during that entry
    recipient    TEXT    NOT NULL,
    address      TEXT    NOT NULL, -- by which the recipient is found in Slack
    slack_user   TEXT    NOT NULL DEFAULT '', -- set just before it is posted
    conversation TEXT    NOT NULL DEFAULT '', -- with ts, Slack's name for the posted message
    ts           TEXT    NOT NULL DEFAULT '',
    heading      TEXT    NOT NULL DEFAULT '', -- the title and summary that it shows
    shown        TEXT    NOT NULL DEFAULT ''  -- a digest of all that it shows
) STRICT;
CREATE INDEX slack_messages_by_task ON slack_messages (task);

-- The idempotency keys of comments. A comment that is sent without a key has no row.
CREATE TABLE comment_keys (
    task            INTEGER NOT NULL,
    actor           TEXT    NOT NULL,
    idempotency_key TEXT    NOT NULL,
    fingerprint     TEXT    NOT NULL, -- a hash of the comment
    PRIMARY KEY (task, actor, idempotency_key)
) STRICT, WITHOUT ROWID;
