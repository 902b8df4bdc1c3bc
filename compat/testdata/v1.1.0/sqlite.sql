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
INSERT INTO quorate_migrations VALUES (1, 0, 1, '2026-12-31 03:47:49');
INSERT INTO quorate_migrations VALUES (2, 1, 1, '2026-12-31 03:47:49');
INSERT INTO quorate_migrations VALUES (3, 2, 1, '2026-12-31 03:47:49');
INSERT INTO quorate_migrations VALUES (4, 3, 1, '2026-12-31 03:47:49');
INSERT INTO quorate_migrations VALUES (5, 4, 1, '2026-12-31 03:47:49');
INSERT INTO head VALUES (1, 129, '01e0de436ca4b63695a81a2f8677d26a121e735bd1436b76944026bbdb0dae58', 22, 82, 1798688869882133);
INSERT INTO directory VALUES ('actor', 'root', 1, '{"id":"root","name":"root","kind":"HUMAN","email":"root@example.com","admin":true,"active":true}');
INSERT INTO directory VALUES ('actor', 'ana', 2, '{"id":"ana","name":"Ana Conceição","kind":"HUMAN","email":"ana@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'bob', 3, '{"id":"bob","name":"bob","kind":"HUMAN","email":"bob@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'cy', 4, '{"id":"cy","name":"cy","kind":"HUMAN","email":"cy@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'dee', 5, '{"id":"dee","name":"dee","kind":"HUMAN","email":"dee@example.com","attributes":{"manager":"ana"},"active":true}');
INSERT INTO directory VALUES ('actor', 'eve', 6, '{"id":"eve","name":"eve","kind":"HUMAN","email":"eve@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'deploy-bot', 7, '{"id":"deploy-bot","name":"deploy-bot","kind":"SERVICE","email":"deploy-bot@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'revoked', 8, '{"id":"revoked","name":"revoked","kind":"HUMAN","email":"revoked@example.com","active":true}');
INSERT INTO directory VALUES ('revoked', '01a2ca36-0cc6-7985-8794-8f10d7004557', 9, '{"at":"2026-12-31T03:47:49.576403Z"}');
INSERT INTO directory VALUES ('group', 'ops', 10, '{"name":"ops","members":["ana","bob"]}');
INSERT INTO directory VALUES ('group', 'security', 11, '{"name":"security","members":["cy"]}');
INSERT INTO directory VALUES ('workflow', '01a2ca36-0ccf-70d3-a97d-bff1bbfb7511', 12, '{"id":"01a2ca36-0ccf-70d3-a97d-bff1bbfb7511","version":1,"source":"name: release\ntitle: Production release\ndescription: Two of ops and one of security approve; a request for changes, or any objection from security, sends it back. Then the deploy job runs once.\nroles: [security]\nmanagers: [group:leads]\nworkers: [deploy-bot]\nproxies: [ci]\nsteps:\n  - name: draft\n    on_submit: review\n  - name: review\n    seats:\n      approver: [group:ops]\n      security: [group:security]\n    gates:\n      - to: draft\n        need: [{role: security, rejections: 1}]\n      - to: draft\n        need: [{role: approver, change_requests: 1}]\n      - to: rejected\n        need: [{role: approver, rejections: majority}]\n      - to: deploy\n        need:\n          - {role: approver, approvals: 2}\n          - {role: security, approvals: 1}\n  - name: deploy\n    on_enter:\n      - job: {name: deploy, lease: 10m}\n    gates:\n      - to: shipped\n  - name: shipped\n    outcome: approved\n  - name: rejected\n    outcome: rejected\n","seats":[{"id":"01a2ca36-0ccf-70dd-8dd9-07bae752632c","workflow":"release","step":"review","role":"approver","holder":"group:ops","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:47:49.583038Z"},{"id":"01a2ca36-0ccf-70de-959e-475634d0e455","workflow":"release","step":"review","role":"security","holder":"group:security","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:47:49.583038Z"}],"createdAt":"2026-12-31T03:47:49.583038Z","canonical":{"name":"release","title":"Production release","description":"Two of ops and one of security approve; a request for changes, or any objection from security, sends it back. Then the deploy job runs once.","roles":["security"],"requesters":["group:everyone"],"managers":["group:leads"],"workers":["deploy-bot"],"proxies":["ci"],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"steps":[{"name":"draft","title":"draft","exclude_prior_approvers":false,"on_submit":"review"},{"name":"review","title":"review","seats":{"approver":[{"holder":"group:ops","required":true}],"security":[{"holder":"group:security","required":true}]},"exclude_prior_approvers":false,"gates":[{"to":"draft","need":[{"role":"security","rejections":1}]},{"to":"draft","need":[{"role":"approver","change_requests":1}]},{"to":"rejected","need":[{"role":"approver","rejections":"majority"}]},{"to":"deploy","need":[{"role":"approver","approvals":2},{"role":"security","approvals":1}]}]},{"name":"deploy","title":"deploy","exclude_prior_approvers":false,"on_enter":[{"job":{"name":"deploy","lease":"10m","attempts":1}}],"gates":[{"to":"shipped"}]},{"name":"shipped","title":"shipped","outcome":"approved","exclude_prior_approvers":false},{"name":"rejected","title":"rejected","outcome":"rejected","exclude_prior_approvers":false}]}}');
INSERT INTO directory VALUES ('workflow', '01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a', 13, '{"id":"01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a","version":1,"source":"name: expense\ntitle: Expense claim\ndescription: Small claims pass. The claimant''s manager approves the rest, and finance too above 1,000.\nroles: [manager, finance]\nfields:\n  amount: {type: number, required: true}\n  currency: {type: string, one_of: [EUR], default: EUR}\nsteps:\n  - name: draft\n    on_submit: triage\n  - name: triage\n    gates:\n      - to: approved\n        if: data.amount > 0 && data.amount <= 50\n      - to: manager\n  - name: manager\n    on_enter:\n      - assign: {role: manager, holder: author.attributes.manager}\n    gates:\n      - to: draft\n        need: [{role: manager, change_requests: 1}]\n      - to: rejected\n        need: [{role: manager, rejections: 1}]\n      - to: finance\n        if: data.amount > 1000\n        need: [{role: manager, approvals: 1}]\n      - to: approved\n        need: [{role: manager, approvals: 1}]\n  - name: finance\n    exclude_prior_approvers: true\n    seats:\n      finance: [group:finance]\n    gates:\n      - to: draft\n        need: [{role: finance, change_requests: 1}]\n      - to: rejected\n        need: [{role: finance, rejections: 1}]\n      - to: approved\n        need: [{role: finance, approvals: 1}]\n  - name: approved\n    outcome: approved\n  - name: rejected\n    outcome: rejected\n","seats":[{"id":"01a2ca36-0cd4-78b8-8a73-4daef7ddeaeb","workflow":"expense","step":"finance","role":"finance","holder":"group:finance","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:47:49.58854Z"}],"createdAt":"2026-12-31T03:47:49.58854Z","canonical":{"name":"expense","title":"Expense claim","description":"Small claims pass. The claimant''s manager approves the rest, and finance too above 1,000.","roles":["finance","manager"],"requesters":["group:everyone"],"managers":[],"workers":[],"proxies":[],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"fields":{"amount":{"type":"number","required":true},"currency":{"type":"string","required":false,"one_of":["EUR"],"default":"EUR"}},"steps":[{"name":"draft","title":"draft","exclude_prior_approvers":false,"on_submit":"triage"},{"name":"triage","title":"triage","exclude_prior_approvers":false,"gates":[{"to":"approved","if":"data.amount > 0 && data.amount <= 50"},{"to":"manager"}]},{"name":"manager","title":"manager","exclude_prior_approvers":false,"on_enter":[{"assign":{"role":"manager","holder":"author.attributes.manager"}}],"gates":[{"to":"draft","need":[{"role":"manager","change_requests":1}]},{"to":"rejected","need":[{"role":"manager","rejections":1}]},{"to":"finance","if":"data.amount > 1000","need":[{"role":"manager","approvals":1}]},{"to":"approved","need":[{"role":"manager","approvals":1}]}]},{"name":"finance","title":"finance","seats":{"finance":[{"holder":"group:finance","required":true}]},"exclude_prior_approvers":true,"gates":[{"to":"draft","need":[{"role":"finance","change_requests":1}]},{"to":"rejected","need":[{"role":"finance","rejections":1}]},{"to":"approved","need":[{"role":"finance","approvals":1}]}]},{"name":"approved","title":"approved","outcome":"approved","exclude_prior_approvers":false},{"name":"rejected","title":"rejected","outcome":"rejected","exclude_prior_approvers":false}]},"fieldOrder":["amount","currency"]}');
INSERT INTO directory VALUES ('workflow', '01a2ca36-0cd8-7452-83d8-09a1006e950e', 18, '{"id":"01a2ca36-0cd8-7452-83d8-09a1006e950e","version":1,"source":"name: timed\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates: [{to: approved, need: [{role: approver, approvals: 1}]}]\n    timers: [{after: 30d, to: expired}]\n  - {name: approved, outcome: approved}\n  - {name: expired, outcome: expired}\n","seats":[{"id":"01a2ca36-0cd8-7459-83d9-f74faf92d965","workflow":"timed","step":"review","role":"approver","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:47:49.592261Z"}],"createdAt":"2026-12-31T03:47:49.592261Z","archived":true,"canonical":{"name":"timed","title":"timed","description":"","roles":[],"requesters":["group:everyone"],"managers":[],"workers":[],"proxies":[],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"steps":[{"name":"review","title":"review","seats":{"approver":[{"holder":"ana","required":true}]},"exclude_prior_approvers":false,"gates":[{"to":"approved","need":[{"role":"approver","approvals":1}]}],"timers":[{"after":"30d","to":"expired"}]},{"name":"approved","title":"approved","outcome":"approved","exclude_prior_approvers":false},{"name":"expired","title":"expired","outcome":"expired","exclude_prior_approvers":false}]}}');
INSERT INTO directory VALUES ('delegation', '01a2ca36-0cdd-7634-b5db-ac4c77b82320', 15, '{"id":"01a2ca36-0cdd-7634-b5db-ac4c77b82320","holder":"cy","delegate":"eve","from":"2026-12-31T03:47:49.597388Z","until":"2027-01-07T03:47:49.594019Z"}');
INSERT INTO directory VALUES ('calendar', 'office', 16, '{"name":"office","version":1,"zone":"Europe/Lisbon","hours":[],"closures":[{"from":"2020-12-24","until":"2020-12-27","reason":"Natal"}]}');
INSERT INTO directory VALUES ('workflow', '01a2ca36-0ddb-70d6-9e70-9f6297daaa2e', 17, '{"id":"01a2ca36-0ddb-70d6-9e70-9f6297daaa2e","version":1,"source":"name: quoted\ndecide_in: [slack]\nfields:\n  quote: {type: file, required: true}\n  total: {type: number, required: true, decimals: 2}\nsteps:\n  - name: review\n    seats: {approver: [ana, bob]}\n    amend: [total]\n    answers: {cost_centre: {type: string}}\n    gates: [{to: ordered, during: office, need: [{role: approver, approvals: 1, per: seat, in_order: true}]}]\n    timers: [{after: 8h, calendar: office, remind: true}]\n  - {name: ordered, outcome: approved}\n","seats":[{"id":"01a2ca36-0ddb-70e9-b274-b050ead26f25","workflow":"quoted","step":"review","role":"approver","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:47:49.851033Z"},{"id":"01a2ca36-0ddb-70ec-9939-183427bc2f65","workflow":"quoted","step":"review","role":"approver","holder":"bob","required":true,"everyStep":false,"position":1,"provenance":"MANUAL","createdAt":"2026-12-31T03:47:49.851033Z"}],"createdAt":"2026-12-31T03:47:49.851033Z","canonical":{"name":"quoted","title":"quoted","description":"","roles":[],"requesters":["group:everyone"],"managers":[],"workers":[],"proxies":[],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"fields":{"quote":{"type":"file","required":true},"total":{"type":"number","required":true,"decimals":2}},"decide_in":["slack"],"steps":[{"name":"review","title":"review","seats":{"approver":[{"holder":"ana","required":true},{"holder":"bob","required":true}]},"exclude_prior_approvers":false,"gates":[{"to":"ordered","during":"office","need":[{"role":"approver","approvals":1,"per":"seat","in_order":true}]}],"timers":[{"after":"8h","calendar":"office","remind":true}],"answers":{"cost_centre":{"type":"string","required":false}},"amend":{"fields":["total"]}},{"name":"ordered","title":"ordered","outcome":"approved","exclude_prior_approvers":false}]},"fieldOrder":["quote","total"]}');
INSERT INTO directory VALUES ('space', 'acme_877e2a8d71a0', 20, '{"id":"acme_877e2a8d71a0","name":"acme","state":"READY","createdAt":"2026-12-31T03:47:49.903236Z"}');
INSERT INTO directory VALUES ('actor', 'sso-9724bb9dc7cf', 21, '{"id":"sso-9724bb9dc7cf","name":"Fay","kind":"HUMAN","active":true,"identity":{"issuer":"https://id.example.com","subject":"17"}}');
INSERT INTO directory VALUES ('group', 'staff', 21, '{"name":"staff","members":["sso-9724bb9dc7cf"]}');
INSERT INTO directory VALUES ('group', 'finance', 22, '{"name":"finance","members":["bob"]}');
INSERT INTO tokens VALUES ('01a2ca36-0cb9-7c64-b659-c366ed74b2db', 'dd4ebb1049e40e01785ad575a75b63300c42c8148dfbb74c9378bcaf9867d47b', 'root', '{"id":"01a2ca36-0cb9-7c64-b659-c366ed74b2db","actor":"root","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.561802Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca36-0cbb-74bd-b377-9ff8306d7200', '9b581b6e4f6473266bab132903f8262edab7b9537394bfea0b6fd903f2c649d6', 'ana', '{"id":"01a2ca36-0cbb-74bd-b377-9ff8306d7200","actor":"ana","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.563303Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca36-0cbd-748a-bfab-f199f8f63955', '2060de76a1d26a0b7d3d4f52cd7130a4ba7e153805b47de7c47f9d4abe2c45d2', 'bob', '{"id":"01a2ca36-0cbd-748a-bfab-f199f8f63955","actor":"bob","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.565285Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca36-0cbf-7d32-887f-3e71de35d9a9', 'a4423da8c3df6c9e3843a221a5934a1f4435cc434001bee88a093c941e4ad6ef', 'cy', '{"id":"01a2ca36-0cbf-7d32-887f-3e71de35d9a9","actor":"cy","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.567845Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca36-0cc1-7dcc-bab6-43637a3dd0d6', '585659c05d460f2e6fba772858e27106a0e8f456089592a628627c964a737aa9', 'dee', '{"id":"01a2ca36-0cc1-7dcc-bab6-43637a3dd0d6","actor":"dee","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.569897Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca36-0cc3-786e-b31a-8e88fa86261e', '165e343678cd42ad08e07bcf855c6ef5339a8d67768d2ae94b598d5c1c94bf07', 'eve', '{"id":"01a2ca36-0cc3-786e-b31a-8e88fa86261e","actor":"eve","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.571544Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca36-0cc5-75e9-a8a3-8c6260fafcf2', '71c901fdb6afcca8bb39ba33c3117ed03a460a0f739ff2e12978d7cb5265c819', 'deploy-bot', '{"id":"01a2ca36-0cc5-75e9-a8a3-8c6260fafcf2","actor":"deploy-bot","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.573378Z","expiresAt":null}');
INSERT INTO tasks VALUES (1798688869605974, 1798688869605974, 'dee', 'claim', '84.50', '01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a/approved/APPROVED', '01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a', 1798688869618357, 'NO_GATES', '', 0, 0, 1798688869618357, 'café in 東京', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf{"id":"","ref":"claim","revision":1dee","idempotencyKey":"84.50","fingerprint":"4a8d474bcda6ed0dc176bf7a303307ce1d0c34e1060b6145d5da27e7925556446.hpky9c77p101a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	approved
GATE6.hpky9c77p1	approved2026-12-31T03:47:49.618357draft","triage","manager","approved"],"seats":[4.hpky9c728fexpense	manager","role":"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO2026-12-31T03:47:49.611279Z"}deeana"],"approvers":{"manager":["ana"]},"visits":{"expense/approved":1,"expense/draft":1,"expense/manager":1,"expense/triage":1},"parts":6,"cursor":39,"hash":"4248ca3e404b1cbe08ca707a2e5dbeadc6d5b630586dd7cbe5fa3ffb1f806f892026-12-31T03:47:49.6059742026-12-31T03:47:49.618357Z","closedAt":"2026-12-31T03:47:49.618357Z"}', 'Café in 東京', 'It''s *due*', '{"amount":84.50,"currency":"EUR"}', 0, 0, ' cafe claim eur in 京 東', 'avibezyzc=p502845184f44m6c4=EUR');
INSERT INTO tasks VALUES (1798688869623580, 1798688869623580, 'dee', 'claim', '120', '01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a/approved/APPROVED', '01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a', 1798688869631843, 'NO_GATES', '', 0, 0, 1798688869631843, 'café in 東京', '01a2ca36-0cf7-7910-8fb3-3607abf174cf{"id":"","ref":"claim","revision":1dee","idempotencyKey":"120","fingerprint":"33390303ef78fa5cfcd91688b99cb95d2b7a71228a9f3cb78736b9cca787c5ce6.hpky9c7i3n01a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	approved
GATE6.hpky9c7i3n	approved2026-12-31T03:47:49.631843draft","triage","manager","approved"],"seats":[4.hpky9c7ei1expense	manager","role":"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO2026-12-31T03:47:49.627177Z"}deeana"],"approvers":{"manager":["ana"]},"visits":{"expense/approved":1,"expense/draft":1,"expense/manager":1,"expense/triage":1},"parts":6,"cursor":54,"hash":"05181cd3bc83d47dca26d35e35f8fe92599d29843a6f4b89b7cc76acff64dd992026-12-31T03:47:49.623582026-12-31T03:47:49.631843Z","closedAt":"2026-12-31T03:47:49.631843Z"}', 'Café in 東京', 'It''s *due*', '{"amount":120,"currency":"EUR"}', 0, 0, ' cafe claim eur in 京 東', 'avibezyzc=p50312184f44m6c4=EUR');
INSERT INTO tasks VALUES (1798688869643303, 1798688869643303, 'dee', 'claim', '300', '01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a/rejected/REJECTED', '01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a', 1798688869649403, 'NO_GATES', '', 0, 0, 1798688869649403, 'café in 東京', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad8{"id":"","ref":"claim","revision":1dee","idempotencyKey":"300","fingerprint":"f76528ccbe8be79d757e5a374936a744926ed9ee320bc9f25125152d0284f38f6.hpky9c7vnf01a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	rejected
GATE6.hpky9c7vnf	rejected2026-12-31T03:47:49.649403Z"},"outcome":"REJECTED","path":["draft","triage","manager","rejected"],"seats":[4.hpky9c7tnnexpense	manager","role":"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO2026-12-31T03:47:49.646819Z"}deeana"],"visits":{"expense/draft":1,"expense/manager":1,"expense/rejected":1,"expense/triage":1},"parts":6,"cursor":67,"hash":"254340a370df9632bc6f63f9d9a31f382d8549e5a8623b4c3cbdfd129b54e3af2026-12-31T03:47:49.6433032026-12-31T03:47:49.649403Z","closedAt":"2026-12-31T03:47:49.649403Z"}', 'Café in 東京', 'It''s *due*', '{"amount":300,"currency":"EUR"}', 0, 0, ' cafe claim eur in 京 東', 'avibezyzc=p5033184f44m6c4=EUR');
INSERT INTO tasks VALUES (1798688869671622, 1798688869671622, 'dee', 'claim', '400', '01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a/draft/', '01a2ca36-0cd4-78ad-a5ef-c2ed0d93028a', 1798688869682360, 'NO_GATES', '', 0, 0, 0, 'train to lyon', '01a2ca36-0d27-79b8-89b5-a4f85b4fb219{"id":"","ref":"claim","revision":2dee","idempotencyKey":"400","fingerprint":"927672ff0dd0f8b23bd24505abf3295c096e77da70ef14f95557aaf264ce1ffd6.hpky9c8l2w01a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	draft","sequence":2,"revision":1,"cause":"GATE6.hpky9c8l2w	draft2026-12-31T03:47:49.68236Z"},"sentBack":{"from":"manager","cause":"GATE","revision":1,"objections":[".5.hpky9c8l2w"],"at":"2026-12-31T03:47:49.68236Z"},"path":["draft"],"seats":[4.hpky9c8j52expense	manager","role":"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO2026-12-31T03:47:49.679846Z"}deeana"],"visits":{"expense/draft":2,"expense/manager":1,"expense/triage":1},"parts":6,"cursor":89,"hash":"3f020a1104a8acf0e17bf50a40fe39d591c72d25693033cce54c5d9897cd0c252026-12-31T03:47:49.6716222026-12-31T03:47:49.684107Z"}', 'Train to Lyon', 'It''s *due*', '{"amount":400,"currency":"EUR"}', 0, 0, ' claim eur lyon to train', 'avibezyzc=p5034184f44m6c4=EUR');
INSERT INTO tasks VALUES (1798688869685968, 1798688869685968, 'dee', '', '', '01a2ca36-0ccf-70d3-a97d-bff1bbfb7511/review/', '01a2ca36-0ccf-70d3-a97d-bff1bbfb7511', 1798688869687330, 'WAITING', '', 0, 0, 0, 'a task', '01a2ca36-0d35-7f20-be61-b93dd56fbe8c1dee2.hpky9c8owy01a2ca36-0ccf-70d3-a97d-bff1bbfb7511release	review
SUBMITTED2.hpky9c8owy	reviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"12,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority2,"have":0,"need":2,"met":false}]},{"to":"deploy1,"minPeople":3,"rules":[{"role":"approver22,"have":1,"need":2,"met":false},{"role":"security11,"have":0,"need":1,"met":false2026-12-31T03:47:49.68733Z"},"path":["draft","review"],"places":[group:ops","except":"ana dee"},{"role":"security","holder":"group:security","except":"dee"}deeana"],"visits":{"release/draft":1,"release/review":1},"parts":3,"cursor":112,"hash":"e57a7bc1a209add484947ee48b587aa51ad63e3e68ff5ec9a4aad0946bb08b5a2026-12-31T03:47:49.6859682026-12-31T03:47:49.711841Z"}', 'A task', '', '{}', 0, 0, ' a task', '');
INSERT INTO tasks VALUES (1798688869689806, 1798688869689806, 'dee', '', '', '01a2ca36-0ccf-70d3-a97d-bff1bbfb7511/deploy/', '01a2ca36-0ccf-70d3-a97d-bff1bbfb7511', 1798688869694673, 'WAITING', '', 0, 1798689469703273, 0, 'a task', '01a2ca36-0d39-7c98-a780-f3e4211ec3f31dee6.hpky9c8ukx01a2ca36-0ccf-70d3-a97d-bff1bbfb7511release	deploy
GATE","markers":[{"entryId":".6.hpky9c8ukx","position":0,"kind":"JOB","name":"deploy","state":"IN_PROGRESS","epoch":1,"attempts":1,"operationId":"first","claimedBy":"deploy-bot","readyAt":"2026-12-31T03:47:49.694673Z","claimedAt":"2026-12-31T03:47:49.703273Z","leaseExpiresAt":"2026-12-31T03:57:49.703273Z"}],"quorum":{"entryId":".6.hpky9c8ukx	deployshipped0,"minPeople":0,"rules":[]}],"blockers":[{"code":"ACTION_PENDING","message":"job \"deploy\" has not finished","position":0}]},"uncounted":null,"createdAt":"2026-12-31T03:47:49.694673Z"},"path":["draft","review","deploy"deeana","bob","eve"],"visits":{"release/deploy":1,"release/draft":1,"release/review":1},"parts":6,"cursor":109,"hash":"8f99ce5d20a561bfe7fe3d67e7947c75cb831b939e1eeac45de5ea224a0e5c602026-12-31T03:47:49.6898062026-12-31T03:47:49.703273Z"}', 'A task', '', '{}', 0, 0, ' a task', '');
INSERT INTO tasks VALUES (1798688869706758, 1798688869706758, 'dee', '', '', '01a2ca36-0cd8-7452-83d8-09a1006e950e/review/', '01a2ca36-0cd8-7452-83d8-09a1006e950e', 1798688869706758, 'WAITING', '', 0, 1801280869706758, 0, 'a task', '01a2ca36-0d4a-7bd8-a0f7-af7421869d491dee1.hpky9c93wm01a2ca36-0cd8-7452-83d8-09a1006e950etimed	review
CREATED1.hpky9c93wm	reviewapproved0approver11,"have":0,"need":1,"met":false}]}],"blockers":[]},"uncounted":null,"nextTimerAt":"2027-01-30T03:47:49.706758Z2026-12-31T03:47:49.706758Z"},"path":["review"],"places":[ana"}dee"],"visits":{"timed/review":1},"parts":1,"cursor":111,"hash":"cddd22247850f6f4c1643addcc750a2a06be2c05efe6ce28f50a168147ffec072026-12-31T03:47:49.7067582026-12-31T03:47:49.706758Z"}', 'A task', '', '{}', 0, 1801280869706758, ' a task', '');
INSERT INTO tasks VALUES (1798688869882133, 1798688869882133, 'dee', '', '', '01a2ca36-0ddb-70d6-9e70-9f6297daaa2e/review/', '01a2ca36-0ddb-70d6-9e70-9f6297daaa2e', 1798688869885838, 'WAITING', '', 0, 1798717669885838, 0, 'a task', '01a2ca36-0dfa-7214-a8b9-698639ced9b22dee2.hpky9ccy3201a2ca36-0ddb-70d6-9e70-9f6297daaa2equoted	review","sequence":2,"revision":2,"cause":"REVISED2.hpky9ccy32	reviewordered1approver12,"have":1,"need":2,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana","have":1,"need":1},{"holder":"bob","have":0,"need":1}]}]}],"blockers":[]},"uncounted":[],"schedule":[{"index":0,"due":"2026-12-31T11:47:49.885838Z"}],"nextTimerAt":"2026-12-31T11:47:49.885838Z2026-12-31T03:47:49.885838Z"},"path":["review"],"places":[bob"}deeana"],"visits":{"quoted/review":2},"parts":3,"amendments":[{"actor":"ana","revision":2,"fields":["total"],"fingerprint":"62e3c56bb890ca59bb585a1725fbbe9a8a9b4641ce7a6a8e0516d76d5a6a1778","decisionId":".3.hpky9ccy32"}],"unamended":{"quote":{"name":"quote.txt","sha256":"65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a","size":12},"total":99.90},"cursor":121,"hash":"63acaf8d6f6876b0630925f696b9568875dfa3404858a0bab6bbccccf8f784432026-12-31T03:47:49.8821332026-12-31T03:47:49.885838Z"}', 'A task', '', '{"quote":{"name":"quote.txt","sha256":"65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a","size":12},"total":89.90}', 0, 0, ' a task', '16oafmo2ww=p502899');
INSERT INTO entries VALUES (1798688869605974, 1, 'draft', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf1.hpky9c6y5201a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	draft
CREATED1.hpky9c6y52	draft2026-12-31T03:47:49.605974Z","endedAt":"2026-12-31T03:47:49.611279Z"}');
INSERT INTO entries VALUES (1798688869605974, 2, 'triage', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf2.hpky9c728f01a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	triage
SUBMITTED2.hpky9c728f	triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]},"conditions":[{"skipped":true},{}],"uncounted":null,"createdAt":"2026-12-31T03:47:49.611279Z","endedAt":"2026-12-31T03:47:49.611279Z"}');
INSERT INTO entries VALUES (1798688869605974, 3, 'manager', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf3.hpky9c728f01a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	manager
GATE","markers":[{"entryId":".3.hpky9c728f","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:47:49.611279Z"}],"quorum":{"entryId":".3.hpky9c728f	managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":1manager11,"have":1,"need":1,"met":true}]},{"to":"approved1manager11,"have":1,"need":1,"met":true}]}],"blockers":[]},"author":{"id":"dee","kind":"HUMAN","attributes":{"manager":"ana"}},"conditions":[{},{},{"skipped":true},{}],"uncounted":[],"createdAt":"2026-12-31T03:47:49.611279Z","endedAt":"2026-12-31T03:47:49.618357Z"}');
INSERT INTO entries VALUES (1798688869623580, 1, 'draft', '01a2ca36-0cf7-7910-8fb3-3607abf174cf1.hpky9c7bq401a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	draft
CREATED1.hpky9c7bq4	draft2026-12-31T03:47:49.62358Z","endedAt":"2026-12-31T03:47:49.627177Z"}');
INSERT INTO entries VALUES (1798688869623580, 2, 'triage', '01a2ca36-0cf7-7910-8fb3-3607abf174cf2.hpky9c7ei101a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	triage
SUBMITTED2.hpky9c7ei1	triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]},"conditions":[{"skipped":true},{}],"uncounted":null,"createdAt":"2026-12-31T03:47:49.627177Z","endedAt":"2026-12-31T03:47:49.627177Z"}');
INSERT INTO entries VALUES (1798688869623580, 3, 'manager', '01a2ca36-0cf7-7910-8fb3-3607abf174cf3.hpky9c7ei101a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	manager
GATE","markers":[{"entryId":".3.hpky9c7ei1","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:47:49.627177Z"}],"quorum":{"entryId":".3.hpky9c7ei1	managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":1manager11,"have":1,"need":1,"met":true}]},{"to":"approved1manager11,"have":1,"need":1,"met":true}]}],"blockers":[]},"author":{"id":"dee","kind":"HUMAN","attributes":{"manager":"ana"}},"conditions":[{},{},{"skipped":true},{}],"uncounted":[],"createdAt":"2026-12-31T03:47:49.627177Z","endedAt":"2026-12-31T03:47:49.631843Z"}');
INSERT INTO entries VALUES (1798688869643303, 1, 'draft', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad81.hpky9c7qxz01a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	draft
CREATED1.hpky9c7qxz	draft2026-12-31T03:47:49.643303Z","endedAt":"2026-12-31T03:47:49.646819Z"}');
INSERT INTO entries VALUES (1798688869643303, 2, 'triage', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad82.hpky9c7tnn01a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	triage
SUBMITTED2.hpky9c7tnn	triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]},"conditions":[{"skipped":true},{}],"uncounted":null,"createdAt":"2026-12-31T03:47:49.646819Z","endedAt":"2026-12-31T03:47:49.646819Z"}');
INSERT INTO entries VALUES (1798688869643303, 3, 'manager', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad83.hpky9c7tnn01a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	manager
GATE","markers":[{"entryId":".3.hpky9c7tnn","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:47:49.646819Z"}],"quorum":{"entryId":".3.hpky9c7tnn	managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"11,"have":1,"need":1,"met":true}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager11,"have":0,"need":1,"met":false}]},{"to":"approved0manager11,"have":0,"need":1,"met":false}]}],"blockers":[]},"author":{"id":"dee","kind":"HUMAN","attributes":{"manager":"ana"}},"conditions":[{},{},{"skipped":true},{}],"uncounted":[],"createdAt":"2026-12-31T03:47:49.646819Z","endedAt":"2026-12-31T03:47:49.649403Z"}');
INSERT INTO entries VALUES (1798688869671622, 1, 'draft', '01a2ca36-0d27-79b8-89b5-a4f85b4fb2191.hpky9c8csm01a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	draft
CREATED1.hpky9c8csm	draft2026-12-31T03:47:49.671622Z","endedAt":"2026-12-31T03:47:49.679846Z"}');
INSERT INTO entries VALUES (1798688869671622, 2, 'triage', '01a2ca36-0d27-79b8-89b5-a4f85b4fb2192.hpky9c8j5201a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	triage
SUBMITTED2.hpky9c8j52	triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]},"conditions":[{"skipped":true},{}],"uncounted":null,"createdAt":"2026-12-31T03:47:49.679846Z","endedAt":"2026-12-31T03:47:49.679846Z"}');
INSERT INTO entries VALUES (1798688869671622, 3, 'manager', '01a2ca36-0d27-79b8-89b5-a4f85b4fb2193.hpky9c8j5201a2ca36-0cd4-78ad-a5ef-c2ed0d93028aexpense	manager
GATE","markers":[{"entryId":".3.hpky9c8j52","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:47:49.679846Z"}],"quorum":{"entryId":".3.hpky9c8j52	managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"11,"have":1,"need":1,"met":true}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"11,"have":1,"need":1,"met":true}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager11,"have":0,"need":1,"met":false}]},{"to":"approved0manager11,"have":0,"need":1,"met":false}]}],"blockers":[]},"author":{"id":"dee","kind":"HUMAN","attributes":{"manager":"ana"}},"conditions":[{},{},{"skipped":true},{}],"uncounted":[],"createdAt":"2026-12-31T03:47:49.679846Z","endedAt":"2026-12-31T03:47:49.68236Z"}');
INSERT INTO entries VALUES (1798688869685968, 1, 'draft', '01a2ca36-0d35-7f20-be61-b93dd56fbe8c1.hpky9c8nv401a2ca36-0ccf-70d3-a97d-bff1bbfb7511release	draft
CREATED1.hpky9c8nv4	draft2026-12-31T03:47:49.685968Z","endedAt":"2026-12-31T03:47:49.68733Z"}');
INSERT INTO entries VALUES (1798688869689806, 1, 'draft', '01a2ca36-0d39-7c98-a780-f3e4211ec3f31.hpky9c8qtq01a2ca36-0ccf-70d3-a97d-bff1bbfb7511release	draft
CREATED1.hpky9c8qtq	draft2026-12-31T03:47:49.689806Z","endedAt":"2026-12-31T03:47:49.691418Z"}');
INSERT INTO entries VALUES (1798688869689806, 2, 'review', '01a2ca36-0d39-7c98-a780-f3e4211ec3f32.hpky9c8s2i01a2ca36-0ccf-70d3-a97d-bff1bbfb7511release	review
SUBMITTED2.hpky9c8s2i	reviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"12,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority2,"have":0,"need":2,"met":false}]},{"to":"deploy3,"minPeople":3,"rules":[{"role":"approver22,"have":2,"need":2,"met":true},{"role":"security11,"have":1,"need":1,"met":true2026-12-31T03:47:49.691418Z","endedAt":"2026-12-31T03:47:49.694673Z"}');
INSERT INTO entries VALUES (1798688869882133, 1, 'review', '01a2ca36-0dfa-7214-a8b9-698639ced9b21.hpky9ccv8501a2ca36-0ddb-70d6-9e70-9f6297daaa2equoted	review
CREATED1.hpky9ccv85	reviewordered0approver12,"have":0,"need":2,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana","have":0,"need":1},{"holder":"bob","have":0,"need":1}]}]}],"blockers":[]},"uncounted":null,"createdAt":"2026-12-31T03:47:49.882133Z","endedAt":"2026-12-31T03:47:49.885838Z"}');
INSERT INTO decisions VALUES (1798688869605974, 5, 3, 'expense', 'manager', 'manager', 'ana', 1, '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf5.hpky9c77p13.hpky9c728fexpense	managermanager.4.hpky9c728fana2026-12-31T03:47:49.618357Z"}', '');
INSERT INTO decisions VALUES (1798688869623580, 5, 3, 'expense', 'manager', 'manager', 'ana', 1, '01a2ca36-0cf7-7910-8fb3-3607abf174cf5.hpky9c7i3n3.hpky9c7ei1expense	managermanager.4.hpky9c7ei1ana2026-12-31T03:47:49.631843Z"}', '');
INSERT INTO decisions VALUES (1798688869643303, 5, 3, 'expense', 'manager', 'manager', 'ana', 1, '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad85.hpky9c7vnf3.hpky9c7tnnexpense	managermanager.4.hpky9c7tnnana","deciderKind":"HUMAN","verdict":"REJECT2026-12-31T03:47:49.649403Z"}', '');
INSERT INTO decisions VALUES (1798688869671622, 5, 3, 'expense', 'manager', 'manager', 'ana', 0, '01a2ca36-0d27-79b8-89b5-a4f85b4fb2195.hpky9c8l2w3.hpky9c8j52expense	managermanager.4.hpky9c8j52ana","deciderKind":"HUMAN","verdict":"REQUEST_CHANGES2026-12-31T03:47:49.68236Z","supersededAt":"2026-12-31T03:47:49.68236Z","supersededBy":"REWORK","outlastedEntry":true}', '');
INSERT INTO decisions VALUES (1798688869685968, 3, 2, 'release', 'review', 'approver', 'ana', 1, '01a2ca36-0d35-7f20-be61-b93dd56fbe8c3.hpky9c8q092.hpky9c8owyrelease	reviewapprover01a2ca36-0ccf-70dd-8dd9-07bae752632cana2026-12-31T03:47:49.688745Z"}', '');
INSERT INTO decisions VALUES (1798688869689806, 3, 2, 'release', 'review', 'approver', 'ana', 1, '01a2ca36-0d39-7c98-a780-f3e4211ec3f33.hpky9c8sxz2.hpky9c8s2irelease	reviewapprover01a2ca36-0ccf-70dd-8dd9-07bae752632cana2026-12-31T03:47:49.692551Z"}', '');
INSERT INTO decisions VALUES (1798688869689806, 4, 2, 'release', 'review', 'approver', 'bob', 1, '01a2ca36-0d39-7c98-a780-f3e4211ec3f34.hpky9c8tsk2.hpky9c8s2irelease	reviewapprover01a2ca36-0ccf-70dd-8dd9-07bae752632cbob2026-12-31T03:47:49.693652Z"}', '');
INSERT INTO decisions VALUES (1798688869689806, 5, 2, 'release', 'review', 'security', 'eve', 1, '01a2ca36-0d39-7c98-a780-f3e4211ec3f35.hpky9c8ukx2.hpky9c8s2irelease	reviewsecurity01a2ca36-0ccf-70de-959e-475634d0e455eve","deciderKind":"HUMAN","onBehalfOf":"cy","verdict":"APPROVE2026-12-31T03:47:49.694673Z"}', '');
INSERT INTO decisions VALUES (1798688869882133, 3, 2, 'quoted', 'review', 'approver', 'ana', 1, '01a2ca36-0dfa-7214-a8b9-698639ced9b23.hpky9ccy322.hpky9ccy32quoted	review","revision":2,"role":"approver01a2ca36-0ddb-70e9-b274-b050ead26f25ana2026-12-31T03:47:49.885838Z","answers":{"cost_centre":"CC-1"}}', '');
INSERT INTO participants VALUES ('ana', 1798688869605974);
INSERT INTO participants VALUES ('ana', 1798688869623580);
INSERT INTO participants VALUES ('ana', 1798688869643303);
INSERT INTO participants VALUES ('ana', 1798688869671622);
INSERT INTO participants VALUES ('author:dee', 1798688869605974);
INSERT INTO participants VALUES ('author:dee', 1798688869623580);
INSERT INTO participants VALUES ('author:dee', 1798688869643303);
INSERT INTO participants VALUES ('author:dee', 1798688869671622);
INSERT INTO participants VALUES ('author:dee', 1798688869685968);
INSERT INTO participants VALUES ('author:dee', 1798688869689806);
INSERT INTO participants VALUES ('author:dee', 1798688869706758);
INSERT INTO participants VALUES ('author:dee', 1798688869882133);
INSERT INTO participants VALUES ('decider:ana', 1798688869605974);
INSERT INTO participants VALUES ('decider:ana', 1798688869623580);
INSERT INTO participants VALUES ('decider:ana', 1798688869643303);
INSERT INTO participants VALUES ('decider:ana', 1798688869671622);
INSERT INTO participants VALUES ('decider:ana', 1798688869685968);
INSERT INTO participants VALUES ('decider:ana', 1798688869689806);
INSERT INTO participants VALUES ('decider:ana', 1798688869882133);
INSERT INTO participants VALUES ('decider:bob', 1798688869689806);
INSERT INTO participants VALUES ('decider:eve', 1798688869689806);
INSERT INTO participants VALUES ('sentback:', 1798688869671622);
INSERT INTO places VALUES ('ana', 1798688869706758, 1798688869706758, 'approver', '');
INSERT INTO places VALUES ('bob', 1798688869885838, 1798688869882133, 'approver', '');
INSERT INTO places VALUES ('group:ops', 1798688869687330, 1798688869685968, 'approver', 'ana dee');
INSERT INTO places VALUES ('group:security', 1798688869687330, 1798688869685968, 'security', 'dee');
INSERT INTO events VALUES (1, 0, 'ACTOR_CHANGED', '', '1cef9fd7595f2e788abbe5d6306279ea489bf3c73c61fb96646e75ed4e781a7f', '{"v":1,"cursor":"1","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.560371Z","actor":"admin","subject":"root","detail":{"active":true,"admin":true,"auditor":false,"created":true,"kind":"HUMAN","name":"root"},"detailHash":"ef6776ac2b447803e2400bbe5957b888d39363d19a57e4b7ff26c22114ce93c0"}', '{"before":null,"after":{"email":"root@example.com"},"salt":"6OW6AA6PDJ3XVF7OPPPYUGO4X7"}');
INSERT INTO events VALUES (2, 0, 'TOKEN_CHANGED', '', 'f613528018771cd9ed9dce9d47145077076b0efeb002a916e67a6d0df1d24ba5', '{"v":1,"cursor":"2","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.561802Z","actor":"admin","subject":"01a2ca36-0cb9-7c64-b659-c366ed74b2db","detail":{"created":{"id":"01a2ca36-0cb9-7c64-b659-c366ed74b2db","actor":"root","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.561802Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (3, 0, 'ACTOR_CHANGED', '', '427f1076979b75374762fd48af425bd9ef83e5086ba937ed5241c0761345fdb8', '{"v":1,"cursor":"3","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.562596Z","actor":"admin","subject":"ana","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"Ana Conceição"},"detailHash":"cef7df6b6f2e4ae48871bb5ddce27be949276ef863c73a3a6bf96d85958b3918"}', '{"before":null,"after":{"email":"ana@example.com"},"salt":"ILGRJFA33VEO2EFR3PVR3FMXYL"}');
INSERT INTO events VALUES (4, 0, 'TOKEN_CHANGED', '', '073357d1891a76dbecdc41a201c6951de1d0d8af96949c4e6e7c4c91e412c9a6', '{"v":1,"cursor":"4","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.563303Z","actor":"admin","subject":"01a2ca36-0cbb-74bd-b377-9ff8306d7200","detail":{"created":{"id":"01a2ca36-0cbb-74bd-b377-9ff8306d7200","actor":"ana","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.563303Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (5, 0, 'ACTOR_CHANGED', '', '2519a1bf6c2baeeda61737f565699ea77ac90ca70e157eaf59b1e3a5f1afe670', '{"v":1,"cursor":"5","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.563969Z","actor":"admin","subject":"bob","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"bob"},"detailHash":"5ca1a62368b981205c25d5cd039383729497ffe6b965ef8a50b7e7bbfa63b08a"}', '{"before":null,"after":{"email":"bob@example.com"},"salt":"TMZIEX5WKL7UBY6FYGJACYQNIS"}');
INSERT INTO events VALUES (6, 0, 'TOKEN_CHANGED', '', 'ccba3bae57f7e79a5dd1c43cdd71f66c0d12eba8d3da249c446dbfbc1d6ef693', '{"v":1,"cursor":"6","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.565285Z","actor":"admin","subject":"01a2ca36-0cbd-748a-bfab-f199f8f63955","detail":{"created":{"id":"01a2ca36-0cbd-748a-bfab-f199f8f63955","actor":"bob","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.565285Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (7, 0, 'ACTOR_CHANGED', '', 'd0abab2a541c05d9001110bdd00ca9123fab9b7cb815300e9543354ae3c374f7', '{"v":1,"cursor":"7","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.566212Z","actor":"admin","subject":"cy","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"cy"},"detailHash":"b42bf277f1f77f41669b2388db0932ee315e089b85d0d6528a1d87f57ba1439c"}', '{"before":null,"after":{"email":"cy@example.com"},"salt":"RB3BXF5OZVHA4L2TIYIGC3OCAF"}');
INSERT INTO events VALUES (8, 0, 'TOKEN_CHANGED', '', '55e4d56b433f6353c2d3870a0e6c881ce07a358caa22ee3ea07ad2dd6214c70a', '{"v":1,"cursor":"8","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.567845Z","actor":"admin","subject":"01a2ca36-0cbf-7d32-887f-3e71de35d9a9","detail":{"created":{"id":"01a2ca36-0cbf-7d32-887f-3e71de35d9a9","actor":"cy","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.567845Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (9, 0, 'ACTOR_CHANGED', '', 'c46f67ddf198f0e2415334d556c68ecf43a4454b3c0b32ab7c7495f4b1447b9b', '{"v":1,"cursor":"9","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.568553Z","actor":"admin","subject":"dee","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"dee"},"detailHash":"aa0c342b49e12eda286553e829d1b52f04ec8a10f66b5c8d06589e4dea360b17"}', '{"before":null,"after":{"attributes":{"manager":"ana"},"email":"dee@example.com"},"salt":"OJ3YAYKZRNPKRWXOID6OVQJ263"}');
INSERT INTO events VALUES (10, 0, 'TOKEN_CHANGED', '', '85dd6a7f4b02614fa49f91aa341aaae2843d8fabe73387a6052eff63c2eb0651', '{"v":1,"cursor":"10","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.569897Z","actor":"admin","subject":"01a2ca36-0cc1-7dcc-bab6-43637a3dd0d6","detail":{"created":{"id":"01a2ca36-0cc1-7dcc-bab6-43637a3dd0d6","actor":"dee","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.569897Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (11, 0, 'ACTOR_CHANGED', '', 'fd46029737de6b6d9274e108d67c38ee2b0a38163b9b87c846e0f479c232932b', '{"v":1,"cursor":"11","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.57076Z","actor":"admin","subject":"eve","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"eve"},"detailHash":"148ecf2d9559f468c17a5e84fedad5e99230eb9fdf5348307d76d38e34779a20"}', '{"before":null,"after":{"email":"eve@example.com"},"salt":"SWUTOJVRGQ2WGPUCZXHJ5Z7SB7"}');
INSERT INTO events VALUES (12, 0, 'TOKEN_CHANGED', '', '0ab800b45b64ad8e49716f6e49caf058a94cb0c5ab78734b6bb4f20b8d27b0a9', '{"v":1,"cursor":"12","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.571544Z","actor":"admin","subject":"01a2ca36-0cc3-786e-b31a-8e88fa86261e","detail":{"created":{"id":"01a2ca36-0cc3-786e-b31a-8e88fa86261e","actor":"eve","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.571544Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (13, 0, 'ACTOR_CHANGED', '', '230375cbd6454cb2984385dba966428e3963c0426ad1ae9f39c8a0f1c9d70336', '{"v":1,"cursor":"13","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.572424Z","actor":"admin","subject":"deploy-bot","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"SERVICE","name":"deploy-bot"},"detailHash":"518bff2f66daca86428951e327c17b62f8c808e165c09add99046773d2e368ce"}', '{"before":null,"after":{"email":"deploy-bot@example.com"},"salt":"QIXBBMZUPN46COAH4TDJQ2DS2U"}');
INSERT INTO events VALUES (14, 0, 'TOKEN_CHANGED', '', '7d307e9a5b4a53ff3ace2ade9aa84a32956cba0ab0d49f2125dd9a81c88e3511', '{"v":1,"cursor":"14","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.573378Z","actor":"admin","subject":"01a2ca36-0cc5-75e9-a8a3-8c6260fafcf2","detail":{"created":{"id":"01a2ca36-0cc5-75e9-a8a3-8c6260fafcf2","actor":"deploy-bot","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.573378Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (15, 0, 'ACTOR_CHANGED', '', '96d9956de4725ee897050791e38e02c0c6d27bf09266c134668fdad362bcd8fd', '{"v":1,"cursor":"15","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.573992Z","actor":"admin","subject":"revoked","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"revoked"},"detailHash":"2f38f49c7a7aa7bdcb4351eb2bad9590e5d03294e7bae689763770fa0c7ab64f"}', '{"before":null,"after":{"email":"revoked@example.com"},"salt":"O5SGQDCQYJMAUQ3ZSNBWFAXOEJ"}');
INSERT INTO events VALUES (16, 0, 'TOKEN_CHANGED', '', 'd30abd00e9b94f9363f5f718db05b29610fc42b8d9ecb9d3222ebd4df92fe4bf', '{"v":1,"cursor":"16","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.574617Z","actor":"admin","subject":"01a2ca36-0cc6-7985-8794-8f10d7004557","detail":{"created":{"id":"01a2ca36-0cc6-7985-8794-8f10d7004557","actor":"revoked","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.574617Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (17, 0, 'TOKEN_CHANGED', '', '6848a414f00d078e67b2981a73251b16b8957fd2b8773560c86e75fb87c12068', '{"v":1,"cursor":"17","type":"TOKEN_CHANGED","at":"2026-12-31T03:47:49.576403Z","actor":"root","subject":"01a2ca36-0cc6-7985-8794-8f10d7004557","detail":{"revoked":{"id":"01a2ca36-0cc6-7985-8794-8f10d7004557","actor":"revoked","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:47:49.574617Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (18, 0, 'GROUP_CHANGED', '', '0e1cd4ab51d73925bbab7bdb8e9dcc0828232f47b3c45826ce27911429116929', '{"v":1,"cursor":"18","type":"GROUP_CHANGED","at":"2026-12-31T03:47:49.578083Z","actor":"admin","subject":"ops","detail":{"added":["ana","bob"],"removed":[]}}', '');
INSERT INTO events VALUES (19, 0, 'GROUP_CHANGED', '', '86761abccb14fb21f6464771ce49d5571f186ff1d001448057c580ee0246f2d9', '{"v":1,"cursor":"19","type":"GROUP_CHANGED","at":"2026-12-31T03:47:49.579537Z","actor":"admin","subject":"security","detail":{"added":["cy"],"removed":[]}}', '');
INSERT INTO events VALUES (20, 0, 'WORKFLOW_APPLIED', 'release', '710e0ad3c0d5707f45d4bfb4a03214c1a8e3c986baac230fd43790b59b2106c9', '{"v":1,"cursor":"20","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:47:49.583038Z","actor":"admin","workflow":"release","version":1,"subject":"release","detail":{"source":"name: release\ntitle: Production release\ndescription: Two of ops and one of security approve; a request for changes, or any objection from security, sends it back. Then the deploy job runs once.\nroles: [security]\nmanagers: [group:leads]\nworkers: [deploy-bot]\nproxies: [ci]\nsteps:\n  - name: draft\n    on_submit: review\n  - name: review\n    seats:\n      approver: [group:ops]\n      security: [group:security]\n    gates:\n      - to: draft\n        need: [{role: security, rejections: 1}]\n      - to: draft\n        need: [{role: approver, change_requests: 1}]\n      - to: rejected\n        need: [{role: approver, rejections: majority}]\n      - to: deploy\n        need:\n          - {role: approver, approvals: 2}\n          - {role: security, approvals: 1}\n  - name: deploy\n    on_enter:\n      - job: {name: deploy, lease: 10m}\n    gates:\n      - to: shipped\n  - name: shipped\n    outcome: approved\n  - name: rejected\n    outcome: rejected\n"}}', '');
INSERT INTO events VALUES (21, 0, 'WORKFLOW_APPLIED', 'expense', '759ebeb724c825a6982d49f67bae13a72820a40c114fd1265b6dc92874864d68', '{"v":1,"cursor":"21","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:47:49.58854Z","actor":"admin","workflow":"expense","version":1,"subject":"expense","detail":{"source":"name: expense\ntitle: Expense claim\ndescription: Small claims pass. The claimant''s manager approves the rest, and finance too above 1,000.\nroles: [manager, finance]\nfields:\n  amount: {type: number, required: true}\n  currency: {type: string, one_of: [EUR], default: EUR}\nsteps:\n  - name: draft\n    on_submit: triage\n  - name: triage\n    gates:\n      - to: approved\n        if: data.amount > 0 && data.amount <= 50\n      - to: manager\n  - name: manager\n    on_enter:\n      - assign: {role: manager, holder: author.attributes.manager}\n    gates:\n      - to: draft\n        need: [{role: manager, change_requests: 1}]\n      - to: rejected\n        need: [{role: manager, rejections: 1}]\n      - to: finance\n        if: data.amount > 1000\n        need: [{role: manager, approvals: 1}]\n      - to: approved\n        need: [{role: manager, approvals: 1}]\n  - name: finance\n    exclude_prior_approvers: true\n    seats:\n      finance: [group:finance]\n    gates:\n      - to: draft\n        need: [{role: finance, change_requests: 1}]\n      - to: rejected\n        need: [{role: finance, rejections: 1}]\n      - to: approved\n        need: [{role: finance, approvals: 1}]\n  - name: approved\n    outcome: approved\n  - name: rejected\n    outcome: rejected\n"}}', '');
INSERT INTO events VALUES (22, 0, 'WORKFLOW_APPLIED', 'timed', 'aab5980b341d2a6349752da70a2eb147b3bb486580c51e23f4d01181b0aacf14', '{"v":1,"cursor":"22","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:47:49.592261Z","actor":"admin","workflow":"timed","version":1,"subject":"timed","detail":{"source":"name: timed\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates: [{to: approved, need: [{role: approver, approvals: 1}]}]\n    timers: [{after: 30d, to: expired}]\n  - {name: approved, outcome: approved}\n  - {name: expired, outcome: expired}\n"}}', '');
INSERT INTO events VALUES (23, 0, 'ACTOR_CHANGED', '', 'd779b372725ce1751de293a69787bcb08e62f0aa9dfc7353fa11661434bb3b1c', '{"v":1,"cursor":"23","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:49.597388Z","actor":"cy","subject":"cy","detail":{"delegationAdded":{"id":"01a2ca36-0cdd-7634-b5db-ac4c77b82320","holder":"cy","delegate":"eve","from":"2026-12-31T03:47:49.597388Z","until":"2027-01-07T03:47:49.594019Z"}}}', '');
INSERT INTO events VALUES (24, 0, 'WEBHOOK_CHANGED', '', 'eb561da926462a57504f2f446c3c01bb96ed7166c3d9197c73866030b3bc5d7e', '{"v":1,"cursor":"24","type":"WEBHOOK_CHANGED","at":"2026-12-31T03:47:49.599627Z","actor":"root","subject":"01a2ca36-0cdf-7b2f-ac42-5b6797b14a41","detail":{"change":"created","enabled":true,"format":"STANDARD","origin":"http://127.0.0.1:35657","types":["TASK_COMMENTED"],"workflow":null}}', '');
INSERT INTO events VALUES (25, 0, 'KEY_CHANGED', '', 'd40352c1a1d5c3d6c52c14488e4c1c6eea80e14f9b2083d7b601b1bd424ceadc', '{"v":1,"cursor":"25","type":"KEY_CHANGED","at":"2026-12-31T03:47:49.600781Z","subject":"c2f5ef9db97d5727","detail":{"change":"added","publicKey":"nUf5FMle4LNCx5hHnSRMqH4bZHSUhmI_2tGTkz1ClDY"}}', '');
INSERT INTO events VALUES (26, 0, 'KEY_CHANGED', '', '23e9466ae547e4a4f2b9429227909bd7db8a3b44d409ddf3ac927ca3634fdf55', '{"v":1,"cursor":"26","type":"KEY_CHANGED","at":"2026-12-31T03:47:49.600781Z","subject":"c2f5ef9db97d5727","detail":{"change":"activated","publicKey":"nUf5FMle4LNCx5hHnSRMqH4bZHSUhmI_2tGTkz1ClDY"}}', '');
INSERT INTO events VALUES (27, 1798688869605974, 'TASK_CREATED', 'expense', '6d907d118e92b438cd6916c088590a6b42ced40432433bb70b8f12c456df9477', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf27CREATED","at":"2026-12-31T03:47:49.605974deeexpense11.hpky9c6y52draft","cause":"CREATED1,"ref":"claim","title":"Café in 東京","body":"It''s *due*","data":{"amount":84.50,"currency":"EUR"}}', '');
INSERT INTO events VALUES (28, 1798688869605974, 'QUORUM_CHANGED', 'expense', '854586fb8201dbe3e5f06d4295c0614d73130c9131e5ec69a1025ef1b49632cf', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf282026-12-31T03:47:49.605974deeexpense","ref":"claim	1.hpky9c6y52draft', '');
INSERT INTO events VALUES (29, 1798688869605974, 'TASK_MOVED', 'expense', 'da1235cc3a4e9d9f867d5d464133a46b00e7c2d603d2bd1d4fee54888d4f5877', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf29MOVED","at":"2026-12-31T03:47:49.611279deeexpense12.hpky9c728f","fromStep":"drafttriage","cause":"SUBMITTED1,"ref":"claim"}', '');
INSERT INTO events VALUES (30, 1798688869605974, 'QUORUM_CHANGED', 'expense', 'b653aa4a521ad524e8cb26aa26a853fd637c4f81e03edec9c20b43ba81eaccc1', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf302026-12-31T03:47:49.611279deeexpense","ref":"claim	2.hpky9c728ftriageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]}}', '');
INSERT INTO events VALUES (31, 1798688869605974, 'TASK_MOVED', 'expense', '5b04bd002cee2c61dd8b8be55d5022533f5c347dd2a8c1b9b3694050b750d190', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf31MOVED","at":"2026-12-31T03:47:49.611279deeexpense13.hpky9c728f","fromStep":"triagemanager","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (32, 1798688869605974, 'SEAT_ADDED', 'expense', '91dfb6bcf016423eb98a9438ae4056c313a806ea12cb9939dd2bff0e9a0b8fe9', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf32","type":"SEAT_ADDED","at":"2026-12-31T03:47:49.611279deeexpense","ref":"claim","seat":{"id":".4.hpky9c728fexpensemanager"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO","createdAt":"2026-12-31T03:47:49.611279Z"}}', '');
INSERT INTO events VALUES (33, 1798688869605974, 'MARKER_CHANGED', 'expense', '3ee2f296f8cf6e1b7184976c56908b9c85e900b5f20b4feaa65288f8d322ab35', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf33","type":"MARKER_CHANGED","at":"2026-12-31T03:47:49.611279deeexpense","ref":"claim","marker":{"entryId":".3.hpky9c728f","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:47:49.611279Z"}}', '');
INSERT INTO events VALUES (34, 1798688869605974, 'QUORUM_CHANGED', 'expense', 'e19081f6e9f1f65f38c07d98149a851502670ca833690009be6ad4434e395c86', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf342026-12-31T03:47:49.611279deeexpense","ref":"claim	3.hpky9c728fmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (35, 1798688869605974, 'DECISION_RECORDED', 'expense', '4eff0f02c849f2678c0671ca88ddfbd64d99ca033eaa75fdfdeaedbf2c9b0713', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf352026-12-31T03:47:49.618357anaexpense","ref":"claim
5.hpky9c77p1"3.hpky9c728fexpensemanager1manager.4.hpky9c728fana2026-12-31T03:47:49.618357Z"}}', '');
INSERT INTO events VALUES (36, 1798688869605974, 'QUORUM_CHANGED', 'expense', 'c393355b3e80045256226fbffd247ee5ed48f909a43748b6448505625ad3936f', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf362026-12-31T03:47:49.618357anaexpense","ref":"claim	3.hpky9c728fmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":1manager1111,"met":true}]},{"to":"approved1manager1111', '');
INSERT INTO events VALUES (37, 1798688869605974, 'TASK_MOVED', 'expense', '3319010ee477b59be8d2257ede0c9df2c9ec1080d6a86bc7767013ee1e0ee569', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf37MOVED","at":"2026-12-31T03:47:49.618357anaexpense16.hpky9c77p1","fromStep":"managerapproved","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (38, 1798688869605974, 'QUORUM_CHANGED', 'expense', '4bc21030f701f08d6b169072cf34282c46f0474aeb1c69d056edbbd6cf5a792f', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf382026-12-31T03:47:49.618357anaexpense","ref":"claim	6.hpky9c77p1approved', '');
INSERT INTO events VALUES (39, 1798688869605974, 'TASK_CLOSED', 'expense', '4248ca3e404b1cbe08ca707a2e5dbeadc6d5b630586dd7cbe5fa3ffb1f806f89', '01a2ca36-0ce5-7f38-b0ac-3b6a8abe0cdf39CLOSED","at":"2026-12-31T03:47:49.618357anaexpense16.hpky9c77p1approved1,"outcome":"APPROVED","ref":"claim"}', '');
INSERT INTO events VALUES (40, 0, 'KEY_CHANGED', '', '18a0dcbb6dd31c0d2af9fe597cd74f233db03b9212e6114814753663bb1ec3ff', '{"v":1,"cursor":"40","type":"KEY_CHANGED","at":"2026-12-31T03:47:49.622386Z","subject":"ee1190bcd47df32f","detail":{"change":"added","publicKey":"UAKCNSTPpMuXU-1LxvmVoTpq4n7hv6j4awpJG8x5ofQ"}}', '');
INSERT INTO events VALUES (41, 0, 'KEY_CHANGED', '', 'd95fa0c306c5a5bd6970985602f47a571ec4038a54a4ad7d66db9473295688ac', '{"v":1,"cursor":"41","type":"KEY_CHANGED","at":"2026-12-31T03:47:49.622386Z","subject":"ee1190bcd47df32f","detail":{"change":"activated","publicKey":"UAKCNSTPpMuXU-1LxvmVoTpq4n7hv6j4awpJG8x5ofQ"}}', '');
INSERT INTO events VALUES (42, 1798688869623580, 'TASK_CREATED', 'expense', 'e00e74061200abd5d86c1c004e8366cc3e7ab8eb36fea45a02ea10f945f17294', '01a2ca36-0cf7-7910-8fb3-3607abf174cf42CREATED","at":"2026-12-31T03:47:49.62358deeexpense11.hpky9c7bq4draft","cause":"CREATED1,"ref":"claim","title":"Café in 東京","body":"It''s *due*","data":{"amount":120,"currency":"EUR"}}', '');
INSERT INTO events VALUES (43, 1798688869623580, 'QUORUM_CHANGED', 'expense', 'c2bcdb6eee179987ab2c43bc16ea419a142462bd51f0a2965576cd07d2673318', '01a2ca36-0cf7-7910-8fb3-3607abf174cf432026-12-31T03:47:49.62358deeexpense","ref":"claim	1.hpky9c7bq4draft', '');
INSERT INTO events VALUES (44, 1798688869623580, 'TASK_MOVED', 'expense', 'f8fd18ca406b45882be022bb7f0b9acaa6066fcce506450f57160ebec8d33297', '01a2ca36-0cf7-7910-8fb3-3607abf174cf44MOVED","at":"2026-12-31T03:47:49.627177deeexpense12.hpky9c7ei1","fromStep":"drafttriage","cause":"SUBMITTED1,"ref":"claim"}', '');
INSERT INTO events VALUES (45, 1798688869623580, 'QUORUM_CHANGED', 'expense', '5b6bf5c917de835f920cf9860d66d48b05e0885e6e195a69c9bdb03a25c14f40', '01a2ca36-0cf7-7910-8fb3-3607abf174cf452026-12-31T03:47:49.627177deeexpense","ref":"claim	2.hpky9c7ei1triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]}}', '');
INSERT INTO events VALUES (46, 1798688869623580, 'TASK_MOVED', 'expense', 'e0c0cc023faaca954755f3f5110f4511065d4b3c98cc799042ba4d288a4c4933', '01a2ca36-0cf7-7910-8fb3-3607abf174cf46MOVED","at":"2026-12-31T03:47:49.627177deeexpense13.hpky9c7ei1","fromStep":"triagemanager","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (47, 1798688869623580, 'SEAT_ADDED', 'expense', '88cf9063b83cc5925b2c9735f28f5c7dfd91268d80acd6993a9ae372a990efcf', '01a2ca36-0cf7-7910-8fb3-3607abf174cf47","type":"SEAT_ADDED","at":"2026-12-31T03:47:49.627177deeexpense","ref":"claim","seat":{"id":".4.hpky9c7ei1expensemanager"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO","createdAt":"2026-12-31T03:47:49.627177Z"}}', '');
INSERT INTO events VALUES (48, 1798688869623580, 'MARKER_CHANGED', 'expense', '4ddee20b598965f1cadc8bd8695c416564c88673086ff5a98599ce747285f0fd', '01a2ca36-0cf7-7910-8fb3-3607abf174cf48","type":"MARKER_CHANGED","at":"2026-12-31T03:47:49.627177deeexpense","ref":"claim","marker":{"entryId":".3.hpky9c7ei1","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:47:49.627177Z"}}', '');
INSERT INTO events VALUES (49, 1798688869623580, 'QUORUM_CHANGED', 'expense', 'd5ed091c21894369449d1f8195a468ced9cb28d31969f174b41b3c07918bf8b4', '01a2ca36-0cf7-7910-8fb3-3607abf174cf492026-12-31T03:47:49.627177deeexpense","ref":"claim	3.hpky9c7ei1managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (50, 1798688869623580, 'DECISION_RECORDED', 'expense', '51432cd8378e12638c70791fe08b0115afee2bc333705f7229cd9b3f3ef96885', '01a2ca36-0cf7-7910-8fb3-3607abf174cf502026-12-31T03:47:49.631843anaexpense","ref":"claim
5.hpky9c7i3n"3.hpky9c7ei1expensemanager1manager.4.hpky9c7ei1ana2026-12-31T03:47:49.631843Z"}}', '');
INSERT INTO events VALUES (51, 1798688869623580, 'QUORUM_CHANGED', 'expense', '13d1022d89ffdd511b6b4fe74d00c752ebb15e4535345c9a0a22114bcb691460', '01a2ca36-0cf7-7910-8fb3-3607abf174cf512026-12-31T03:47:49.631843anaexpense","ref":"claim	3.hpky9c7ei1managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":1manager1111,"met":true}]},{"to":"approved1manager1111', '');
INSERT INTO events VALUES (52, 1798688869623580, 'TASK_MOVED', 'expense', 'e886080d98f5a49c4104ade87c5ba585831c90564b947a3a6c4ca99ecef641b8', '01a2ca36-0cf7-7910-8fb3-3607abf174cf52MOVED","at":"2026-12-31T03:47:49.631843anaexpense16.hpky9c7i3n","fromStep":"managerapproved","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (53, 1798688869623580, 'QUORUM_CHANGED', 'expense', '801a1e3ab3dd9a190be89087d9f7979e1a8fe1e7775bd5ac2db4889703fa8b7c', '01a2ca36-0cf7-7910-8fb3-3607abf174cf532026-12-31T03:47:49.631843anaexpense","ref":"claim	6.hpky9c7i3napproved', '');
INSERT INTO events VALUES (54, 1798688869623580, 'TASK_CLOSED', 'expense', '05181cd3bc83d47dca26d35e35f8fe92599d29843a6f4b89b7cc76acff64dd99', '01a2ca36-0cf7-7910-8fb3-3607abf174cf54CLOSED","at":"2026-12-31T03:47:49.631843anaexpense16.hpky9c7i3napproved1,"outcome":"APPROVED","ref":"claim"}', '');
INSERT INTO events VALUES (55, 1798688869643303, 'TASK_CREATED', 'expense', '64f3efdf12658e4d5ce3d5af0960be3314227981dd3cc57bdf4295190e42645b', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad855CREATED","at":"2026-12-31T03:47:49.643303deeexpense11.hpky9c7qxzdraft","cause":"CREATED1,"ref":"claim","title":"Café in 東京","body":"It''s *due*","data":{"amount":300,"currency":"EUR"}}', '');
INSERT INTO events VALUES (56, 1798688869643303, 'QUORUM_CHANGED', 'expense', '1dbbd31988f0e318c2243f3051bff1431af154036eedf5f3560f4707f5b3c063', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad8562026-12-31T03:47:49.643303deeexpense","ref":"claim	1.hpky9c7qxzdraft', '');
INSERT INTO events VALUES (57, 1798688869643303, 'TASK_MOVED', 'expense', 'cfdafe66eb554d13a8d967e51bf756e0392834f44b0b9fef899cdc5f30c060b9', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad857MOVED","at":"2026-12-31T03:47:49.646819deeexpense12.hpky9c7tnn","fromStep":"drafttriage","cause":"SUBMITTED1,"ref":"claim"}', '');
INSERT INTO events VALUES (58, 1798688869643303, 'QUORUM_CHANGED', 'expense', 'b72fb73b352e7a091b121d4d1fc19dc535edf594ea29a59ed70385d909e6f0c7', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad8582026-12-31T03:47:49.646819deeexpense","ref":"claim	2.hpky9c7tnntriageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]}}', '');
INSERT INTO events VALUES (59, 1798688869643303, 'TASK_MOVED', 'expense', 'bb1e2d59017b77a1c2212d1cfad435389836df68d64b0cd20fb0d4e6d047a91d', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad859MOVED","at":"2026-12-31T03:47:49.646819deeexpense13.hpky9c7tnn","fromStep":"triagemanager","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (60, 1798688869643303, 'SEAT_ADDED', 'expense', '9a7aae0766d2b3f2373833fe9a455ce87ef650f69b5b9e0e3c1908219c1cf706', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad860","type":"SEAT_ADDED","at":"2026-12-31T03:47:49.646819deeexpense","ref":"claim","seat":{"id":".4.hpky9c7tnnexpensemanager"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO","createdAt":"2026-12-31T03:47:49.646819Z"}}', '');
INSERT INTO events VALUES (61, 1798688869643303, 'MARKER_CHANGED', 'expense', 'd9fa9c2e2e80b2a0653e5b40320f7000623ed6d22a72a85302f18be5a0539230', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad861","type":"MARKER_CHANGED","at":"2026-12-31T03:47:49.646819deeexpense","ref":"claim","marker":{"entryId":".3.hpky9c7tnn","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:47:49.646819Z"}}', '');
INSERT INTO events VALUES (62, 1798688869643303, 'QUORUM_CHANGED', 'expense', 'a9755352a71053bdb068a699aaa477081872c816f646807b85b37aee5c11cbc1', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad8622026-12-31T03:47:49.646819deeexpense","ref":"claim	3.hpky9c7tnnmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (63, 1798688869643303, 'DECISION_RECORDED', 'expense', 'bdba97971c821d9f03d3c33c48b8d5e9395f23ff1b617234c693515ae4268df3', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad8632026-12-31T03:47:49.649403anaexpense","ref":"claim
5.hpky9c7vnf"3.hpky9c7tnnexpensemanager1manager.4.hpky9c7tnnana","deciderKind":"HUMAN","verdict":"REJECT","createdAt":"2026-12-31T03:47:49.649403Z"}}', '');
INSERT INTO events VALUES (64, 1798688869643303, 'QUORUM_CHANGED', 'expense', '68b9e2e674c87145eefb46788cd354a69d7b29605d773523acad976f70b23daf', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad8642026-12-31T03:47:49.649403anaexpense","ref":"claim	3.hpky9c7tnnmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1111,"met":true}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (65, 1798688869643303, 'TASK_MOVED', 'expense', 'de9780ca11f5e7dc1004cebb4aac1e5e5e41cc04899f78ba07d9224d6d147c33', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad865MOVED","at":"2026-12-31T03:47:49.649403anaexpense16.hpky9c7vnf","fromStep":"managerrejected","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (66, 1798688869643303, 'QUORUM_CHANGED', 'expense', 'db38800d6a290f8f6e18cab3fdab40907e00458e8e6b392f8a7cf2c924c2472d', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad8662026-12-31T03:47:49.649403anaexpense","ref":"claim	6.hpky9c7vnfrejected', '');
INSERT INTO events VALUES (67, 1798688869643303, 'TASK_CLOSED', 'expense', '254340a370df9632bc6f63f9d9a31f382d8549e5a8623b4c3cbdfd129b54e3af', '01a2ca36-0d0b-74bc-b1df-d66ce99f1ad867CLOSED","at":"2026-12-31T03:47:49.649403anaexpense16.hpky9c7vnfrejected1,"outcome":"REJECTED","ref":"claim"}', '');
INSERT INTO events VALUES (75, 1798688869651968, 'TASK_DELETED', 'expense', 'b5f1f7a9a2eaaad32e6074c21fdc40ce9fb34e8849f895a6ca11ab5a467881a5', '{"v":1,"cursor":"75","type":"TASK_DELETED","at":"2026-12-31T03:47:49.661726Z","actor":"root","taskId":"01a2ca36-0d13-7f20-8e3a-34dadf6b9556","workflow":"expense","detail":{"chain":"fff8c9230d1480e7a1dfeb650ba61ecdd435ead8f6820ca5b884c6478f7190d8","erased":[[68,74]]}}', '');
INSERT INTO events VALUES (76, 1798688869671622, 'TASK_CREATED', 'expense', '0ce5882ffeea67d2f831be2ea7b59ac0fe9c4252b71eb3df7a8210e1ffda64bf', '01a2ca36-0d27-79b8-89b5-a4f85b4fb21976CREATED","at":"2026-12-31T03:47:49.671622deeexpense11.hpky9c8csmdraft","cause":"CREATED1,"ref":"claim","title":"Café in 東京","body":"It''s *due*","data":{"amount":400,"currency":"EUR"}}', '');
INSERT INTO events VALUES (77, 1798688869671622, 'QUORUM_CHANGED', 'expense', '35fe4ac4d4958b69f770353da47a0a33bd3bcbf93991c0ccd4b7668420214a6e', '01a2ca36-0d27-79b8-89b5-a4f85b4fb219772026-12-31T03:47:49.671622deeexpense","ref":"claim	1.hpky9c8csmdraft', '');
INSERT INTO events VALUES (78, 1798688869671622, 'TASK_MOVED', 'expense', '8077ab3683cfedb71b6d05222c97f2204a6e248fea661ad75b5b0bf13ec8a6e1', '01a2ca36-0d27-79b8-89b5-a4f85b4fb21978MOVED","at":"2026-12-31T03:47:49.679846deeexpense12.hpky9c8j52","fromStep":"drafttriage","cause":"SUBMITTED1,"ref":"claim"}', '');
INSERT INTO events VALUES (79, 1798688869671622, 'QUORUM_CHANGED', 'expense', '42f677584b68d41b8d8b8f6fafd0c49d81981c236dbc8b04b2d4bcca12e052cb', '01a2ca36-0d27-79b8-89b5-a4f85b4fb219792026-12-31T03:47:49.679846deeexpense","ref":"claim	2.hpky9c8j52triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]}}', '');
INSERT INTO events VALUES (80, 1798688869671622, 'TASK_MOVED', 'expense', '4b7aa93a45ab8f5c0f34dbdcbeb571d828db842267f361c59fe094f544d5f162', '01a2ca36-0d27-79b8-89b5-a4f85b4fb21980MOVED","at":"2026-12-31T03:47:49.679846deeexpense13.hpky9c8j52","fromStep":"triagemanager","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (81, 1798688869671622, 'SEAT_ADDED', 'expense', '5745c4c2ddbb82119c0950a1bd1067194c3a9c3968599075d254bf9ade37ace6', '01a2ca36-0d27-79b8-89b5-a4f85b4fb21981","type":"SEAT_ADDED","at":"2026-12-31T03:47:49.679846deeexpense","ref":"claim","seat":{"id":".4.hpky9c8j52expensemanager"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO","createdAt":"2026-12-31T03:47:49.679846Z"}}', '');
INSERT INTO events VALUES (82, 1798688869671622, 'MARKER_CHANGED', 'expense', 'e8b7a89d817b6245261515f0215b593bda4a4c1855c54f5877569287d582b9bc', '01a2ca36-0d27-79b8-89b5-a4f85b4fb21982","type":"MARKER_CHANGED","at":"2026-12-31T03:47:49.679846deeexpense","ref":"claim","marker":{"entryId":".3.hpky9c8j52","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:47:49.679846Z"}}', '');
INSERT INTO events VALUES (83, 1798688869671622, 'QUORUM_CHANGED', 'expense', '5ecac98e28bc4caad2ba8017891c655dcaae62f25d86fb674f4ea21054b21d4f', '01a2ca36-0d27-79b8-89b5-a4f85b4fb219832026-12-31T03:47:49.679846deeexpense","ref":"claim	3.hpky9c8j52managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (84, 1798688869671622, 'DECISION_RECORDED', 'expense', 'c55255757eb728d86e099becdd322c9051225c4b5e3c393a2f890aac282febd8', '01a2ca36-0d27-79b8-89b5-a4f85b4fb219842026-12-31T03:47:49.68236anaexpense","ref":"claim
5.hpky9c8l2w"3.hpky9c8j52expensemanager1manager.4.hpky9c8j52ana","deciderKind":"HUMAN","verdict":"REQUEST_CHANGES","createdAt":"2026-12-31T03:47:49.68236Z"}}', '');
INSERT INTO events VALUES (85, 1798688869671622, 'QUORUM_CHANGED', 'expense', 'a1c3f9de364605d3300740545e56a1aae08c0b8980fe1deb45a8c2af9d35b799', '01a2ca36-0d27-79b8-89b5-a4f85b4fb219852026-12-31T03:47:49.68236anaexpense","ref":"claim	3.hpky9c8j52managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1111,"met":true}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1111,"met":true}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (86, 1798688869671622, 'DECISION_SUPERSEDED', 'expense', '7298b48292ab0bdf9a8ca063887d504139d19f75cada6d4b6ce7ca0e3b000979', '01a2ca36-0d27-79b8-89b5-a4f85b4fb21986","type":"DECISION_SUPERSEDED","at":"2026-12-31T03:47:49.68236anaexpense","ref":"claim
5.hpky9c8l2w"3.hpky9c8j52expensemanager1manager.4.hpky9c8j52ana","deciderKind":"HUMAN","verdict":"REQUEST_CHANGES","createdAt":"2026-12-31T03:47:49.68236Z","supersededAt":"2026-12-31T03:47:49.68236Z","supersededBy":"REWORK","outlastedEntry":true}}', '');
INSERT INTO events VALUES (87, 1798688869671622, 'TASK_MOVED', 'expense', '2a0e78f80dc27736dd9576aa987a43c1944bc542c0aa984458a09d252169fcc5', '01a2ca36-0d27-79b8-89b5-a4f85b4fb21987MOVED","at":"2026-12-31T03:47:49.68236anaexpense16.hpky9c8l2w","fromStep":"managerdraft","cause":"GATE","rework":true,"revision":1,"ref":"claim"}', '');
INSERT INTO events VALUES (88, 1798688869671622, 'QUORUM_CHANGED', 'expense', 'c5ddac6840c496391b6614f18454e2cdceb15a9689a3931823262bddcbbee666', '01a2ca36-0d27-79b8-89b5-a4f85b4fb219882026-12-31T03:47:49.68236anaexpense","ref":"claim	6.hpky9c8l2wdraft', '');
INSERT INTO events VALUES (89, 1798688869671622, 'TASK_REVISED', 'expense', '3f020a1104a8acf0e17bf50a40fe39d591c72d25693033cce54c5d9897cd0c25', '01a2ca36-0d27-79b8-89b5-a4f85b4fb21989REVISED","at":"2026-12-31T03:47:49.684107deeexpense16.hpky9c8l2wdraft2,"ref":"claim","title":"Train to Lyon","body":"It''s *due*","data":{"amount":400,"currency":"EUR"}}', '');
INSERT INTO events VALUES (90, 1798688869685968, 'TASK_CREATED', 'release', 'c8dd87e1d3e246d812c60427332346de638e34eafc3db189d576dff004ac4254', '01a2ca36-0d35-7f20-be61-b93dd56fbe8c90CREATED","at":"2026-12-31T03:47:49.685968deerelease11.hpky9c8nv4draft","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (91, 1798688869685968, 'QUORUM_CHANGED', 'release', '48da06de937352957a49cca1856fc5b5905b7fbd3950b1e37228b620005704bb', '01a2ca36-0d35-7f20-be61-b93dd56fbe8c912026-12-31T03:47:49.685968deerelease	1.hpky9c8nv4draft', '');
INSERT INTO events VALUES (92, 1798688869685968, 'TASK_MOVED', 'release', 'dff7d388a210d0ce7744e4f773e698a8b26547be8558d50bd341a102dcf02417', '01a2ca36-0d35-7f20-be61-b93dd56fbe8c92MOVED","at":"2026-12-31T03:47:49.68733deerelease12.hpky9c8owy","fromStep":"draftreview","cause":"SUBMITTED1}', '');
INSERT INTO events VALUES (93, 1798688869685968, 'QUORUM_CHANGED', 'release', '38ed1d446378083e4b31f98a380ffdcffed2936d8aa7906e6a2a1cd0565adf88', '01a2ca36-0d35-7f20-be61-b93dd56fbe8c932026-12-31T03:47:49.68733deerelease	2.hpky9c8owyreviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy0,"minPeople":3,"rules":[{"role":"approver2202,"met":false},{"role":"security1101', '');
INSERT INTO events VALUES (94, 1798688869685968, 'DECISION_RECORDED', 'release', '46819897fd250e26ecf82010427b8038a9704748d76e890ec502b2ef0c8dd62b', '01a2ca36-0d35-7f20-be61-b93dd56fbe8c942026-12-31T03:47:49.688745anarelease
3.hpky9c8q09"2.hpky9c8owyreleasereview1approver01a2ca36-0ccf-70dd-8dd9-07bae752632cana2026-12-31T03:47:49.688745Z"}}', '');
INSERT INTO events VALUES (95, 1798688869685968, 'QUORUM_CHANGED', 'release', '2c3017f3741e6ccf423dacb675dcf1f1b82f598d5c89705989cf327d5193681c', '01a2ca36-0d35-7f20-be61-b93dd56fbe8c952026-12-31T03:47:49.688745anarelease	2.hpky9c8owyreviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy1,"minPeople":3,"rules":[{"role":"approver2212,"met":false},{"role":"security1101', '');
INSERT INTO events VALUES (96, 1798688869689806, 'TASK_CREATED', 'release', 'b716d08064caa33e574536d22232bc53c8c2516dc79875eaaf1734cba2844068', '01a2ca36-0d39-7c98-a780-f3e4211ec3f396CREATED","at":"2026-12-31T03:47:49.689806deerelease11.hpky9c8qtqdraft","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (97, 1798688869689806, 'QUORUM_CHANGED', 'release', '77aee195f8c4bcb1aabc8eb01e3934769abec230976a3c43d21e052be93f9dcc', '01a2ca36-0d39-7c98-a780-f3e4211ec3f3972026-12-31T03:47:49.689806deerelease	1.hpky9c8qtqdraft', '');
INSERT INTO events VALUES (98, 1798688869689806, 'TASK_MOVED', 'release', 'ee4c42f2616d7315096876239c07ac4453f17511810c840b1e7575cd42f993af', '01a2ca36-0d39-7c98-a780-f3e4211ec3f398MOVED","at":"2026-12-31T03:47:49.691418deerelease12.hpky9c8s2i","fromStep":"draftreview","cause":"SUBMITTED1}', '');
INSERT INTO events VALUES (99, 1798688869689806, 'QUORUM_CHANGED', 'release', '261002785221393fcda9645cd9a0d15fda768f68dc2ad1d02c1c776d6d21bb4a', '01a2ca36-0d39-7c98-a780-f3e4211ec3f3992026-12-31T03:47:49.691418deerelease	2.hpky9c8s2ireviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy0,"minPeople":3,"rules":[{"role":"approver2202,"met":false},{"role":"security1101', '');
INSERT INTO events VALUES (100, 1798688869689806, 'DECISION_RECORDED', 'release', 'c7d13f8640c3d02f6c4e9d6c57cf94715f6eef227f0e871e6ff55232a109b1fa', '01a2ca36-0d39-7c98-a780-f3e4211ec3f31002026-12-31T03:47:49.692551anarelease
3.hpky9c8sxz"2.hpky9c8s2ireleasereview1approver01a2ca36-0ccf-70dd-8dd9-07bae752632cana2026-12-31T03:47:49.692551Z"}}', '');
INSERT INTO events VALUES (101, 1798688869689806, 'QUORUM_CHANGED', 'release', 'e5ba2fe256cd3c3a24963d9609ed854df6aaf10cf2cc6630aa4a753a41b7a432', '01a2ca36-0d39-7c98-a780-f3e4211ec3f31012026-12-31T03:47:49.692551anarelease	2.hpky9c8s2ireviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy1,"minPeople":3,"rules":[{"role":"approver2212,"met":false},{"role":"security1101', '');
INSERT INTO events VALUES (102, 1798688869689806, 'DECISION_RECORDED', 'release', 'f21e00e8c1674beeff92c51fb732adb054b1d9520a6593755e3a053391ae6df0', '01a2ca36-0d39-7c98-a780-f3e4211ec3f31022026-12-31T03:47:49.693652bobrelease
4.hpky9c8tsk"2.hpky9c8s2ireleasereview1approver01a2ca36-0ccf-70dd-8dd9-07bae752632cbob2026-12-31T03:47:49.693652Z"}}', '');
INSERT INTO events VALUES (103, 1798688869689806, 'QUORUM_CHANGED', 'release', '2f0a150768646c246daade169cdc63cb8f107ee947e603afade1a83d7088fe2d', '01a2ca36-0d39-7c98-a780-f3e4211ec3f31032026-12-31T03:47:49.693652bobrelease	2.hpky9c8s2ireviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy2,"minPeople":3,"rules":[{"role":"approver2222,"met":true},{"role":"security1101', '');
INSERT INTO events VALUES (104, 1798688869689806, 'DECISION_RECORDED', 'release', 'e859b537ceac7586f2aec4823d6340e972370049adbc89cb812ba07ca5f31cf3', '01a2ca36-0d39-7c98-a780-f3e4211ec3f31042026-12-31T03:47:49.694673everelease
5.hpky9c8ukx"2.hpky9c8s2ireleasereview1security01a2ca36-0ccf-70de-959e-475634d0e455eve","deciderKind":"HUMAN","onBehalfOf":"cy","verdict":"APPROVE","createdAt":"2026-12-31T03:47:49.694673Z"}}', '');
INSERT INTO events VALUES (105, 1798688869689806, 'QUORUM_CHANGED', 'release', 'd5068cf45fbab2dfed3e030bf72afa1a5765f96157a31bc6f7de2c410b36e73b', '01a2ca36-0d39-7c98-a780-f3e4211ec3f31052026-12-31T03:47:49.694673everelease	2.hpky9c8s2ireviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy3,"minPeople":3,"rules":[{"role":"approver2222,"met":true},{"role":"security1111', '');
INSERT INTO events VALUES (106, 1798688869689806, 'TASK_MOVED', 'release', 'c50cfc41addf46b71c7cc3e59c2f406997f53e2f83910793e62420fb4ccd178d', '01a2ca36-0d39-7c98-a780-f3e4211ec3f3106MOVED","at":"2026-12-31T03:47:49.694673everelease16.hpky9c8ukx","fromStep":"reviewdeploy","cause":"GATE1}', '');
INSERT INTO events VALUES (107, 1798688869689806, 'MARKER_CHANGED', 'release', 'abfde7d361a0eef6df2e7909c31fd5ced6b7d4d3c8e6ef73aea7d1867d201bce', '01a2ca36-0d39-7c98-a780-f3e4211ec3f3107","type":"MARKER_CHANGED","at":"2026-12-31T03:47:49.694673everelease","marker":{"entryId":".6.hpky9c8ukx","position":0,"kind":"JOB","name":"deploy","state":"READY","epoch":0,"attempts":1,"readyAt":"2026-12-31T03:47:49.694673Z"}}', '');
INSERT INTO events VALUES (108, 1798688869689806, 'QUORUM_CHANGED', 'release', '06a05413c3f17fc3c091ec080ff04c9121b9988d274a8f85b766717925233730', '01a2ca36-0d39-7c98-a780-f3e4211ec3f31082026-12-31T03:47:49.694673everelease	6.hpky9c8ukxdeployshipped0,"minPeople":0,"rules":[]}],"blockers":[{"code":"ACTION_PENDING","message":"job \"deploy\" has not finished","position":0}]}}', '');
INSERT INTO events VALUES (109, 1798688869689806, 'MARKER_CHANGED', 'release', '8f99ce5d20a561bfe7fe3d67e7947c75cb831b939e1eeac45de5ea224a0e5c60', '01a2ca36-0d39-7c98-a780-f3e4211ec3f3109","type":"MARKER_CHANGED","at":"2026-12-31T03:47:49.703273deploy-botrelease","marker":{"entryId":".6.hpky9c8ukx","position":0,"kind":"JOB","name":"deploy","state":"IN_PROGRESS","epoch":1,"attempts":1,"operationId":"first","claimedBy":"deploy-bot","readyAt":"2026-12-31T03:47:49.694673Z","claimedAt":"2026-12-31T03:47:49.703273Z","leaseExpiresAt":"2026-12-31T03:57:49.703273Z"}}', '');
INSERT INTO events VALUES (110, 1798688869706758, 'TASK_CREATED', 'timed', 'dbf24371829ce4964627556cdcedebeb0f2e3ce30ec1285c41bd80cb0176b46e', '01a2ca36-0d4a-7bd8-a0f7-af7421869d49110CREATED","at":"2026-12-31T03:47:49.706758deetimed11.hpky9c93wmreview","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (111, 1798688869706758, 'QUORUM_CHANGED', 'timed', 'cddd22247850f6f4c1643addcc750a2a06be2c05efe6ce28f50a168147ffec07', '01a2ca36-0d4a-7bd8-a0f7-af7421869d491112026-12-31T03:47:49.706758deetimed	1.hpky9c93wmreviewapproved0approver1101', '');
INSERT INTO events VALUES (112, 1798688869685968, 'TASK_COMMENTED', 'release', 'e57a7bc1a209add484947ee48b587aa51ad63e3e68ff5ec9a4aad0946bb08b5a', '01a2ca36-0d35-7f20-be61-b93dd56fbe8c112COMMENTED","at":"2026-12-31T03:47:49.711841deerelease12.hpky9c8owyreview1,"comment":"Ready when you are"}', '');
INSERT INTO events VALUES (113, 0, 'CALENDAR_CHANGED', '', '38514806220e706d23bddbecca2d9bac5c73c774c6a0a9286140c717dd51d303', '{"v":1,"cursor":"113","type":"CALENDAR_CHANGED","at":"2026-12-31T03:47:49.840204Z","actor":"root","subject":"office","detail":{"addedClosures":[{"from":"2020-12-24","until":"2020-12-27","reason":"Natal"}],"hours":[],"removedClosures":[],"version":1,"zone":"Europe/Lisbon"}}', '');
INSERT INTO events VALUES (114, 0, 'WORKFLOW_APPLIED', 'quoted', '9dc092cfb85e18e704a02be954928ea4d09c8941108548f905a9af848935b471', '{"v":1,"cursor":"114","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:47:49.851033Z","actor":"admin","workflow":"quoted","version":1,"subject":"quoted","detail":{"source":"name: quoted\ndecide_in: [slack]\nfields:\n  quote: {type: file, required: true}\n  total: {type: number, required: true, decimals: 2}\nsteps:\n  - name: review\n    seats: {approver: [ana, bob]}\n    amend: [total]\n    answers: {cost_centre: {type: string}}\n    gates: [{to: ordered, during: office, need: [{role: approver, approvals: 1, per: seat, in_order: true}]}]\n    timers: [{after: 8h, calendar: office, remind: true}]\n  - {name: ordered, outcome: approved}\n"}}', '');
INSERT INTO events VALUES (115, 1798688869882133, 'TASK_CREATED', 'quoted', 'be22b9c025f5d4185426f210870c29eb1a109ac80a790de3c90274db7bd7f9d8', '01a2ca36-0dfa-7214-a8b9-698639ced9b2115CREATED","at":"2026-12-31T03:47:49.882133deequoted11.hpky9ccv85review","cause":"CREATED1,"title":"A task","body":"","data":{"quote":{"name":"quote.txt","sha256":"65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a","size":12},"total":99.90}}', '');
INSERT INTO events VALUES (116, 1798688869882133, 'QUORUM_CHANGED', 'quoted', '6596188ad72e8a728507c7f4f3845cfc312512cda85c39355dd4711bf83a00bf', '01a2ca36-0dfa-7214-a8b9-698639ced9b21162026-12-31T03:47:49.882133deequoted	1.hpky9ccv85reviewordered0approver1202,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana"01},{"holder":"bob"01}]}]}],"blockers":[]}}', '');
INSERT INTO events VALUES (117, 1798688869882133, 'TASK_REVISED', 'quoted', '29453432c8a91c0168464dc135e0914105232c3a3e4b2d053b4f316503429afa', '01a2ca36-0dfa-7214-a8b9-698639ced9b2117REVISED","at":"2026-12-31T03:47:49.885838anaquoted11.hpky9ccv85review2,"title":"A task","body":"","data":{"quote":{"name":"quote.txt","sha256":"65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a","size":12},"total":89.90},"amendment":{"role":"approver","changes":[{"field":"total","from":99.90,"to":89.90}]}}', '');
INSERT INTO events VALUES (118, 1798688869882133, 'TASK_MOVED', 'quoted', '02becf1c4270b8805b8fbf2735ad21796d99fcdb3e7f5a79d79d51c4fe9a0628', '01a2ca36-0dfa-7214-a8b9-698639ced9b2118MOVED","at":"2026-12-31T03:47:49.885838anaquoted12.hpky9ccy32","fromStep":"reviewreview","cause":"REVISED","rework":true,"revision":2}', '');
INSERT INTO events VALUES (119, 1798688869882133, 'QUORUM_CHANGED', 'quoted', '992a06bc08bd208874c5f57303dc9951d19223109d901c92a924caf875260512', '01a2ca36-0dfa-7214-a8b9-698639ced9b21192026-12-31T03:47:49.885838anaquoted	2.hpky9ccy32reviewordered0approver1202,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana"01},{"holder":"bob"01}]}]}],"blockers":[]}}', '');
INSERT INTO events VALUES (120, 1798688869882133, 'DECISION_RECORDED', 'quoted', 'ac7cd676521f1c1a828c3ff1e088dcff25c05073bf05bb38c7b6a56fb395459e', '01a2ca36-0dfa-7214-a8b9-698639ced9b21202026-12-31T03:47:49.885838anaquoted
3.hpky9ccy32"2.hpky9ccy32quotedreview2approver01a2ca36-0ddb-70e9-b274-b050ead26f25ana2026-12-31T03:47:49.885838Z","answers":{"cost_centre":"CC-1"}}}', '');
INSERT INTO events VALUES (121, 1798688869882133, 'QUORUM_CHANGED', 'quoted', '63acaf8d6f6876b0630925f696b9568875dfa3404858a0bab6bbccccf8f78443', '01a2ca36-0dfa-7214-a8b9-698639ced9b21212026-12-31T03:47:49.885838anaquoted	2.hpky9ccy32reviewordered1approver1212,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana"11},{"holder":"bob"01}]}]}],"blockers":[]}}', '');
INSERT INTO events VALUES (122, 0, 'WORKFLOW_ARCHIVED', 'timed', '7d2654b14862fae328bd399714d3e3cfe6fb0b1446b2dacbb8e23eabac4156c0', '{"v":1,"cursor":"122","type":"WORKFLOW_ARCHIVED","at":"2026-12-31T03:47:49.894501Z","actor":"root","workflow":"timed","version":1,"subject":"timed","detail":{"archived":true}}', '');
INSERT INTO events VALUES (123, 0, 'SPACE_CHANGED', '', 'dbaa730015d1b61f3ee043ec6ffa9e92a213379b30b3e4374dad0f75b5272126', '{"v":1,"cursor":"123","type":"SPACE_CHANGED","at":"2026-12-31T03:47:49.972169Z","actor":"admin","subject":"acme","detail":{"change":"created"}}', '');
INSERT INTO events VALUES (124, 0, 'ACTOR_CHANGED', '', '37b6e6fc6c17b0ae31d054920edd950a9985aed0a3a16ff329219802e5450221', '{"v":1,"cursor":"124","type":"ACTOR_CHANGED","at":"2026-12-31T03:47:50.003703Z","subject":"sso-9724bb9dc7cf","detail":{"active":true,"admin":false,"auditor":false,"created":true,"issuer":"https://id.example.com","kind":"HUMAN","name":"Fay"}}', '');
INSERT INTO events VALUES (125, 0, 'GROUP_CHANGED', '', 'd7bc2e17cd4f94a10f94278436251173b228100f3b8b126462f4b2d1fd62a097', '{"v":1,"cursor":"125","type":"GROUP_CHANGED","at":"2026-12-31T03:47:50.003703Z","subject":"staff","detail":{"added":["sso-9724bb9dc7cf"],"issuer":"https://id.example.com","removed":[]}}', '');
INSERT INTO events VALUES (126, 0, 'GROUP_CHANGED', '', '481f4e673c5bdbbf5a4030847925fcde44d47fba3e9cd125b674fe3a66bf682e', '{"v":1,"cursor":"126","type":"GROUP_CHANGED","at":"2026-12-31T03:47:50.100239Z","actor":"admin","subject":"finance","detail":{"added":["bob"],"removed":[]}}', '');
INSERT INTO events VALUES (127, 0, 'WEBHOOK_CHANGED', '', '8d4cad3d97210002b8e1034e70a5976b4569e54a49c607cc12972a2531064f9b', '{"v":1,"cursor":"127","type":"WEBHOOK_CHANGED","at":"2026-12-31T03:47:50.11128Z","actor":"admin","subject":"01a2ca36-0cdf-7b2f-ac42-5b6797b14a41","detail":{"change":"updated","enabled":true,"format":"STANDARD","origin":"http://127.0.0.1:35657","types":["TASK_COMMENTED","TASK_DELETED"],"workflow":null}}', '');
INSERT INTO events VALUES (128, 0, 'WEBHOOK_CHANGED', '', '2efcd2b0f13df7083bd74be9c087675b23748d7358807f4f90b3e948dc3c70f2', '{"v":1,"cursor":"128","type":"WEBHOOK_CHANGED","at":"2026-12-31T03:47:50.114889Z","actor":"admin","subject":"01a2ca36-0ee3-7040-a78f-9a0008e44538","detail":{"change":"created","enabled":true,"format":"STANDARD","origin":"http://127.0.0.1:35657","types":[],"workflow":null}}', '');
INSERT INTO events VALUES (129, 0, 'WEBHOOK_CHANGED', '', '01e0de436ca4b63695a81a2f8677d26a121e735bd1436b76944026bbdb0dae58', '{"v":1,"cursor":"129","type":"WEBHOOK_CHANGED","at":"2026-12-31T03:47:50.11954Z","actor":"admin","subject":"01a2ca36-0ee3-7040-a78f-9a0008e44538","detail":{"change":"deleted","enabled":true,"format":"STANDARD","origin":"http://127.0.0.1:35657","types":[],"workflow":null}}', '');
INSERT INTO recounts VALUES ('holder', 'group:everyone', 21);
INSERT INTO recounts VALUES ('holder', 'sso-9724bb9dc7cf', 21);
INSERT INTO recounts VALUES ('holder', 'group:staff', 21);
INSERT INTO recounts VALUES ('holder', 'group:finance', 22);
INSERT INTO webhooks VALUES ('01a2ca36-0cdf-7b2f-ac42-5b6797b14a41', 'whsec_3AW+CbAuYF570IOEKZ8nFlgOcfQ/ZeReXL0jU9uE0uQ=', '{"id":"01a2ca36-0cdf-7b2f-ac42-5b6797b14a41","url":"http://127.0.0.1:35657","format":"STANDARD","types":["TASK_COMMENTED","TASK_DELETED"],"workflow":null,"enabled":true}', '', 0);
INSERT INTO channels VALUES ('mail', 1798688869557652, 125, 1, 0, 0);
INSERT INTO channels VALUES ('slack', 1798688869559257, 125, 0, 0, 0);
INSERT INTO channels VALUES ('01a2ca36-0cdf-7b2f-ac42-5b6797b14a41', 1798688869599627, 126, 0, 0, 0);
INSERT INTO deliveries VALUES ('01a2ca36-0cdf-7b2f-ac42-5b6797b14a41_112_e57a7bc1', '01a2ca36-0cdf-7b2f-ac42-5b6797b14a41', 112, '', '', 'PENDING', 1798688871807040, 1, 1798688869807040, 500, 'the receiver answered 500 Internal Server Error');
INSERT INTO deliveries VALUES ('34acf66c9bae2977a8855da90411a8eb', 'mail', 39, 'dee', 'CLOSED', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('1e3d8b54937f641960676633dba11ec4', 'mail', 54, 'dee', 'CLOSED', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('16863792c4c2e1a25b26afc371ad137e', 'mail', 67, 'dee', 'CLOSED', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('03622ce8542450a29c90731fed359d0b', 'mail', 87, 'dee', 'SENT_BACK', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('5c591ddc138824f92903e5c934254839', 'mail', 112, 'bob', 'ASKED', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('ca8c7d03ff1a879078ad15885ec41ba9', 'mail', 112, 'cy', 'ASKED', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('870383bd985c5fffd08b1443d351667e', 'mail', 112, 'eve', 'ASKED', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('9f4415bb6682b934381f57a26b46af00', 'mail', 111, 'ana', 'ASKED', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('89ad175b50e1ebef9a54fd6a0ae054bf', 'mail', 117, 'dee', 'AMENDED', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('93410c8e1492c78e22cef3de81c9a459', 'mail', 121, 'bob', 'ASKED', 'PENDING', 1798688870007092, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('09b2bcf646126d09c8052000418d5944', 'slack', 112, 'bob', '', 'PENDING', 1798685270035751, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('d9b1bd8fabdffddf6913726ffc473a03', 'slack', 112, 'cy', '', 'PENDING', 1798685270035751, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('84ad3cf47e6566cf8d523000d89783ae', 'slack', 112, 'eve', '', 'PENDING', 1798685270035751, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('cba5eb567470e3af549c10a46960d9e8', 'slack', 111, 'ana', '', 'PENDING', 1798685270035751, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('f15c4543c1f76ba943e6241f9180ddc6', 'slack', 121, 'bob', '', 'PENDING', 1798685270035751, 0, 0, 0, '');
INSERT INTO asked VALUES (1798688869671622, '01a2ca36-0d27-79b8-89b5-a4f85b4fb219.6.hpky9c8l2w', '');
INSERT INTO asked VALUES (1798688869685968, '01a2ca36-0d35-7f20-be61-b93dd56fbe8c.2.hpky9c8owy', 'bob cy eve');
INSERT INTO asked VALUES (1798688869689806, '01a2ca36-0d39-7c98-a780-f3e4211ec3f3.6.hpky9c8ukx', '');
INSERT INTO asked VALUES (1798688869706758, '01a2ca36-0d4a-7bd8-a0f7-af7421869d49.1.hpky9c93wm', 'ana');
INSERT INTO asked VALUES (1798688869882133, '01a2ca36-0dfa-7214-a8b9-698639ced9b2.2.hpky9ccy32', 'bob');
INSERT INTO group_claims VALUES ('sso-9724bb9dc7cf', 'digest', 1798688870003604);
INSERT INTO signing_keys VALUES (0, 'c2f5ef9db97d5727', 'nUf5FMle4LNCx5hHnSRMqH4bZHSUhmI/2tGTkz1ClDY=', '', 1798688869600781, 0, 0);
INSERT INTO signing_keys VALUES (1, 'ee1190bcd47df32f', 'UAKCNSTPpMuXU+1LxvmVoTpq4n7hv6j4awpJG8x5ofQ=', 'LgL9iUYku+2lpOY96tWURfZ19jcXU13YZpPOlFMN0JBQAoI1JM+ky5dT7UvG+ZWhOmrifuG/qPhrCkkbzHmh9A==', 1798688869622386, 0, 0);
INSERT INTO earlier_settings VALUES ('01a2ca36-0cdf-7b2f-ac42-5b6797b14a41', 122, 126, '{"id":"01a2ca36-0cdf-7b2f-ac42-5b6797b14a41","url":"http://127.0.0.1:35657","format":"STANDARD","types":["TASK_COMMENTED"],"workflow":null,"enabled":true}');
INSERT INTO deleted_webhooks VALUES ('01a2ca36-0ee3-7040-a78f-9a0008e44538');
INSERT INTO files VALUES ('01a2ca36-0ddb-7d36-8962-7c50ba479dac', 'dee', '0c4b5235476d10043fc02b29279c877c1ed74729caf089583fcf4cc99b379010', 14, 1798688869857498, 1798775269857498);
INSERT INTO files VALUES ('01a2ca36-0de2-736e-8842-aa667c7b1146', 'dee', '65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a', 12, 1798688869873413, 0);
INSERT INTO file_chunks VALUES ('01a2ca36-0ddb-7d36-8962-7c50ba479dac', 0, X'6E65766572206174746163686564');
INSERT INTO file_chunks VALUES ('01a2ca36-0de2-736e-8842-aa667c7b1146', 0, X'436166C3A92C2032206B670A');
INSERT INTO task_files VALUES (1798688869882133, '65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a', '01a2ca36-0de2-736e-8842-aa667c7b1146', 'quote.txt');
INSERT INTO terms VALUES (0, 1798688869685968, 'a');
INSERT INTO terms VALUES (0, 1798688869689806, 'a');
INSERT INTO terms VALUES (0, 1798688869706758, 'a');
INSERT INTO terms VALUES (0, 1798688869882133, 'a');
INSERT INTO terms VALUES (0, 1798688869605974, 'cafe');
INSERT INTO terms VALUES (0, 1798688869623580, 'cafe');
INSERT INTO terms VALUES (0, 1798688869643303, 'cafe');
INSERT INTO terms VALUES (0, 1798688869605974, 'claim');
INSERT INTO terms VALUES (0, 1798688869623580, 'claim');
INSERT INTO terms VALUES (0, 1798688869643303, 'claim');
INSERT INTO terms VALUES (0, 1798688869671622, 'claim');
INSERT INTO terms VALUES (0, 1798688869605974, 'eur');
INSERT INTO terms VALUES (0, 1798688869623580, 'eur');
INSERT INTO terms VALUES (0, 1798688869643303, 'eur');
INSERT INTO terms VALUES (0, 1798688869671622, 'eur');
INSERT INTO terms VALUES (0, 1798688869605974, 'in');
INSERT INTO terms VALUES (0, 1798688869623580, 'in');
INSERT INTO terms VALUES (0, 1798688869643303, 'in');
INSERT INTO terms VALUES (0, 1798688869671622, 'lyon');
INSERT INTO terms VALUES (0, 1798688869685968, 'task');
INSERT INTO terms VALUES (0, 1798688869689806, 'task');
INSERT INTO terms VALUES (0, 1798688869706758, 'task');
INSERT INTO terms VALUES (0, 1798688869882133, 'task');
INSERT INTO terms VALUES (0, 1798688869671622, 'to');
INSERT INTO terms VALUES (0, 1798688869671622, 'train');
INSERT INTO terms VALUES (0, 1798688869605974, '京');
INSERT INTO terms VALUES (0, 1798688869623580, '京');
INSERT INTO terms VALUES (0, 1798688869643303, '京');
INSERT INTO terms VALUES (0, 1798688869605974, '東');
INSERT INTO terms VALUES (0, 1798688869623580, '東');
INSERT INTO terms VALUES (0, 1798688869643303, '東');
INSERT INTO terms VALUES (30680260564440, 1798688869605974, 'p502845');
INSERT INTO terms VALUES (30680260564440, 1798688869623580, 'p50312');
INSERT INTO terms VALUES (30680260564440, 1798688869643303, 'p5033');
INSERT INTO terms VALUES (30680260564440, 1798688869671622, 'p5034');
INSERT INTO terms VALUES (120390068942528, 1798688869882133, 'p502899');
INSERT INTO terms VALUES (124475193937300, 1798688869605974, 'EUR');
INSERT INTO terms VALUES (124475193937300, 1798688869623580, 'EUR');
INSERT INTO terms VALUES (124475193937300, 1798688869643303, 'EUR');
INSERT INTO terms VALUES (124475193937300, 1798688869671622, 'EUR');
INSERT INTO slack_messages VALUES ('09b2bcf646126d09c8052000418d5944', 1798688869685968, '01a2ca36-0d35-7f20-be61-b93dd56fbe8c.2.hpky9c8owy', 112, 'bob', 'bob@example.com', '', '', '', '', '');
INSERT INTO slack_messages VALUES ('d9b1bd8fabdffddf6913726ffc473a03', 1798688869685968, '01a2ca36-0d35-7f20-be61-b93dd56fbe8c.2.hpky9c8owy', 112, 'cy', 'cy@example.com', '', '', '', '', '');
INSERT INTO slack_messages VALUES ('84ad3cf47e6566cf8d523000d89783ae', 1798688869685968, '01a2ca36-0d35-7f20-be61-b93dd56fbe8c.2.hpky9c8owy', 112, 'eve', 'eve@example.com', '', '', '', '', '');
INSERT INTO slack_messages VALUES ('cba5eb567470e3af549c10a46960d9e8', 1798688869706758, '01a2ca36-0d4a-7bd8-a0f7-af7421869d49.1.hpky9c93wm', 111, 'ana', 'ana@example.com', '', '', '', '', '');
INSERT INTO slack_messages VALUES ('f15c4543c1f76ba943e6241f9180ddc6', 1798688869882133, '01a2ca36-0dfa-7214-a8b9-698639ced9b2.2.hpky9ccy32', 121, 'bob', 'bob@example.com', '', '', '', '', '');
INSERT INTO comment_keys VALUES (1798688869685968, 'dee', 'ready', '34ef570432852cd659e15beafbe7651f0bb47a68a03a9c8e0448c9ff93cf476c');
COMMIT;
