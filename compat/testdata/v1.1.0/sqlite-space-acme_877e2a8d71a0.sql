BEGIN;
CREATE TABLE quorate_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
CREATE TABLE head (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    cursor    INTEGER NOT NULL, -- of the last event
    hash      TEXT    NOT NULL, -- the end of the chain of events outside any task
    directory_version INTEGER NOT NULL, -- the directory's version
    commits   INTEGER NOT NULL, -- tells a writer whether another has written
    last_task INTEGER NOT NULL
) STRICT;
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
, real_created_at INTEGER NOT NULL DEFAULT 0, deadline INTEGER NOT NULL DEFAULT 0, words TEXT NOT NULL DEFAULT '', field_values TEXT NOT NULL DEFAULT '') STRICT;
CREATE INDEX tasks_by_ref ON tasks (ref, created_at) WHERE ref <> '';
CREATE UNIQUE INDEX tasks_by_key ON tasks (idempotency_key, author) WHERE idempotency_key <> '';
CREATE INDEX tasks_stuck ON tasks (created_at) WHERE status = 'STUCK';
CREATE INDEX tasks_by_job ON tasks (job, job_ready_at) WHERE job <> '';
CREATE INDEX tasks_by_due ON tasks (due_at, num) WHERE due_at > 0;
CREATE INDEX tasks_by_closing ON tasks (closed_at) WHERE closed_at > 0;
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
    body     TEXT    NOT NULL, comment TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (task, n)
) STRICT;
CREATE INDEX decisions_active ON decisions (task) WHERE active = 1;
CREATE TABLE participants (
    holder TEXT    NOT NULL,
    task   INTEGER NOT NULL,
    PRIMARY KEY (holder, task)
) STRICT, WITHOUT ROWID;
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
, detail TEXT NOT NULL DEFAULT '') STRICT;
CREATE INDEX events_by_task ON events (task, cursor);
CREATE TABLE recounts (
    kind    TEXT    NOT NULL, -- holder or workflow
    name    TEXT    NOT NULL,
    version INTEGER NOT NULL, -- of the directory
    PRIMARY KEY (kind, name)
) STRICT;
CREATE TABLE webhooks (
    id     TEXT NOT NULL PRIMARY KEY,
    secret TEXT NOT NULL, -- as it is, since signing needs it
    body   TEXT NOT NULL
, old_secret TEXT NOT NULL DEFAULT '', old_secret_until INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE TABLE channels (
    name         TEXT    NOT NULL PRIMARY KEY, -- a webhook's id, or 'mail'
    opened_at    INTEGER NOT NULL,
    fed          INTEGER NOT NULL, -- the cursor up to which its deliveries are queued
    feedings     INTEGER NOT NULL, -- tells a server whether another has queued mail
    leased_until INTEGER NOT NULL  -- by the one server that is sending
, paused_until INTEGER NOT NULL DEFAULT 0) STRICT;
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
CREATE TABLE asked (
    task   INTEGER PRIMARY KEY,
    entry  TEXT    NOT NULL,
    actors TEXT    NOT NULL -- separated by spaces
) STRICT;
CREATE TABLE group_claims (
    actor     TEXT    NOT NULL,
    digest    TEXT    NOT NULL, -- SHA-256 of the token's claims
    issued_at INTEGER NOT NULL,
    PRIMARY KEY (actor, digest)
) STRICT;
CREATE TABLE signing_keys (
    n           INTEGER PRIMARY KEY,
    id          TEXT    NOT NULL UNIQUE,
    public_key  TEXT    NOT NULL,
    private_key TEXT    NOT NULL, -- '' once a newer key signs
    created_at  INTEGER NOT NULL,
    retired_at  INTEGER NOT NULL
, waiting INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE INDEX tasks_by_real_creation ON tasks (real_created_at, created_at) WHERE real_created_at > 0;
CREATE TABLE earlier_settings (
    channel TEXT    NOT NULL,
    fed     INTEGER NOT NULL, -- the cursor up to which they are queued
    through INTEGER NOT NULL, -- the last cursor that these settings hold for
    body    TEXT    NOT NULL, -- as in webhooks
    PRIMARY KEY (channel, through)
) STRICT;
CREATE TABLE deleted_webhooks (
    id TEXT NOT NULL PRIMARY KEY
) STRICT;
CREATE INDEX tasks_open ON tasks (created_at) WHERE closed_at = 0;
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
CREATE TABLE task_files (
    task   INTEGER NOT NULL,
    sha256 TEXT    NOT NULL,
    file   TEXT    NOT NULL,
    name   TEXT    NOT NULL, -- under which it was first attached
    PRIMARY KEY (task, sha256)
) STRICT, WITHOUT ROWID;
CREATE INDEX task_files_by_file ON task_files (file);
CREATE INDEX tasks_by_deadline ON tasks (deadline, created_at) WHERE deadline > 0;
CREATE INDEX tasks_by_location ON tasks (location, created_at, closed_at, real_created_at, field_values);
CREATE TABLE terms (
    field INTEGER NOT NULL, -- 0 for a word
    task  INTEGER NOT NULL,
    value TEXT    NOT NULL,
    PRIMARY KEY (field, value, task)
) STRICT, WITHOUT ROWID;
CREATE TABLE unindexed_tasks (
    through INTEGER NOT NULL PRIMARY KEY
) STRICT;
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
CREATE TABLE comment_keys (
    task            INTEGER NOT NULL,
    actor           TEXT    NOT NULL,
    idempotency_key TEXT    NOT NULL,
    fingerprint     TEXT    NOT NULL, -- a hash of the comment
    PRIMARY KEY (task, actor, idempotency_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE quorate_alarm (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, commits INTEGER NOT NULL);
INSERT INTO quorate_migrations VALUES (1, 0, 1, '2026-12-31 03:47:49');
INSERT INTO quorate_migrations VALUES (2, 1, 1, '2026-12-31 03:47:49');
INSERT INTO quorate_migrations VALUES (3, 2, 1, '2026-12-31 03:47:49');
INSERT INTO quorate_migrations VALUES (4, 3, 1, '2026-12-31 03:47:49');
INSERT INTO quorate_migrations VALUES (5, 4, 1, '2026-12-31 03:47:49');
INSERT INTO head VALUES (1, 18, 'c358a4b8d4c8036f576d01dfc0a2ba7db04781f030d581213b26e7eeb502cd71', 4, 13, 1798688870002682);
INSERT INTO directory VALUES ('actor', 'root', 1, '{"id":"root","name":"root","kind":"HUMAN","admin":true,"active":true}');
INSERT INTO directory VALUES ('actor', 'ana', 2, '{"id":"ana","name":"Ana at Acme","kind":"HUMAN","active":true}');
INSERT INTO directory VALUES ('actor', 'dee', 3, '{"id":"dee","name":"dee","kind":"HUMAN","active":true}');
INSERT INTO directory VALUES ('workflow', '01a2ca36-0e67-75a0-8d8f-e6924739f4a2', 4, '{"id":"01a2ca36-0e67-75a0-8d8f-e6924739f4a2","version":1,"source":"name: timed\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates: [{to: approved, need: [{role: approver, approvals: 1}]}]\n    timers: [{after: 30d, to: expired}]\n  - {name: approved, outcome: approved}\n  - {name: expired, outcome: expired}\n","seats":[{"id":"01a2ca36-0e67-75a7-a66d-d82adc5072ae","workflow":"timed","step":"review","role":"approver","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:47:49.99136Z"}],"createdAt":"2026-12-31T03:47:49.99136Z","canonical":{"name":"timed","title":"timed","description":"","roles":[],"requesters":["group:everyone"],"managers":[],"workers":[],"proxies":[],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"steps":[{"name":"review","title":"review","seats":{"approver":[{"holder":"ana","required":true}]},"exclude_prior_approvers":false,"gates":[{"to":"approved","need":[{"role":"approver","approvals":1}]}],"timers":[{"after":"30d","to":"expired"}]},{"name":"approved","title":"approved","outcome":"approved","exclude_prior_approvers":false},{"name":"expired","title":"expired","outcome":"expired","exclude_prior_approvers":false}]}}');
INSERT INTO tokens VALUES ('01a2ca36-0e4a-7e37-9932-e16096bca67d', '7931b688a4371f6cb905ce13990b50bca1b68515eca12ca38134f543f499a980', 'admin', '{"id":"01a2ca36-0e4a-7e37-9932-e16096bca67d","actor":"admin","label":"given to the server''s operator","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.962912Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca36-0e60-7644-ac75-5486408471cc', 'bee31db8a1fcb9e096d671bf94015b828ac9ffac9b9e904f25bb9c66eda7aa92', 'root', '{"id":"01a2ca36-0e60-7644-ac75-5486408471cc","actor":"root","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.984399Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca36-0e64-75d0-a9f5-64ebeb090f5e', 'f1cadbcfbe3b4da0a6edb07cd2929a8f75643b8e289b0a9f285e9f7139ec8241', 'ana', '{"id":"01a2ca36-0e64-75d0-a9f5-64ebeb090f5e","actor":"ana","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.988372Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca36-0e66-7244-adb3-3a7da0674379', '6662e45c9b74e47a618503c092ebd46599d319b8a82402ccdc908f5bf8091caa', 'dee', '{"id":"01a2ca36-0e66-7244-adb3-3a7da0674379","actor":"dee","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.990141Z","expiresAt":null}');
INSERT INTO tasks VALUES (1798688869994191, 1798688869994191, 'dee', '', '', '01a2ca36-0e67-75a0-8d8f-e6924739f4a2/approved/APPROVED', '01a2ca36-0e67-75a0-8d8f-e6924739f4a2', 1798688869998968, 'NO_GATES', '', 0, 0, 1798688869998968, 'a task', '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b1dee3.hpky9cfddk01a2ca36-0e67-75a0-8d8f-e6924739f4a2timed	approved
GATE3.hpky9cfddk	approved2026-12-31T03:47:49.998968review","approved"deeana"],"visits":{"timed/approved":1,"timed/review":1},"parts":3,"cursor":16,"hash":"e3d568d6cb4e99ddcef8d106307769aa3fc8146626ca24d68329f38b391a22b82026-12-31T03:47:49.9941912026-12-31T03:47:49.998968Z","closedAt":"2026-12-31T03:47:49.998968Z"}', 'A task', '', '{}', 0, 0, ' a task', '');
INSERT INTO tasks VALUES (1798688870002682, 1798688870002682, 'dee', '', '', '01a2ca36-0e67-75a0-8d8f-e6924739f4a2/review/', '01a2ca36-0e67-75a0-8d8f-e6924739f4a2', 1798688870002682, 'WAITING', '', 0, 1801280870002682, 0, 'a task', '01a2ca36-0e72-7aa8-86da-e7abe155f9b91dee1.hpky9cfg8q01a2ca36-0e67-75a0-8d8f-e6924739f4a2timed	review
CREATED1.hpky9cfg8q	reviewapproved0approver11,"have":0,"need":1,"met":false}]}],"blockers":[]},"uncounted":null,"nextTimerAt":"2027-01-30T03:47:50.002682Z2026-12-31T03:47:50.002682Z"},"path":["review"],"places":[ana"}dee"],"visits":{"timed/review":1},"parts":1,"cursor":18,"hash":"742b27afb64a01fe2a0a32c197e184d90da8c0ed9f882b0bbe27aca32a1fe20a2026-12-31T03:47:50.0026822026-12-31T03:47:50.002682Z"}', 'A task', '', '{}', 0, 1801280870002682, ' a task', '');
INSERT INTO entries VALUES (1798688869994191, 1, 'review', '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b1.hpky9cf9ov01a2ca36-0e67-75a0-8d8f-e6924739f4a2timed	review
CREATED1.hpky9cf9ov	reviewapproved1approver11,"have":1,"need":1,"met":true2026-12-31T03:47:49.994191Z","endedAt":"2026-12-31T03:47:49.998968Z"}');
INSERT INTO decisions VALUES (1798688869994191, 2, 1, 'timed', 'review', 'approver', 'ana', 1, '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b2.hpky9cfddk1.hpky9cf9ovtimed	reviewapprover01a2ca36-0e67-75a7-a66d-d82adc5072aeana2026-12-31T03:47:49.998968Z"}', '');
INSERT INTO participants VALUES ('author:dee', 1798688869994191);
INSERT INTO participants VALUES ('author:dee', 1798688870002682);
INSERT INTO participants VALUES ('decider:ana', 1798688869994191);
INSERT INTO places VALUES ('ana', 1798688870002682, 1798688870002682, 'approver', '');
INSERT INTO events VALUES (1, 0, 'TOKEN_CHANGED', '', '18bedf84690c015ed1e1d88f6dbfbe908f5dd67a84254492cb07701d18de77a9', '{"v":1,"cursor":"1","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.962912Z","actor":"admin","subject":"01a2ca36-0e4a-7e37-9932-e16096bca67d","detail":{"created":{"id":"01a2ca36-0e4a-7e37-9932-e16096bca67d","actor":"admin","label":"given to the server''s operator","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.962912Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (2, 0, 'SPACE_CHANGED', '', 'd63ec873136a187c7929cc88e4fd7e264c3b6171b9af5503783d90b5d88c233f', '{"v":1,"cursor":"2","type":"SPACE_CHANGED","at":"2026-12-31T03:47:49.962912Z","subject":"acme","detail":{"change":"created","operator":"admin","token":"01a2ca36-0e4a-7e37-9932-e16096bca67d"}}', '');
INSERT INTO events VALUES (3, 0, 'ACTOR_CHANGED', '', 'b42d453764e92bbd0b917b5f3174e9d33a59bc8d571f8c61a272322321ed4e5f', '{"v":1,"cursor":"3","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.982318Z","actor":"admin","subject":"root","detail":{"active":true,"admin":true,"auditor":false,"created":true,"kind":"HUMAN","name":"root"}}', '');
INSERT INTO events VALUES (4, 0, 'TOKEN_CHANGED', '', 'f8823b7fbe1f39a690cfc6a5b336ff968c392a0e4131c49c24594872cea995a0', '{"v":1,"cursor":"4","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.984399Z","actor":"admin","subject":"01a2ca36-0e60-7644-ac75-5486408471cc","detail":{"created":{"id":"01a2ca36-0e60-7644-ac75-5486408471cc","actor":"root","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.984399Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (5, 0, 'ACTOR_CHANGED', '', '6d06c439b234775eb4f9a448dfe34880caa3d33b5c73ca1d1eae9d5761447769', '{"v":1,"cursor":"5","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.987274Z","actor":"admin","subject":"ana","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"Ana at Acme"}}', '');
INSERT INTO events VALUES (6, 0, 'TOKEN_CHANGED', '', '93a78920cf6434df466976c5e87518d4b4490427dfc92c94455feeaee584bc1e', '{"v":1,"cursor":"6","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.988372Z","actor":"admin","subject":"01a2ca36-0e64-75d0-a9f5-64ebeb090f5e","detail":{"created":{"id":"01a2ca36-0e64-75d0-a9f5-64ebeb090f5e","actor":"ana","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.988372Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (7, 0, 'ACTOR_CHANGED', '', 'a049cff3587018b9a3ae99e326ab4eb20b131672fb9c8209a55ba62c02f0986c', '{"v":1,"cursor":"7","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.98935Z","actor":"admin","subject":"dee","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"dee"}}', '');
INSERT INTO events VALUES (8, 0, 'TOKEN_CHANGED', '', 'af180f8df2ef67b5ecc0b7fbcbe975ed89e477f3325ef88d89433defbadfe6f8', '{"v":1,"cursor":"8","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.990141Z","actor":"admin","subject":"01a2ca36-0e66-7244-adb3-3a7da0674379","detail":{"created":{"id":"01a2ca36-0e66-7244-adb3-3a7da0674379","actor":"dee","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.990141Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (9, 0, 'WORKFLOW_APPLIED', 'timed', 'c358a4b8d4c8036f576d01dfc0a2ba7db04781f030d581213b26e7eeb502cd71', '{"v":1,"cursor":"9","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:47:49.99136Z","actor":"admin","workflow":"timed","version":1,"subject":"timed","detail":{"source":"name: timed\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates: [{to: approved, need: [{role: approver, approvals: 1}]}]\n    timers: [{after: 30d, to: expired}]\n  - {name: approved, outcome: approved}\n  - {name: expired, outcome: expired}\n"}}', '');
INSERT INTO events VALUES (10, 1798688869994191, 'TASK_CREATED', 'timed', '2142959e28989d462073a2cf1e79d7a11776360e1543c79fcf5e74ba82fc0bc9', '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b10CREATED","at":"2026-12-31T03:47:49.994191deetimed11.hpky9cf9ovreview","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (11, 1798688869994191, 'QUORUM_CHANGED', 'timed', '218b9472b9763f391de6d848684b006db6682d0e2032b70e76cb3f45a955b042', '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b112026-12-31T03:47:49.994191deetimed	1.hpky9cf9ovreviewapproved0approver1101', '');
INSERT INTO events VALUES (12, 1798688869994191, 'DECISION_RECORDED', 'timed', '580cd0733218dadd33a80775075592d88e30275c6ed078173a52aa3702e44b32', '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b122026-12-31T03:47:49.998968anatimed
2.hpky9cfddk"1.hpky9cf9ovtimedreview1approver01a2ca36-0e67-75a7-a66d-d82adc5072aeana2026-12-31T03:47:49.998968Z"}}', '');
INSERT INTO events VALUES (13, 1798688869994191, 'QUORUM_CHANGED', 'timed', '09ddaca69f8fe1f302d41af4c2a4e55c60bfb8a08cf6a2180fd709fca9371fe7', '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b132026-12-31T03:47:49.998968anatimed	1.hpky9cf9ovreviewapproved1approver1111', '');
INSERT INTO events VALUES (14, 1798688869994191, 'TASK_MOVED', 'timed', '9ab8f2d93dd5cfd3b4478ace8d2199730bce293293b50e206da05c6f77cd2786', '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b14MOVED","at":"2026-12-31T03:47:49.998968anatimed13.hpky9cfddk","fromStep":"reviewapproved","cause":"GATE1}', '');
INSERT INTO events VALUES (15, 1798688869994191, 'QUORUM_CHANGED', 'timed', 'bd9ea1dbde4bb9736cd6b51a1fe1d1013e649e2fdc4af94cea356d8696c0ce36', '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b152026-12-31T03:47:49.998968anatimed	3.hpky9cfddkapproved', '');
INSERT INTO events VALUES (16, 1798688869994191, 'TASK_CLOSED', 'timed', 'e3d568d6cb4e99ddcef8d106307769aa3fc8146626ca24d68329f38b391a22b8', '01a2ca36-0e6a-72fc-b5f9-5bc526f1200b16CLOSED","at":"2026-12-31T03:47:49.998968anatimed13.hpky9cfddkapproved1,"outcome":"APPROVED"}', '');
INSERT INTO events VALUES (17, 1798688870002682, 'TASK_CREATED', 'timed', '1afbc20e8ab91ae72e00f7ea34cc30b27a8133c49745077f4dba8cc393c237ee', '01a2ca36-0e72-7aa8-86da-e7abe155f9b917CREATED","at":"2026-12-31T03:47:50.002682deetimed11.hpky9cfg8qreview","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (18, 1798688870002682, 'QUORUM_CHANGED', 'timed', '742b27afb64a01fe2a0a32c197e184d90da8c0ed9f882b0bbe27aca32a1fe20a', '01a2ca36-0e72-7aa8-86da-e7abe155f9b9182026-12-31T03:47:50.002682deetimed	1.hpky9cfg8qreviewapproved0approver1101', '');
INSERT INTO recounts VALUES ('holder', 'group:everyone', 3);
INSERT INTO recounts VALUES ('holder', 'root', 1);
INSERT INTO recounts VALUES ('holder', 'ana', 2);
INSERT INTO recounts VALUES ('holder', 'dee', 3);
INSERT INTO signing_keys VALUES (0, 'df524a97e5a58b49', '7eiEg+4lVMBk9GPWxXg+d7sey1UtYU4sa9aD0+uGOUk=', 'bDGBQzg9JXFN3VUuKhEMZIRM3OrWNJtQ3mbE5h08CjXt6ISD7iVUwGT0Y9bFeD53ux7LVS1hTixr1oPT64Y5SQ==', 1798688870001461, 0, 0);
INSERT INTO terms VALUES (0, 1798688869994191, 'a');
INSERT INTO terms VALUES (0, 1798688870002682, 'a');
INSERT INTO terms VALUES (0, 1798688869994191, 'task');
INSERT INTO terms VALUES (0, 1798688870002682, 'task');
INSERT INTO quorate_alarm VALUES (1, 1798775269967690, 2);
COMMIT;
