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
INSERT INTO quorate_migrations VALUES (1, 0, 1, '2026-12-31 03:25:36');
INSERT INTO quorate_migrations VALUES (2, 1, 1, '2026-12-31 03:25:36');
INSERT INTO quorate_migrations VALUES (3, 2, 1, '2026-12-31 03:25:36');
INSERT INTO quorate_migrations VALUES (4, 3, 1, '2026-12-31 03:25:36');
INSERT INTO quorate_migrations VALUES (5, 4, 1, '2026-12-31 03:25:36');
INSERT INTO head VALUES (1, 18, '8b34d23e68dd17586dcbfe9d5f4508bd6c4440490527a2dff6524a399fee78cc', 4, 13, 1798687536726798);
INSERT INTO directory VALUES ('actor', 'root', 1, '{"id":"root","name":"root","kind":"HUMAN","admin":true,"active":true}');
INSERT INTO directory VALUES ('actor', 'ana', 2, '{"id":"ana","name":"Ana at Acme","kind":"HUMAN","active":true}');
INSERT INTO directory VALUES ('actor', 'dee', 3, '{"id":"dee","name":"dee","kind":"HUMAN","active":true}');
INSERT INTO directory VALUES ('workflow', '01a2ca21-b645-7b86-ae49-0e3a786b47a5', 4, '{"id":"01a2ca21-b645-7b86-ae49-0e3a786b47a5","version":1,"source":"name: timed\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates: [{to: approved, need: [{role: approver, approvals: 1}]}]\n    timers: [{after: 30d, to: expired}]\n  - {name: approved, outcome: approved}\n  - {name: expired, outcome: expired}\n","seats":[{"id":"01a2ca21-b645-7b8e-997e-27919519e58b","workflow":"timed","step":"review","role":"approver","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:25:36.709734Z"}],"createdAt":"2026-12-31T03:25:36.709734Z","canonical":{"name":"timed","title":"timed","description":"","roles":[],"requesters":["group:everyone"],"managers":[],"workers":[],"proxies":[],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"steps":[{"name":"review","title":"review","seats":{"approver":[{"holder":"ana","required":true}]},"exclude_prior_approvers":false,"gates":[{"to":"approved","need":[{"role":"approver","approvals":1}]}],"timers":[{"after":"30d","to":"expired"}]},{"name":"approved","title":"approved","outcome":"approved","exclude_prior_approvers":false},{"name":"expired","title":"expired","outcome":"expired","exclude_prior_approvers":false}]}}');
INSERT INTO tokens VALUES ('01a2ca21-b626-7c5c-9bb6-72ff21072011', '1b86a4dfd34d7aa20acdf906e67e02a7c871cbad407fda1e55c4346894f931dc', 'admin', '{"id":"01a2ca21-b626-7c5c-9bb6-72ff21072011","actor":"admin","label":"given to the server''s operator","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.678793Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca21-b636-7134-b6d1-79b3f37017f3', '3c4a4041bff24697467afa8aca1b1dde3c80844107725e4c7eb230a68d4c72e3', 'root', '{"id":"01a2ca21-b636-7134-b6d1-79b3f37017f3","actor":"root","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.694067Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca21-b639-7667-a952-9ad3c27bbd55', '3a300baf0d772fbf08534123fb31147c8eeff5bf34e5bd974b1e4dc2346d7c29', 'ana', '{"id":"01a2ca21-b639-7667-a952-9ad3c27bbd55","actor":"ana","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.697408Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca21-b63f-7d05-9e3f-863f37017206', 'f19d64acc470776b62a16a13fc3f0e92d8c5c92ac7c94e6895b0c205333ed7b1', 'dee', '{"id":"01a2ca21-b63f-7d05-9e3f-863f37017206","actor":"dee","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.703838Z","expiresAt":null}');
INSERT INTO tasks VALUES (1798687536713959, 1798687536713959, 'dee', '', '', '01a2ca21-b645-7b86-ae49-0e3a786b47a5/approved/APPROVED', '01a2ca21-b645-7b86-ae49-0e3a786b47a5', 1798687536717486, 'NO_GATES', '', 0, 0, 1798687536717486, 'a task', '01a2ca21-b649-7efc-8e8f-228cf5e9b78e1dee3.hpkxnamisu01a2ca21-b645-7b86-ae49-0e3a786b47a5timed	approved
GATE3.hpkxnamisu	approved2026-12-31T03:25:36.717486review","approved"deeana"],"visits":{"timed/approved":1,"timed/review":1},"parts":3,"cursor":16,"hash":"5c5a5216bf1104def457976084d9488fb414c1778414af17a253bef242294a0d2026-12-31T03:25:36.7139592026-12-31T03:25:36.717486Z","closedAt":"2026-12-31T03:25:36.717486Z"}', 'A task', '', '{}', 0, 0, ' a task', '');
INSERT INTO tasks VALUES (1798687536726798, 1798687536726798, 'dee', '', '', '01a2ca21-b645-7b86-ae49-0e3a786b47a5/review/', '01a2ca21-b645-7b86-ae49-0e3a786b47a5', 1798687536726798, 'WAITING', '', 0, 1801279536726798, 0, 'a task', '01a2ca21-b656-7c78-a59e-5c0f896792391dee1.hpkxnampzi01a2ca21-b645-7b86-ae49-0e3a786b47a5timed	review
CREATED1.hpkxnampzi	reviewapproved0approver11,"have":0,"need":1,"met":false}]}],"blockers":[]},"uncounted":null,"nextTimerAt":"2027-01-30T03:25:36.726798Z2026-12-31T03:25:36.726798Z"},"path":["review"],"places":[ana"}dee"],"visits":{"timed/review":1},"parts":1,"cursor":18,"hash":"17f1bd303d353a2ebf71f9f1cd2da7d4683d89275d4e6bc26a3602722a081b0e2026-12-31T03:25:36.7267982026-12-31T03:25:36.726798Z"}', 'A task', '', '{}', 0, 1801279536726798, ' a task', '');
INSERT INTO entries VALUES (1798687536713959, 1, 'review', '01a2ca21-b649-7efc-8e8f-228cf5e9b78e1.hpkxnamg2v01a2ca21-b645-7b86-ae49-0e3a786b47a5timed	review
CREATED1.hpkxnamg2v	reviewapproved1approver11,"have":1,"need":1,"met":true2026-12-31T03:25:36.713959Z","endedAt":"2026-12-31T03:25:36.717486Z"}');
INSERT INTO decisions VALUES (1798687536713959, 2, 1, 'timed', 'review', 'approver', 'ana', 1, '01a2ca21-b649-7efc-8e8f-228cf5e9b78e2.hpkxnamisu1.hpkxnamg2vtimed	reviewapprover01a2ca21-b645-7b8e-997e-27919519e58bana2026-12-31T03:25:36.717486Z"}', '');
INSERT INTO participants VALUES ('author:dee', 1798687536713959);
INSERT INTO participants VALUES ('author:dee', 1798687536726798);
INSERT INTO participants VALUES ('decider:ana', 1798687536713959);
INSERT INTO places VALUES ('ana', 1798687536726798, 1798687536726798, 'approver', '');
INSERT INTO events VALUES (1, 0, 'TOKEN_CHANGED', '', '3771faa16ddfacfea58661ef040674af42daf8ae9e2f4705a2c4d0885c7e93b2', '{"v":1,"cursor":"1","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.678793Z","actor":"admin","subject":"01a2ca21-b626-7c5c-9bb6-72ff21072011","detail":{"created":{"id":"01a2ca21-b626-7c5c-9bb6-72ff21072011","actor":"admin","label":"given to the server''s operator","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.678793Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (2, 0, 'SPACE_CHANGED', '', 'a88c6416e5dd67969ecec82fb5bcc11b04a53cf2cff7c8902f208fe7a34a158b', '{"v":1,"cursor":"2","type":"SPACE_CHANGED","at":"2026-12-31T03:25:36.678793Z","subject":"acme","detail":{"change":"created","operator":"admin","token":"01a2ca21-b626-7c5c-9bb6-72ff21072011"}}', '');
INSERT INTO events VALUES (3, 0, 'ACTOR_CHANGED', '', 'bc457ca86146906c1d45ccd0721ddc74b61bf81453c745bb920dd754a81b5edc', '{"v":1,"cursor":"3","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.692303Z","actor":"admin","subject":"root","detail":{"active":true,"admin":true,"auditor":false,"created":true,"kind":"HUMAN","name":"root"}}', '');
INSERT INTO events VALUES (4, 0, 'TOKEN_CHANGED', '', '4411e3bb8fd6f25b11affb7a0e8443949464bfc486606a268f10ef2337987600', '{"v":1,"cursor":"4","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.694067Z","actor":"admin","subject":"01a2ca21-b636-7134-b6d1-79b3f37017f3","detail":{"created":{"id":"01a2ca21-b636-7134-b6d1-79b3f37017f3","actor":"root","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.694067Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (5, 0, 'ACTOR_CHANGED', '', '54fd283d249b283a6b915624ba2bfb378bd42432a40eb4aa9078956261463bf4', '{"v":1,"cursor":"5","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.694945Z","actor":"admin","subject":"ana","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"Ana at Acme"}}', '');
INSERT INTO events VALUES (6, 0, 'TOKEN_CHANGED', '', '7f7814eb9b748bc16d4bf14be0243517aaad47e6864f3f17f73154ca0bcff655', '{"v":1,"cursor":"6","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.697408Z","actor":"admin","subject":"01a2ca21-b639-7667-a952-9ad3c27bbd55","detail":{"created":{"id":"01a2ca21-b639-7667-a952-9ad3c27bbd55","actor":"ana","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.697408Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (7, 0, 'ACTOR_CHANGED', '', 'c82b53bcf1ddf70d37731aff14ffbb2c648508f19e66cd0860335b1df3e13cd6', '{"v":1,"cursor":"7","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.700708Z","actor":"admin","subject":"dee","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"dee"}}', '');
INSERT INTO events VALUES (8, 0, 'TOKEN_CHANGED', '', 'd19b6b819bb6e22a4915d682813cb58755142f3b1aafcb5f8f9fd1321c3428f2', '{"v":1,"cursor":"8","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.703838Z","actor":"admin","subject":"01a2ca21-b63f-7d05-9e3f-863f37017206","detail":{"created":{"id":"01a2ca21-b63f-7d05-9e3f-863f37017206","actor":"dee","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.703838Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (9, 0, 'WORKFLOW_APPLIED', 'timed', '8b34d23e68dd17586dcbfe9d5f4508bd6c4440490527a2dff6524a399fee78cc', '{"v":1,"cursor":"9","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:25:36.709734Z","actor":"admin","workflow":"timed","version":1,"subject":"timed","detail":{"source":"name: timed\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates: [{to: approved, need: [{role: approver, approvals: 1}]}]\n    timers: [{after: 30d, to: expired}]\n  - {name: approved, outcome: approved}\n  - {name: expired, outcome: expired}\n"}}', '');
INSERT INTO events VALUES (10, 1798687536713959, 'TASK_CREATED', 'timed', '629ca7ea3874a573c095edf5843322550354cbfacd9353b5c258e02cb063b6e2', '01a2ca21-b649-7efc-8e8f-228cf5e9b78e10CREATED","at":"2026-12-31T03:25:36.713959deetimed11.hpkxnamg2vreview","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (11, 1798687536713959, 'QUORUM_CHANGED', 'timed', '245c35a720f9066d4a1a85eac3f02edf9c91e47352e38048318cea05ffa77050', '01a2ca21-b649-7efc-8e8f-228cf5e9b78e112026-12-31T03:25:36.713959deetimed	1.hpkxnamg2vreviewapproved0approver1101', '');
INSERT INTO events VALUES (12, 1798687536713959, 'DECISION_RECORDED', 'timed', 'e3d5757e819caaa074ecb7cb593746e0a381a6fa674038253f970aee2369eaaf', '01a2ca21-b649-7efc-8e8f-228cf5e9b78e122026-12-31T03:25:36.717486anatimed
2.hpkxnamisu"1.hpkxnamg2vtimedreview1approver01a2ca21-b645-7b8e-997e-27919519e58bana2026-12-31T03:25:36.717486Z"}}', '');
INSERT INTO events VALUES (13, 1798687536713959, 'QUORUM_CHANGED', 'timed', '26ef73441c05745ceb3d873422b5203fe928a6a6ed7c3611f534c811804f6e68', '01a2ca21-b649-7efc-8e8f-228cf5e9b78e132026-12-31T03:25:36.717486anatimed	1.hpkxnamg2vreviewapproved1approver1111', '');
INSERT INTO events VALUES (14, 1798687536713959, 'TASK_MOVED', 'timed', '51ea40235b4589d91164030b34500d342ed4c0ac8f6453dc315f4e7b4952c9f1', '01a2ca21-b649-7efc-8e8f-228cf5e9b78e14MOVED","at":"2026-12-31T03:25:36.717486anatimed13.hpkxnamisu","fromStep":"reviewapproved","cause":"GATE1}', '');
INSERT INTO events VALUES (15, 1798687536713959, 'QUORUM_CHANGED', 'timed', 'eb410b57cecf72bc34feb8b41ab8dd2bcf3b20830c2516ddcfc0f0f83eefc8ee', '01a2ca21-b649-7efc-8e8f-228cf5e9b78e152026-12-31T03:25:36.717486anatimed	3.hpkxnamisuapproved', '');
INSERT INTO events VALUES (16, 1798687536713959, 'TASK_CLOSED', 'timed', '5c5a5216bf1104def457976084d9488fb414c1778414af17a253bef242294a0d', '01a2ca21-b649-7efc-8e8f-228cf5e9b78e16CLOSED","at":"2026-12-31T03:25:36.717486anatimed13.hpkxnamisuapproved1,"outcome":"APPROVED"}', '');
INSERT INTO events VALUES (17, 1798687536726798, 'TASK_CREATED', 'timed', '0dc1e02ac3274b76b9941b858b2cb882445df15109b7737087c37a49f52e5df8', '01a2ca21-b656-7c78-a59e-5c0f8967923917CREATED","at":"2026-12-31T03:25:36.726798deetimed11.hpkxnampzireview","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (18, 1798687536726798, 'QUORUM_CHANGED', 'timed', '17f1bd303d353a2ebf71f9f1cd2da7d4683d89275d4e6bc26a3602722a081b0e', '01a2ca21-b656-7c78-a59e-5c0f89679239182026-12-31T03:25:36.726798deetimed	1.hpkxnampzireviewapproved0approver1101', '');
INSERT INTO recounts VALUES ('holder', 'group:everyone', 3);
INSERT INTO recounts VALUES ('holder', 'root', 1);
INSERT INTO recounts VALUES ('holder', 'ana', 2);
INSERT INTO recounts VALUES ('holder', 'dee', 3);
INSERT INTO signing_keys VALUES (0, '6c302adfd6549eb9', 'fNdEIhWTPVaE82BvkH5tOLJKt/VgZr3Wd09vsLmG0os=', 'PpZ5RzeWVncI0I0PokBXMcKD2fnh5VjO399pvn8kCBd810QiFZM9VoTzYG+Qfm04skq39WBmvdZ3T2+wuYbSiw==', 1798687536724878, 0, 0);
INSERT INTO terms VALUES (0, 1798687536713959, 'a');
INSERT INTO terms VALUES (0, 1798687536726798, 'a');
INSERT INTO terms VALUES (0, 1798687536713959, 'task');
INSERT INTO terms VALUES (0, 1798687536726798, 'task');
INSERT INTO quorate_alarm VALUES (1, 1798773936680160, 2);
COMMIT;
