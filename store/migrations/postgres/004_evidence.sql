-- +goose Up

-- The changes are described in the SQLite migration of the same number.

ALTER TABLE head RENAME COLUMN directory TO directory_version;

ALTER TABLE events ADD COLUMN detail TEXT COLLATE "C" NOT NULL DEFAULT '';

ALTER TABLE tasks ADD COLUMN real_created_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX tasks_by_real_creation ON tasks (real_created_at, created_at) WHERE real_created_at > 0;

CREATE TABLE earlier_settings (
    channel TEXT COLLATE "C" NOT NULL,
    fed     BIGINT NOT NULL,
    through BIGINT NOT NULL,
    body    TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (channel, through)
);

CREATE TABLE deleted_webhooks (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY
);

ALTER TABLE channels ADD COLUMN paused_until BIGINT NOT NULL DEFAULT 0;

ALTER TABLE webhooks ADD COLUMN old_secret TEXT COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN old_secret_until BIGINT NOT NULL DEFAULT 0;

ALTER TABLE signing_keys ADD COLUMN waiting BIGINT NOT NULL DEFAULT 0;

-- Open tasks of format 3 have no path yet. A recount gives them one.
INSERT INTO recounts (kind, name, version) SELECT kind, name, version FROM directory WHERE kind = 'workflow'
    ON CONFLICT (kind, name) DO NOTHING;

-- A body with an escape that jsonb refuses in some encodings keeps its comment.
ALTER TABLE decisions ADD COLUMN comment TEXT COLLATE "C" NOT NULL DEFAULT '';
UPDATE decisions SET comment = body::jsonb ->> 'comment', body = ((body::jsonb - 'comment') || '{"commentOmitted": true}')::text
    WHERE active = 1 AND octet_length(body) > 1000 AND CASE WHEN body !~ '\\u(0000|[1-9a-f])' THEN body::jsonb ->> 'comment' <> '' END;

CREATE INDEX tasks_open ON tasks (created_at) WHERE closed_at = 0;

CREATE TABLE files (
    id          TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    uploader    TEXT COLLATE "C" NOT NULL,
    sha256      TEXT COLLATE "C" NOT NULL,
    size        BIGINT NOT NULL,
    uploaded_at BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL
);
CREATE INDEX files_by_uploader ON files (uploader, sha256);
CREATE INDEX files_unattached ON files (uploader, expires_at, size) WHERE expires_at > 0;
CREATE INDEX files_by_expiry ON files (expires_at) WHERE expires_at > 0;

CREATE TABLE file_chunks (
    file  TEXT COLLATE "C" NOT NULL,
    n     BIGINT NOT NULL,
    bytes BYTEA NOT NULL,
    PRIMARY KEY (file, n)
);
-- Most files are compressed already, and trying again would hold the write lock for longer.
ALTER TABLE file_chunks ALTER COLUMN bytes SET STORAGE EXTERNAL;

CREATE TABLE task_files (
    task   BIGINT NOT NULL,
    sha256 TEXT COLLATE "C" NOT NULL,
    file   TEXT COLLATE "C" NOT NULL,
    name   TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (task, sha256)
);
CREATE INDEX task_files_by_file ON task_files (file);

ALTER TABLE tasks ADD COLUMN deadline BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN words TEXT COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN field_values TEXT COLLATE "C" NOT NULL DEFAULT '';
CREATE INDEX tasks_by_deadline ON tasks (deadline, created_at) WHERE deadline > 0;

CREATE TABLE terms (
    field BIGINT NOT NULL,
    task  BIGINT NOT NULL,
    value TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (field, value, task)
);

CREATE TABLE unindexed_tasks (
    through BIGINT NOT NULL PRIMARY KEY
);
INSERT INTO unindexed_tasks SELECT num FROM tasks ORDER BY num DESC LIMIT 1;

CREATE TABLE slack_messages (
    id           TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    task         BIGINT NOT NULL,
    entry        TEXT COLLATE "C" NOT NULL,
    cursor       BIGINT NOT NULL,
    recipient    TEXT COLLATE "C" NOT NULL,
    address      TEXT COLLATE "C" NOT NULL,
    slack_user   TEXT COLLATE "C" NOT NULL DEFAULT '',
    conversation TEXT COLLATE "C" NOT NULL DEFAULT '',
    ts           TEXT COLLATE "C" NOT NULL DEFAULT '',
    heading      TEXT COLLATE "C" NOT NULL DEFAULT '',
    shown        TEXT COLLATE "C" NOT NULL DEFAULT ''
);
CREATE INDEX slack_messages_by_task ON slack_messages (task);

CREATE TABLE comment_keys (
    task            BIGINT NOT NULL,
    actor           TEXT COLLATE "C" NOT NULL,
    idempotency_key TEXT COLLATE "C" NOT NULL,
    fingerprint     TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (task, actor, idempotency_key)
);
