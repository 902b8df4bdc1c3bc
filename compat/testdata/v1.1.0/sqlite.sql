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
INSERT INTO quorate_migrations VALUES (1, 0, 1, '2026-12-31 03:25:36');
INSERT INTO quorate_migrations VALUES (2, 1, 1, '2026-12-31 03:25:36');
INSERT INTO quorate_migrations VALUES (3, 2, 1, '2026-12-31 03:25:36');
INSERT INTO quorate_migrations VALUES (4, 3, 1, '2026-12-31 03:25:36');
INSERT INTO quorate_migrations VALUES (5, 4, 1, '2026-12-31 03:25:36');
INSERT INTO head VALUES (1, 129, '6eafa1087fd0ee0d706ab83a6283f899bb5278d3309e547fc68712b057498bb8', 22, 80, 1798687536649163);
INSERT INTO directory VALUES ('actor', 'root', 1, '{"id":"root","name":"root","kind":"HUMAN","email":"root@example.com","admin":true,"active":true}');
INSERT INTO directory VALUES ('actor', 'ana', 2, '{"id":"ana","name":"Ana Conceição","kind":"HUMAN","email":"ana@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'bob', 3, '{"id":"bob","name":"bob","kind":"HUMAN","email":"bob@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'cy', 4, '{"id":"cy","name":"cy","kind":"HUMAN","email":"cy@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'dee', 5, '{"id":"dee","name":"dee","kind":"HUMAN","email":"dee@example.com","attributes":{"manager":"ana"},"active":true}');
INSERT INTO directory VALUES ('actor', 'eve', 6, '{"id":"eve","name":"eve","kind":"HUMAN","email":"eve@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'deploy-bot', 7, '{"id":"deploy-bot","name":"deploy-bot","kind":"SERVICE","email":"deploy-bot@example.com","active":true}');
INSERT INTO directory VALUES ('actor', 'revoked', 8, '{"id":"revoked","name":"revoked","kind":"HUMAN","email":"revoked@example.com","active":true}');
INSERT INTO directory VALUES ('revoked', '01a2ca21-b533-7034-8e0d-3364b4ddcc8b', 9, '{"at":"2026-12-31T03:25:36.436699Z"}');
INSERT INTO directory VALUES ('group', 'ops', 10, '{"name":"ops","members":["ana","bob"]}');
INSERT INTO directory VALUES ('group', 'security', 11, '{"name":"security","members":["cy"]}');
INSERT INTO directory VALUES ('workflow', '01a2ca21-b538-7d35-8937-da5baacf0cfc', 12, '{"id":"01a2ca21-b538-7d35-8937-da5baacf0cfc","version":1,"source":"name: release\ntitle: Production release\ndescription: Two of ops and one of security approve; a request for changes, or any objection from security, sends it back. Then the deploy job runs once.\nroles: [security]\nmanagers: [group:leads]\nworkers: [deploy-bot]\nproxies: [ci]\nsteps:\n  - name: draft\n    on_submit: review\n  - name: review\n    seats:\n      approver: [group:ops]\n      security: [group:security]\n    gates:\n      - to: draft\n        need: [{role: security, rejections: 1}]\n      - to: draft\n        need: [{role: approver, change_requests: 1}]\n      - to: rejected\n        need: [{role: approver, rejections: majority}]\n      - to: deploy\n        need:\n          - {role: approver, approvals: 2}\n          - {role: security, approvals: 1}\n  - name: deploy\n    on_enter:\n      - job: {name: deploy, lease: 10m}\n    gates:\n      - to: shipped\n  - name: shipped\n    outcome: approved\n  - name: rejected\n    outcome: rejected\n","seats":[{"id":"01a2ca21-b538-7d40-862b-5f91adaab87b","workflow":"release","step":"review","role":"approver","holder":"group:ops","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:25:36.440853Z"},{"id":"01a2ca21-b538-7d41-a885-b6fc364b61b9","workflow":"release","step":"review","role":"security","holder":"group:security","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:25:36.440853Z"}],"createdAt":"2026-12-31T03:25:36.440853Z","canonical":{"name":"release","title":"Production release","description":"Two of ops and one of security approve; a request for changes, or any objection from security, sends it back. Then the deploy job runs once.","roles":["security"],"requesters":["group:everyone"],"managers":["group:leads"],"workers":["deploy-bot"],"proxies":["ci"],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"steps":[{"name":"draft","title":"draft","exclude_prior_approvers":false,"on_submit":"review"},{"name":"review","title":"review","seats":{"approver":[{"holder":"group:ops","required":true}],"security":[{"holder":"group:security","required":true}]},"exclude_prior_approvers":false,"gates":[{"to":"draft","need":[{"role":"security","rejections":1}]},{"to":"draft","need":[{"role":"approver","change_requests":1}]},{"to":"rejected","need":[{"role":"approver","rejections":"majority"}]},{"to":"deploy","need":[{"role":"approver","approvals":2},{"role":"security","approvals":1}]}]},{"name":"deploy","title":"deploy","exclude_prior_approvers":false,"on_enter":[{"job":{"name":"deploy","lease":"10m","attempts":1}}],"gates":[{"to":"shipped"}]},{"name":"shipped","title":"shipped","outcome":"approved","exclude_prior_approvers":false},{"name":"rejected","title":"rejected","outcome":"rejected","exclude_prior_approvers":false}]}}');
INSERT INTO directory VALUES ('workflow', '01a2ca21-b542-704e-81fa-d7828ad06ebb', 13, '{"id":"01a2ca21-b542-704e-81fa-d7828ad06ebb","version":1,"source":"name: expense\ntitle: Expense claim\ndescription: Small claims pass. The claimant''s manager approves the rest, and finance too above 1,000.\nroles: [manager, finance]\nfields:\n  amount: {type: number, required: true}\n  currency: {type: string, one_of: [EUR], default: EUR}\nsteps:\n  - name: draft\n    on_submit: triage\n  - name: triage\n    gates:\n      - to: approved\n        if: data.amount > 0 && data.amount <= 50\n      - to: manager\n  - name: manager\n    on_enter:\n      - assign: {role: manager, holder: author.attributes.manager}\n    gates:\n      - to: draft\n        need: [{role: manager, change_requests: 1}]\n      - to: rejected\n        need: [{role: manager, rejections: 1}]\n      - to: finance\n        if: data.amount > 1000\n        need: [{role: manager, approvals: 1}]\n      - to: approved\n        need: [{role: manager, approvals: 1}]\n  - name: finance\n    exclude_prior_approvers: true\n    seats:\n      finance: [group:finance]\n    gates:\n      - to: draft\n        need: [{role: finance, change_requests: 1}]\n      - to: rejected\n        need: [{role: finance, rejections: 1}]\n      - to: approved\n        need: [{role: finance, approvals: 1}]\n  - name: approved\n    outcome: approved\n  - name: rejected\n    outcome: rejected\n","seats":[{"id":"01a2ca21-b542-7054-a6f9-a6d43ef5eaed","workflow":"expense","step":"finance","role":"finance","holder":"group:finance","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:25:36.450002Z"}],"createdAt":"2026-12-31T03:25:36.450002Z","canonical":{"name":"expense","title":"Expense claim","description":"Small claims pass. The claimant''s manager approves the rest, and finance too above 1,000.","roles":["finance","manager"],"requesters":["group:everyone"],"managers":[],"workers":[],"proxies":[],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"fields":{"amount":{"type":"number","required":true},"currency":{"type":"string","required":false,"one_of":["EUR"],"default":"EUR"}},"steps":[{"name":"draft","title":"draft","exclude_prior_approvers":false,"on_submit":"triage"},{"name":"triage","title":"triage","exclude_prior_approvers":false,"gates":[{"to":"approved","if":"data.amount > 0 && data.amount <= 50"},{"to":"manager"}]},{"name":"manager","title":"manager","exclude_prior_approvers":false,"on_enter":[{"assign":{"role":"manager","holder":"author.attributes.manager"}}],"gates":[{"to":"draft","need":[{"role":"manager","change_requests":1}]},{"to":"rejected","need":[{"role":"manager","rejections":1}]},{"to":"finance","if":"data.amount > 1000","need":[{"role":"manager","approvals":1}]},{"to":"approved","need":[{"role":"manager","approvals":1}]}]},{"name":"finance","title":"finance","seats":{"finance":[{"holder":"group:finance","required":true}]},"exclude_prior_approvers":true,"gates":[{"to":"draft","need":[{"role":"finance","change_requests":1}]},{"to":"rejected","need":[{"role":"finance","rejections":1}]},{"to":"approved","need":[{"role":"finance","approvals":1}]}]},{"name":"approved","title":"approved","outcome":"approved","exclude_prior_approvers":false},{"name":"rejected","title":"rejected","outcome":"rejected","exclude_prior_approvers":false}]},"fieldOrder":["amount","currency"]}');
INSERT INTO directory VALUES ('workflow', '01a2ca21-b544-72e8-9c55-f4ab107d0bc5', 18, '{"id":"01a2ca21-b544-72e8-9c55-f4ab107d0bc5","version":1,"source":"name: timed\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates: [{to: approved, need: [{role: approver, approvals: 1}]}]\n    timers: [{after: 30d, to: expired}]\n  - {name: approved, outcome: approved}\n  - {name: expired, outcome: expired}\n","seats":[{"id":"01a2ca21-b544-72ef-b2ef-d338be3b8180","workflow":"timed","step":"review","role":"approver","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:25:36.452176Z"}],"createdAt":"2026-12-31T03:25:36.452176Z","archived":true,"canonical":{"name":"timed","title":"timed","description":"","roles":[],"requesters":["group:everyone"],"managers":[],"workers":[],"proxies":[],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"steps":[{"name":"review","title":"review","seats":{"approver":[{"holder":"ana","required":true}]},"exclude_prior_approvers":false,"gates":[{"to":"approved","need":[{"role":"approver","approvals":1}]}],"timers":[{"after":"30d","to":"expired"}]},{"name":"approved","title":"approved","outcome":"approved","exclude_prior_approvers":false},{"name":"expired","title":"expired","outcome":"expired","exclude_prior_approvers":false}]}}');
INSERT INTO directory VALUES ('delegation', '01a2ca21-b545-7ac0-9e65-5b7c8fe9ad6d', 15, '{"id":"01a2ca21-b545-7ac0-9e65-5b7c8fe9ad6d","holder":"cy","delegate":"eve","from":"2026-12-31T03:25:36.453691Z","until":"2027-01-07T03:25:36.453155Z"}');
INSERT INTO directory VALUES ('calendar', 'office', 16, '{"name":"office","version":1,"zone":"Europe/Lisbon","hours":[],"closures":[{"from":"2020-12-24","until":"2020-12-27","reason":"Natal"}]}');
INSERT INTO directory VALUES ('workflow', '01a2ca21-b5f5-7d20-aa22-91a3ca3fadc2', 17, '{"id":"01a2ca21-b5f5-7d20-aa22-91a3ca3fadc2","version":1,"source":"name: quoted\ndecide_in: [slack]\nfields:\n  quote: {type: file, required: true}\n  total: {type: number, required: true, decimals: 2}\nsteps:\n  - name: review\n    seats: {approver: [ana, bob]}\n    amend: [total]\n    answers: {cost_centre: {type: string}}\n    gates: [{to: ordered, during: office, need: [{role: approver, approvals: 1, per: seat, in_order: true}]}]\n    timers: [{after: 8h, calendar: office, remind: true}]\n  - {name: ordered, outcome: approved}\n","seats":[{"id":"01a2ca21-b5f5-7d27-94f8-f8404cf7bc6a","workflow":"quoted","step":"review","role":"approver","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"MANUAL","createdAt":"2026-12-31T03:25:36.629834Z"},{"id":"01a2ca21-b5f5-7d28-b992-71a64bc39f3f","workflow":"quoted","step":"review","role":"approver","holder":"bob","required":true,"everyStep":false,"position":1,"provenance":"MANUAL","createdAt":"2026-12-31T03:25:36.629834Z"}],"createdAt":"2026-12-31T03:25:36.629834Z","canonical":{"name":"quoted","title":"quoted","description":"","roles":[],"requesters":["group:everyone"],"managers":[],"workers":[],"proxies":[],"delegates":["group:everyone"],"visibility":"participants","allow_self_approval":false,"fields":{"quote":{"type":"file","required":true},"total":{"type":"number","required":true,"decimals":2}},"decide_in":["slack"],"steps":[{"name":"review","title":"review","seats":{"approver":[{"holder":"ana","required":true},{"holder":"bob","required":true}]},"exclude_prior_approvers":false,"gates":[{"to":"ordered","during":"office","need":[{"role":"approver","approvals":1,"per":"seat","in_order":true}]}],"timers":[{"after":"8h","calendar":"office","remind":true}],"answers":{"cost_centre":{"type":"string","required":false}},"amend":{"fields":["total"]}},{"name":"ordered","title":"ordered","outcome":"approved","exclude_prior_approvers":false}]},"fieldOrder":["quote","total"]}');
INSERT INTO directory VALUES ('space', 'acme_2a74386f5595', 20, '{"id":"acme_2a74386f5595","name":"acme","state":"READY","createdAt":"2026-12-31T03:25:36.653339Z"}');
INSERT INTO directory VALUES ('actor', 'sso-9724bb9dc7cf', 21, '{"id":"sso-9724bb9dc7cf","name":"Fay","kind":"HUMAN","active":true,"identity":{"issuer":"https://id.example.com","subject":"17"}}');
INSERT INTO directory VALUES ('group', 'staff', 21, '{"name":"staff","members":["sso-9724bb9dc7cf"]}');
INSERT INTO directory VALUES ('group', 'finance', 22, '{"name":"finance","members":["bob"]}');
INSERT INTO tokens VALUES ('01a2ca21-b51d-70f5-8b88-002d837a5a7e', '221e015a2d8b3ef57beb56058cf4e36b17f7af114003715c909f302f754b9131', 'root', '{"id":"01a2ca21-b51d-70f5-8b88-002d837a5a7e","actor":"root","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.413053Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca21-b521-7193-9aab-693721b67c20', '083e1b29ef34d8a3e8c3cf4391095ed274431f1b9f9f0f821777cb691870f70b', 'ana', '{"id":"01a2ca21-b521-7193-9aab-693721b67c20","actor":"ana","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.417092Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca21-b524-7495-9283-b7aeab37474d', '496a7ee9ae745e202e9b686908a41fa406765113dc78c1d1c493fd297b7991e3', 'bob', '{"id":"01a2ca21-b524-7495-9283-b7aeab37474d","actor":"bob","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.420291Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca21-b526-79e0-8f25-0e8b00a55ca8', '65744d4e45c792822f96fda1c3f296b42748472a0d963c459cd37140a72f94ec', 'cy', '{"id":"01a2ca21-b526-79e0-8f25-0e8b00a55ca8","actor":"cy","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.422622Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca21-b52a-74a6-b27f-7fa6dc9b0913', '42d8f985a05fb51a91eb6938f22d624e1d2bf58be1bbd366d9ccb3061c7665f8', 'dee', '{"id":"01a2ca21-b52a-74a6-b27f-7fa6dc9b0913","actor":"dee","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.426293Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca21-b52f-7da4-86dd-ecf2f975cdac', 'dfcfe91f45525690293d45fb75a09616866833b3305265c7c4e49ef1398bd5f0', 'eve', '{"id":"01a2ca21-b52f-7da4-86dd-ecf2f975cdac","actor":"eve","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.431884Z","expiresAt":null}');
INSERT INTO tokens VALUES ('01a2ca21-b531-774a-a02e-be21c7fcd552', '9d14dde33e115f4d17036d848c24ea4d2b26c5a1731032fdd4d4ce745d1e71bd', 'deploy-bot', '{"id":"01a2ca21-b531-774a-a02e-be21c7fcd552","actor":"deploy-bot","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.433457Z","expiresAt":null}');
INSERT INTO tasks VALUES (1798687536460548, 1798687536460548, 'dee', 'claim', '84.50', '01a2ca21-b542-704e-81fa-d7828ad06ebb/approved/APPROVED', '01a2ca21-b542-704e-81fa-d7828ad06ebb', 1798687536465325, 'NO_GATES', '', 0, 0, 1798687536465325, 'café in 東京', '01a2ca21-b54c-7890-9f1d-a3905beba343{"id":"","ref":"claim","revision":1dee","idempotencyKey":"84.50","fingerprint":"4a8d474bcda6ed0dc176bf7a303307ce1d0c34e1060b6145d5da27e7925556446.hpkxnah48d01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	approved
GATE6.hpkxnah48d	approved2026-12-31T03:25:36.465325draft","triage","manager","approved"],"seats":[4.hpkxnah28zexpense	manager","role":"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO2026-12-31T03:25:36.462755Z"}deeana"],"approvers":{"manager":["ana"]},"visits":{"expense/approved":1,"expense/draft":1,"expense/manager":1,"expense/triage":1},"parts":6,"cursor":39,"hash":"101e4036202c537362479667ead28ce997cae81f8f45beb85826e8d6b8ba68f12026-12-31T03:25:36.4605482026-12-31T03:25:36.465325Z","closedAt":"2026-12-31T03:25:36.465325Z"}', 'Café in 東京', 'It''s *due*', '{"amount":84.50,"currency":"EUR"}', 0, 0, ' cafe claim eur in 京 東', 'avibezyzc=p502845184f44m6c4=EUR');
INSERT INTO tasks VALUES (1798687536469203, 1798687536469203, 'dee', 'claim', '120', '01a2ca21-b542-704e-81fa-d7828ad06ebb/approved/APPROVED', '01a2ca21-b542-704e-81fa-d7828ad06ebb', 1798687536471685, 'NO_GATES', '', 0, 0, 1798687536471685, 'café in 東京', '01a2ca21-b555-732c-9ed6-d2cebacf8807{"id":"","ref":"claim","revision":1dee","idempotencyKey":"120","fingerprint":"33390303ef78fa5cfcd91688b99cb95d2b7a71228a9f3cb78736b9cca787c5ce6.hpkxnah95101a2ca21-b542-704e-81fa-d7828ad06ebbexpense	approved
GATE6.hpkxnah951	approved2026-12-31T03:25:36.471685draft","triage","manager","approved"],"seats":[4.hpkxnah86mexpense	manager","role":"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO2026-12-31T03:25:36.470446Z"}deeana"],"approvers":{"manager":["ana"]},"visits":{"expense/approved":1,"expense/draft":1,"expense/manager":1,"expense/triage":1},"parts":6,"cursor":54,"hash":"d6e5493ea49d0113055d0121a217ef061b9fc66fda94252d6b9f01df7691390c2026-12-31T03:25:36.4692032026-12-31T03:25:36.471685Z","closedAt":"2026-12-31T03:25:36.471685Z"}', 'Café in 東京', 'It''s *due*', '{"amount":120,"currency":"EUR"}', 0, 0, ' cafe claim eur in 京 東', 'avibezyzc=p50312184f44m6c4=EUR');
INSERT INTO tasks VALUES (1798687536475487, 1798687536475487, 'dee', 'claim', '300', '01a2ca21-b542-704e-81fa-d7828ad06ebb/rejected/REJECTED', '01a2ca21-b542-704e-81fa-d7828ad06ebb', 1798687536478317, 'NO_GATES', '', 0, 0, 1798687536478317, 'café in 東京', '01a2ca21-b55b-779c-a7c3-40b66036f7da{"id":"","ref":"claim","revision":1dee","idempotencyKey":"300","fingerprint":"f76528ccbe8be79d757e5a374936a744926ed9ee320bc9f25125152d0284f38f6.hpkxnahe9901a2ca21-b542-704e-81fa-d7828ad06ebbexpense	rejected
GATE6.hpkxnahe99	rejected2026-12-31T03:25:36.478317Z"},"outcome":"REJECTED","path":["draft","triage","manager","rejected"],"seats":[4.hpkxnahd4cexpense	manager","role":"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO2026-12-31T03:25:36.476844Z"}deeana"],"visits":{"expense/draft":1,"expense/manager":1,"expense/rejected":1,"expense/triage":1},"parts":6,"cursor":67,"hash":"9c5044e2dd6500894be0d26c57d1413bcac20955fd5826cab9aea0df8eb776362026-12-31T03:25:36.4754872026-12-31T03:25:36.478317Z","closedAt":"2026-12-31T03:25:36.478317Z"}', 'Café in 東京', 'It''s *due*', '{"amount":300,"currency":"EUR"}', 0, 0, ' cafe claim eur in 京 東', 'avibezyzc=p5033184f44m6c4=EUR');
INSERT INTO tasks VALUES (1798687536483707, 1798687536483707, 'dee', 'claim', '400', '01a2ca21-b542-704e-81fa-d7828ad06ebb/draft/', '01a2ca21-b542-704e-81fa-d7828ad06ebb', 1798687536485718, 'NO_GATES', '', 0, 0, 0, 'train to lyon', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b3{"id":"","ref":"claim","revision":2dee","idempotencyKey":"400","fingerprint":"927672ff0dd0f8b23bd24505abf3295c096e77da70ef14f95557aaf264ce1ffd6.hpkxnahjyu01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	draft","sequence":2,"revision":1,"cause":"GATE6.hpkxnahjyu	draft2026-12-31T03:25:36.485718Z"},"sentBack":{"from":"manager","cause":"GATE","revision":1,"objections":[".5.hpkxnahjyu"],"at":"2026-12-31T03:25:36.485718Z"},"path":["draft"],"seats":[4.hpkxnahj7yexpense	manager","role":"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO2026-12-31T03:25:36.48475Z"}deeana"],"visits":{"expense/draft":2,"expense/manager":1,"expense/triage":1},"parts":6,"cursor":89,"hash":"3e65df6d83cb605f7521b9afeb3747f0450931f44328d2ddba3abd0dfbf5b66f2026-12-31T03:25:36.4837072026-12-31T03:25:36.486802Z"}', 'Train to Lyon', 'It''s *due*', '{"amount":400,"currency":"EUR"}', 0, 0, ' claim eur lyon to train', 'avibezyzc=p5034184f44m6c4=EUR');
INSERT INTO tasks VALUES (1798687536487526, 1798687536487526, 'dee', '', '', '01a2ca21-b538-7d35-8937-da5baacf0cfc/review/', '01a2ca21-b538-7d35-8937-da5baacf0cfc', 1798687536488139, 'WAITING', '', 0, 0, 0, 'a task', '01a2ca21-b567-7838-b889-4c6cef55b3e91dee2.hpkxnahlu301a2ca21-b538-7d35-8937-da5baacf0cfcrelease	review
SUBMITTED2.hpkxnahlu3	reviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"12,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority2,"have":0,"need":2,"met":false}]},{"to":"deploy1,"minPeople":3,"rules":[{"role":"approver22,"have":1,"need":2,"met":false},{"role":"security11,"have":0,"need":1,"met":false2026-12-31T03:25:36.488139Z"},"path":["draft","review"],"places":[group:ops","except":"ana dee"},{"role":"security","holder":"group:security","except":"dee"}deeana"],"visits":{"release/draft":1,"release/review":1},"parts":3,"cursor":112,"hash":"99c3cc75d3d5f743cb5db76edf05631e7272f607404118674ec4e2e1e7ed79822026-12-31T03:25:36.4875262026-12-31T03:25:36.496393Z"}', 'A task', '', '{}', 0, 0, ' a task', '');
INSERT INTO tasks VALUES (1798687536489875, 1798687536489875, 'dee', '', '', '01a2ca21-b538-7d35-8937-da5baacf0cfc/deploy/', '01a2ca21-b538-7d35-8937-da5baacf0cfc', 1798687536493545, 'WAITING', '', 0, 1798688136494836, 0, 'a task', '01a2ca21-b569-7dac-86b6-0175a61bbc5d1dee6.hpkxnahq0901a2ca21-b538-7d35-8937-da5baacf0cfcrelease	deploy
GATE","markers":[{"entryId":".6.hpkxnahq09","position":0,"kind":"JOB","name":"deploy","state":"IN_PROGRESS","epoch":1,"attempts":1,"operationId":"first","claimedBy":"deploy-bot","readyAt":"2026-12-31T03:25:36.493545Z","claimedAt":"2026-12-31T03:25:36.494836Z","leaseExpiresAt":"2026-12-31T03:35:36.494836Z"}],"quorum":{"entryId":".6.hpkxnahq09	deployshipped0,"minPeople":0,"rules":[]}],"blockers":[{"code":"ACTION_PENDING","message":"job \"deploy\" has not finished","position":0}]},"uncounted":null,"createdAt":"2026-12-31T03:25:36.493545Z"},"path":["draft","review","deploy"deeana","bob","eve"],"visits":{"release/deploy":1,"release/draft":1,"release/review":1},"parts":6,"cursor":109,"hash":"3082a52f276ce0d7d66274b8e02730c154937235158cd3dd0cfd993e4899f1a62026-12-31T03:25:36.4898752026-12-31T03:25:36.494836Z"}', 'A task', '', '{}', 0, 0, ' a task', '');
INSERT INTO tasks VALUES (1798687536495552, 1798687536495552, 'dee', '', '', '01a2ca21-b544-72e8-9c55-f4ab107d0bc5/review/', '01a2ca21-b544-72e8-9c55-f4ab107d0bc5', 1798687536495552, 'WAITING', '', 0, 1801279536495552, 0, 'a task', '01a2ca21-b56f-78a0-8b11-97f32540ed3a1dee1.hpkxnahrk001a2ca21-b544-72e8-9c55-f4ab107d0bc5timed	review
CREATED1.hpkxnahrk0	reviewapproved0approver11,"have":0,"need":1,"met":false}]}],"blockers":[]},"uncounted":null,"nextTimerAt":"2027-01-30T03:25:36.495552Z2026-12-31T03:25:36.495552Z"},"path":["review"],"places":[ana"}dee"],"visits":{"timed/review":1},"parts":1,"cursor":111,"hash":"52a0d375326dc74b228cd8f8900ba1a5ace9568c8e8be6fa7883d7a60421a6a92026-12-31T03:25:36.4955522026-12-31T03:25:36.495552Z"}', 'A task', '', '{}', 0, 1801279536495552, ' a task', '');
INSERT INTO tasks VALUES (1798687536649163, 1798687536649163, 'dee', '', '', '01a2ca21-b5f5-7d20-aa22-91a3ca3fadc2/review/', '01a2ca21-b5f5-7d20-aa22-91a3ca3fadc2', 1798687536651141, 'WAITING', '', 0, 1798716336651141, 0, 'a task', '01a2ca21-b609-728c-bfc4-7b4fce193da22dee2.hpkxnal3lx01a2ca21-b5f5-7d20-aa22-91a3ca3fadc2quoted	review","sequence":2,"revision":2,"cause":"REVISED2.hpkxnal3lx	reviewordered1approver12,"have":1,"need":2,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana","have":1,"need":1},{"holder":"bob","have":0,"need":1}]}]}],"blockers":[]},"uncounted":[],"schedule":[{"index":0,"due":"2026-12-31T11:25:36.651141Z"}],"nextTimerAt":"2026-12-31T11:25:36.651141Z2026-12-31T03:25:36.651141Z"},"path":["review"],"places":[bob"}deeana"],"visits":{"quoted/review":2},"parts":3,"amendments":[{"actor":"ana","revision":2,"fields":["total"],"fingerprint":"ad25ef1dca38f76d02f92cd4b32cf5e9268c2f1d5d1224fa61aee5371da16a3a","decisionId":".3.hpkxnal3lx"}],"unamended":{"quote":{"name":"quote.txt","sha256":"65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a","size":12},"total":99.90},"cursor":121,"hash":"c39851e7302655292ddff943854e7cdedd553a8133b5e27c5a2479a980bc14ff2026-12-31T03:25:36.6491632026-12-31T03:25:36.651141Z"}', 'A task', '', '{"quote":{"name":"quote.txt","sha256":"65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a","size":12},"total":89.90}', 0, 0, ' a task', '16oafmo2ww=p502899');
INSERT INTO entries VALUES (1798687536460548, 1, 'draft', '01a2ca21-b54c-7890-9f1d-a3905beba3431.hpkxnah0jo01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	draft
CREATED1.hpkxnah0jo	draft2026-12-31T03:25:36.460548Z","endedAt":"2026-12-31T03:25:36.462755Z"}');
INSERT INTO entries VALUES (1798687536460548, 2, 'triage', '01a2ca21-b54c-7890-9f1d-a3905beba3432.hpkxnah28z01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	triage
SUBMITTED2.hpkxnah28z	triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]},"conditions":[{"skipped":true},{}],"uncounted":null,"createdAt":"2026-12-31T03:25:36.462755Z","endedAt":"2026-12-31T03:25:36.462755Z"}');
INSERT INTO entries VALUES (1798687536460548, 3, 'manager', '01a2ca21-b54c-7890-9f1d-a3905beba3433.hpkxnah28z01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	manager
GATE","markers":[{"entryId":".3.hpkxnah28z","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:25:36.462755Z"}],"quorum":{"entryId":".3.hpkxnah28z	managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":1manager11,"have":1,"need":1,"met":true}]},{"to":"approved1manager11,"have":1,"need":1,"met":true}]}],"blockers":[]},"author":{"id":"dee","kind":"HUMAN","attributes":{"manager":"ana"}},"conditions":[{},{},{"skipped":true},{}],"uncounted":[],"createdAt":"2026-12-31T03:25:36.462755Z","endedAt":"2026-12-31T03:25:36.465325Z"}');
INSERT INTO entries VALUES (1798687536469203, 1, 'draft', '01a2ca21-b555-732c-9ed6-d2cebacf88071.hpkxnah78301a2ca21-b542-704e-81fa-d7828ad06ebbexpense	draft
CREATED1.hpkxnah783	draft2026-12-31T03:25:36.469203Z","endedAt":"2026-12-31T03:25:36.470446Z"}');
INSERT INTO entries VALUES (1798687536469203, 2, 'triage', '01a2ca21-b555-732c-9ed6-d2cebacf88072.hpkxnah86m01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	triage
SUBMITTED2.hpkxnah86m	triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]},"conditions":[{"skipped":true},{}],"uncounted":null,"createdAt":"2026-12-31T03:25:36.470446Z","endedAt":"2026-12-31T03:25:36.470446Z"}');
INSERT INTO entries VALUES (1798687536469203, 3, 'manager', '01a2ca21-b555-732c-9ed6-d2cebacf88073.hpkxnah86m01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	manager
GATE","markers":[{"entryId":".3.hpkxnah86m","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:25:36.470446Z"}],"quorum":{"entryId":".3.hpkxnah86m	managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":1manager11,"have":1,"need":1,"met":true}]},{"to":"approved1manager11,"have":1,"need":1,"met":true}]}],"blockers":[]},"author":{"id":"dee","kind":"HUMAN","attributes":{"manager":"ana"}},"conditions":[{},{},{"skipped":true},{}],"uncounted":[],"createdAt":"2026-12-31T03:25:36.470446Z","endedAt":"2026-12-31T03:25:36.471685Z"}');
INSERT INTO entries VALUES (1798687536475487, 1, 'draft', '01a2ca21-b55b-779c-a7c3-40b66036f7da1.hpkxnahc2n01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	draft
CREATED1.hpkxnahc2n	draft2026-12-31T03:25:36.475487Z","endedAt":"2026-12-31T03:25:36.476844Z"}');
INSERT INTO entries VALUES (1798687536475487, 2, 'triage', '01a2ca21-b55b-779c-a7c3-40b66036f7da2.hpkxnahd4c01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	triage
SUBMITTED2.hpkxnahd4c	triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]},"conditions":[{"skipped":true},{}],"uncounted":null,"createdAt":"2026-12-31T03:25:36.476844Z","endedAt":"2026-12-31T03:25:36.476844Z"}');
INSERT INTO entries VALUES (1798687536475487, 3, 'manager', '01a2ca21-b55b-779c-a7c3-40b66036f7da3.hpkxnahd4c01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	manager
GATE","markers":[{"entryId":".3.hpkxnahd4c","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:25:36.476844Z"}],"quorum":{"entryId":".3.hpkxnahd4c	managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"11,"have":1,"need":1,"met":true}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager11,"have":0,"need":1,"met":false}]},{"to":"approved0manager11,"have":0,"need":1,"met":false}]}],"blockers":[]},"author":{"id":"dee","kind":"HUMAN","attributes":{"manager":"ana"}},"conditions":[{},{},{"skipped":true},{}],"uncounted":[],"createdAt":"2026-12-31T03:25:36.476844Z","endedAt":"2026-12-31T03:25:36.478317Z"}');
INSERT INTO entries VALUES (1798687536483707, 1, 'draft', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b31.hpkxnahiez01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	draft
CREATED1.hpkxnahiez	draft2026-12-31T03:25:36.483707Z","endedAt":"2026-12-31T03:25:36.48475Z"}');
INSERT INTO entries VALUES (1798687536483707, 2, 'triage', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b32.hpkxnahj7y01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	triage
SUBMITTED2.hpkxnahj7y	triageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]},"conditions":[{"skipped":true},{}],"uncounted":null,"createdAt":"2026-12-31T03:25:36.48475Z","endedAt":"2026-12-31T03:25:36.48475Z"}');
INSERT INTO entries VALUES (1798687536483707, 3, 'manager', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b33.hpkxnahj7y01a2ca21-b542-704e-81fa-d7828ad06ebbexpense	manager
GATE","markers":[{"entryId":".3.hpkxnahj7y","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:25:36.48475Z"}],"quorum":{"entryId":".3.hpkxnahj7y	managerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"11,"have":1,"need":1,"met":true}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"11,"have":1,"need":1,"met":true}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager11,"have":0,"need":1,"met":false}]},{"to":"approved0manager11,"have":0,"need":1,"met":false}]}],"blockers":[]},"author":{"id":"dee","kind":"HUMAN","attributes":{"manager":"ana"}},"conditions":[{},{},{"skipped":true},{}],"uncounted":[],"createdAt":"2026-12-31T03:25:36.48475Z","endedAt":"2026-12-31T03:25:36.485718Z"}');
INSERT INTO entries VALUES (1798687536487526, 1, 'draft', '01a2ca21-b567-7838-b889-4c6cef55b3e91.hpkxnahld201a2ca21-b538-7d35-8937-da5baacf0cfcrelease	draft
CREATED1.hpkxnahld2	draft2026-12-31T03:25:36.487526Z","endedAt":"2026-12-31T03:25:36.488139Z"}');
INSERT INTO entries VALUES (1798687536489875, 1, 'draft', '01a2ca21-b569-7dac-86b6-0175a61bbc5d1.hpkxnahn6b01a2ca21-b538-7d35-8937-da5baacf0cfcrelease	draft
CREATED1.hpkxnahn6b	draft2026-12-31T03:25:36.489875Z","endedAt":"2026-12-31T03:25:36.490575Z"}');
INSERT INTO entries VALUES (1798687536489875, 2, 'review', '01a2ca21-b569-7dac-86b6-0175a61bbc5d2.hpkxnahnpr01a2ca21-b538-7d35-8937-da5baacf0cfcrelease	review
SUBMITTED2.hpkxnahnpr	reviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"11,"have":0,"need":1,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"12,"have":0,"need":1,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority2,"have":0,"need":2,"met":false}]},{"to":"deploy3,"minPeople":3,"rules":[{"role":"approver22,"have":2,"need":2,"met":true},{"role":"security11,"have":1,"need":1,"met":true2026-12-31T03:25:36.490575Z","endedAt":"2026-12-31T03:25:36.493545Z"}');
INSERT INTO entries VALUES (1798687536649163, 1, 'review', '01a2ca21-b609-728c-bfc4-7b4fce193da21.hpkxnal22z01a2ca21-b5f5-7d20-aa22-91a3ca3fadc2quoted	review
CREATED1.hpkxnal22z	reviewordered0approver12,"have":0,"need":2,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana","have":0,"need":1},{"holder":"bob","have":0,"need":1}]}]}],"blockers":[]},"uncounted":null,"createdAt":"2026-12-31T03:25:36.649163Z","endedAt":"2026-12-31T03:25:36.651141Z"}');
INSERT INTO decisions VALUES (1798687536460548, 5, 3, 'expense', 'manager', 'manager', 'ana', 1, '01a2ca21-b54c-7890-9f1d-a3905beba3435.hpkxnah48d3.hpkxnah28zexpense	managermanager.4.hpkxnah28zana2026-12-31T03:25:36.465325Z"}', '');
INSERT INTO decisions VALUES (1798687536469203, 5, 3, 'expense', 'manager', 'manager', 'ana', 1, '01a2ca21-b555-732c-9ed6-d2cebacf88075.hpkxnah9513.hpkxnah86mexpense	managermanager.4.hpkxnah86mana2026-12-31T03:25:36.471685Z"}', '');
INSERT INTO decisions VALUES (1798687536475487, 5, 3, 'expense', 'manager', 'manager', 'ana', 1, '01a2ca21-b55b-779c-a7c3-40b66036f7da5.hpkxnahe993.hpkxnahd4cexpense	managermanager.4.hpkxnahd4cana","deciderKind":"HUMAN","verdict":"REJECT2026-12-31T03:25:36.478317Z"}', '');
INSERT INTO decisions VALUES (1798687536483707, 5, 3, 'expense', 'manager', 'manager', 'ana', 0, '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b35.hpkxnahjyu3.hpkxnahj7yexpense	managermanager.4.hpkxnahj7yana","deciderKind":"HUMAN","verdict":"REQUEST_CHANGES2026-12-31T03:25:36.485718Z","supersededAt":"2026-12-31T03:25:36.485718Z","supersededBy":"REWORK","outlastedEntry":true}', '');
INSERT INTO decisions VALUES (1798687536487526, 3, 2, 'release', 'review', 'approver', 'ana', 1, '01a2ca21-b567-7838-b889-4c6cef55b3e93.hpkxnahmhm2.hpkxnahlu3release	reviewapprover01a2ca21-b538-7d40-862b-5f91adaab87bana2026-12-31T03:25:36.488986Z"}', '');
INSERT INTO decisions VALUES (1798687536489875, 3, 2, 'release', 'review', 'approver', 'ana', 1, '01a2ca21-b569-7dac-86b6-0175a61bbc5d3.hpkxnahod92.hpkxnahnprrelease	reviewapprover01a2ca21-b538-7d40-862b-5f91adaab87bana2026-12-31T03:25:36.491421Z"}', '');
INSERT INTO decisions VALUES (1798687536489875, 4, 2, 'release', 'review', 'approver', 'bob', 1, '01a2ca21-b569-7dac-86b6-0175a61bbc5d4.hpkxnahp3u2.hpkxnahnprrelease	reviewapprover01a2ca21-b538-7d40-862b-5f91adaab87bbob2026-12-31T03:25:36.492378Z"}', '');
INSERT INTO decisions VALUES (1798687536489875, 5, 2, 'release', 'review', 'security', 'eve', 1, '01a2ca21-b569-7dac-86b6-0175a61bbc5d5.hpkxnahq092.hpkxnahnprrelease	reviewsecurity01a2ca21-b538-7d41-a885-b6fc364b61b9eve","deciderKind":"HUMAN","onBehalfOf":"cy","verdict":"APPROVE2026-12-31T03:25:36.493545Z"}', '');
INSERT INTO decisions VALUES (1798687536649163, 3, 2, 'quoted', 'review', 'approver', 'ana', 1, '01a2ca21-b609-728c-bfc4-7b4fce193da23.hpkxnal3lx2.hpkxnal3lxquoted	review","revision":2,"role":"approver01a2ca21-b5f5-7d27-94f8-f8404cf7bc6aana2026-12-31T03:25:36.651141Z","answers":{"cost_centre":"CC-1"}}', '');
INSERT INTO participants VALUES ('ana', 1798687536460548);
INSERT INTO participants VALUES ('ana', 1798687536469203);
INSERT INTO participants VALUES ('ana', 1798687536475487);
INSERT INTO participants VALUES ('ana', 1798687536483707);
INSERT INTO participants VALUES ('author:dee', 1798687536460548);
INSERT INTO participants VALUES ('author:dee', 1798687536469203);
INSERT INTO participants VALUES ('author:dee', 1798687536475487);
INSERT INTO participants VALUES ('author:dee', 1798687536483707);
INSERT INTO participants VALUES ('author:dee', 1798687536487526);
INSERT INTO participants VALUES ('author:dee', 1798687536489875);
INSERT INTO participants VALUES ('author:dee', 1798687536495552);
INSERT INTO participants VALUES ('author:dee', 1798687536649163);
INSERT INTO participants VALUES ('decider:ana', 1798687536460548);
INSERT INTO participants VALUES ('decider:ana', 1798687536469203);
INSERT INTO participants VALUES ('decider:ana', 1798687536475487);
INSERT INTO participants VALUES ('decider:ana', 1798687536483707);
INSERT INTO participants VALUES ('decider:ana', 1798687536487526);
INSERT INTO participants VALUES ('decider:ana', 1798687536489875);
INSERT INTO participants VALUES ('decider:ana', 1798687536649163);
INSERT INTO participants VALUES ('decider:bob', 1798687536489875);
INSERT INTO participants VALUES ('decider:eve', 1798687536489875);
INSERT INTO participants VALUES ('sentback:', 1798687536483707);
INSERT INTO places VALUES ('ana', 1798687536495552, 1798687536495552, 'approver', '');
INSERT INTO places VALUES ('bob', 1798687536651141, 1798687536649163, 'approver', '');
INSERT INTO places VALUES ('group:ops', 1798687536488139, 1798687536487526, 'approver', 'ana dee');
INSERT INTO places VALUES ('group:security', 1798687536488139, 1798687536487526, 'security', 'dee');
INSERT INTO events VALUES (1, 0, 'ACTOR_CHANGED', '', 'db5eb699eb4efe6e2fc100f0a1fc3fe8bbb8b7f02344ac968e7eaf7b4c2e2124', '{"v":1,"cursor":"1","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.410254Z","actor":"admin","subject":"root","detail":{"active":true,"admin":true,"auditor":false,"created":true,"kind":"HUMAN","name":"root"},"detailHash":"31e7491f768495bba18f58ee9835cfb0d1ac03a65dc276a4f472b62be9f76870"}', '{"before":null,"after":{"email":"root@example.com"},"salt":"SVDQ5JQU4TTQXFIBPJLZX5VRMW"}');
INSERT INTO events VALUES (2, 0, 'TOKEN_CHANGED', '', 'a493106f53ead8dc0b7d66bf3e4df09aa5fddc755a99250690980e3dec9cdff0', '{"v":1,"cursor":"2","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.413053Z","actor":"admin","subject":"01a2ca21-b51d-70f5-8b88-002d837a5a7e","detail":{"created":{"id":"01a2ca21-b51d-70f5-8b88-002d837a5a7e","actor":"root","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.413053Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (3, 0, 'ACTOR_CHANGED', '', '9fbc50f0a371715513ffdb2bbe9e21d01eebf01044d034ea89de3da9660aef3e', '{"v":1,"cursor":"3","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.414767Z","actor":"admin","subject":"ana","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"Ana Conceição"},"detailHash":"1ec54376ab4d1908525a0fed1549e2a14102cf65175811f519b382df49927673"}', '{"before":null,"after":{"email":"ana@example.com"},"salt":"PNTYUP74KRHKXDH7HENH6C5WVJ"}');
INSERT INTO events VALUES (4, 0, 'TOKEN_CHANGED', '', 'eb1ae9c4f5122b3c4c97eeca67d71748beef5c8dd9a7d0f564b8797b6fb456fa', '{"v":1,"cursor":"4","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.417092Z","actor":"admin","subject":"01a2ca21-b521-7193-9aab-693721b67c20","detail":{"created":{"id":"01a2ca21-b521-7193-9aab-693721b67c20","actor":"ana","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.417092Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (5, 0, 'ACTOR_CHANGED', '', '81f9f3ced65a3cf23ae14efa423fc69748db72badcba5de6babe2f3180584cd9', '{"v":1,"cursor":"5","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.418882Z","actor":"admin","subject":"bob","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"bob"},"detailHash":"50443689eab4736dcb3d61b3032c5f39dbe2447152253fc3d7cda26bb06c2272"}', '{"before":null,"after":{"email":"bob@example.com"},"salt":"DLCE5HSG2AUPHZPLYZP722LE72"}');
INSERT INTO events VALUES (6, 0, 'TOKEN_CHANGED', '', '42020acb51a88ca55a9f0c9a2c5b9aa2253d90c5824b3c1e1cf16b98a7c58d53', '{"v":1,"cursor":"6","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.420291Z","actor":"admin","subject":"01a2ca21-b524-7495-9283-b7aeab37474d","detail":{"created":{"id":"01a2ca21-b524-7495-9283-b7aeab37474d","actor":"bob","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.420291Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (7, 0, 'ACTOR_CHANGED', '', '06efd26659106b8ea47131df41d8c6bb7cc3ef45479729ae4d9fe58a8ee0c2f1', '{"v":1,"cursor":"7","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.421378Z","actor":"admin","subject":"cy","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"cy"},"detailHash":"234f562e698067cb6f0e462f9d3bcf4dca5f770a8cd30538ce7106db3fae3680"}', '{"before":null,"after":{"email":"cy@example.com"},"salt":"5NP7AUDKSOF4SE32HRL6VU6B2V"}');
INSERT INTO events VALUES (8, 0, 'TOKEN_CHANGED', '', 'c6cd0d1b380dfa43a61700093177417a7d9d7e1a9714b262dde8b57cc108ced6', '{"v":1,"cursor":"8","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.422622Z","actor":"admin","subject":"01a2ca21-b526-79e0-8f25-0e8b00a55ca8","detail":{"created":{"id":"01a2ca21-b526-79e0-8f25-0e8b00a55ca8","actor":"cy","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.422622Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (9, 0, 'ACTOR_CHANGED', '', 'a4e790fdf950d2ef42dfb93575dd6e9f0d93da7d5349048ec0214abc7fd2422a', '{"v":1,"cursor":"9","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.424778Z","actor":"admin","subject":"dee","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"dee"},"detailHash":"257bb726137e3b2b73b90c604499fae142b1bd8a66d6062728b7d8f5a2c0fc23"}', '{"before":null,"after":{"attributes":{"manager":"ana"},"email":"dee@example.com"},"salt":"C22RJ7HM2HCWNIXKXYVIW6NRJV"}');
INSERT INTO events VALUES (10, 0, 'TOKEN_CHANGED', '', 'd7fa2b5713787e2654910b578f1f84ff8762889e13bdc4a33373a52b9c5b0852', '{"v":1,"cursor":"10","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.426293Z","actor":"admin","subject":"01a2ca21-b52a-74a6-b27f-7fa6dc9b0913","detail":{"created":{"id":"01a2ca21-b52a-74a6-b27f-7fa6dc9b0913","actor":"dee","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.426293Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (11, 0, 'ACTOR_CHANGED', '', '7bbabb0f821817f36ca7db143a85884d11b2dd09f8b8394523eabc80a3dac322', '{"v":1,"cursor":"11","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.430908Z","actor":"admin","subject":"eve","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"eve"},"detailHash":"82dfa372fd4fd7dbddb66348b9ed26955da03c902c1e3bc90212760878c0eb17"}', '{"before":null,"after":{"email":"eve@example.com"},"salt":"DJWCINBVCCHFKG3INUCIZXTID6"}');
INSERT INTO events VALUES (12, 0, 'TOKEN_CHANGED', '', '817c4e0d97b37f64a406b1ebe1fe008b655980cf7174dce5b5afb285bfd170b5', '{"v":1,"cursor":"12","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.431884Z","actor":"admin","subject":"01a2ca21-b52f-7da4-86dd-ecf2f975cdac","detail":{"created":{"id":"01a2ca21-b52f-7da4-86dd-ecf2f975cdac","actor":"eve","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.431884Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (13, 0, 'ACTOR_CHANGED', '', '8dd0d6368140687a5fc49f6e358edc5424eccd0591f2f53c064f5358bcbf1edc', '{"v":1,"cursor":"13","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.432611Z","actor":"admin","subject":"deploy-bot","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"SERVICE","name":"deploy-bot"},"detailHash":"6c23b834fc996d563fe7712bdec9f0e6b1f0a5e813753da884154ec9356d2925"}', '{"before":null,"after":{"email":"deploy-bot@example.com"},"salt":"NAZCCG6UQJVWDOI2V5Q5E3P6LS"}');
INSERT INTO events VALUES (14, 0, 'TOKEN_CHANGED', '', 'bdc59d57133ff0e19567fe3b2d0eb5355c8a7cf3807d3d276680cbcc7fdca0a4', '{"v":1,"cursor":"14","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.433457Z","actor":"admin","subject":"01a2ca21-b531-774a-a02e-be21c7fcd552","detail":{"created":{"id":"01a2ca21-b531-774a-a02e-be21c7fcd552","actor":"deploy-bot","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.433457Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (15, 0, 'ACTOR_CHANGED', '', '5a6a0cc9cdf04df710f1c625e5083140df29087c12a98df88c31c6c44c4d814b', '{"v":1,"cursor":"15","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.434169Z","actor":"admin","subject":"revoked","detail":{"active":true,"admin":false,"auditor":false,"created":true,"kind":"HUMAN","name":"revoked"},"detailHash":"4912258e72117ed64dc59e6df631dbf2dccfb630daf7945ecc001c9a884a1976"}', '{"before":null,"after":{"email":"revoked@example.com"},"salt":"47EWOWJKSHU23FBM7R55F5GB5O"}');
INSERT INTO events VALUES (16, 0, 'TOKEN_CHANGED', '', '68c9bb48dfc6b7aecc2088c321a72593873d5e24f285e1cef98e8cd9582b6f69', '{"v":1,"cursor":"16","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.435005Z","actor":"admin","subject":"01a2ca21-b533-7034-8e0d-3364b4ddcc8b","detail":{"created":{"id":"01a2ca21-b533-7034-8e0d-3364b4ddcc8b","actor":"revoked","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.435005Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (17, 0, 'TOKEN_CHANGED', '', 'bd20477881d564b190623f0e92357602d29e7175174acbd0134f156a7c182779', '{"v":1,"cursor":"17","type":"TOKEN_CHANGED","at":"2026-12-31T03:25:36.436699Z","actor":"root","subject":"01a2ca21-b533-7034-8e0d-3364b4ddcc8b","detail":{"revoked":{"id":"01a2ca21-b533-7034-8e0d-3364b4ddcc8b","actor":"revoked","label":"","scopes":null,"actAs":false,"createdAt":"2026-12-31T03:25:36.435005Z","expiresAt":null}}}', '');
INSERT INTO events VALUES (18, 0, 'GROUP_CHANGED', '', '507e599c99b8cd7bed40c8457493c6a4168babfd1b56049113f7927235788f36', '{"v":1,"cursor":"18","type":"GROUP_CHANGED","at":"2026-12-31T03:25:36.438068Z","actor":"admin","subject":"ops","detail":{"added":["ana","bob"],"removed":[]}}', '');
INSERT INTO events VALUES (19, 0, 'GROUP_CHANGED', '', 'ec08cf2ea133e57e036ed396e4361bf7b674bc74ebf2cdbe23ef69b126364e7d', '{"v":1,"cursor":"19","type":"GROUP_CHANGED","at":"2026-12-31T03:25:36.438944Z","actor":"admin","subject":"security","detail":{"added":["cy"],"removed":[]}}', '');
INSERT INTO events VALUES (20, 0, 'WORKFLOW_APPLIED', 'release', 'ae8e67e17aeb85cd2cd2ebe663c1c9afb0ddf17fe9ec0ac4cc162faf4fe123b9', '{"v":1,"cursor":"20","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:25:36.440853Z","actor":"admin","workflow":"release","version":1,"subject":"release","detail":{"source":"name: release\ntitle: Production release\ndescription: Two of ops and one of security approve; a request for changes, or any objection from security, sends it back. Then the deploy job runs once.\nroles: [security]\nmanagers: [group:leads]\nworkers: [deploy-bot]\nproxies: [ci]\nsteps:\n  - name: draft\n    on_submit: review\n  - name: review\n    seats:\n      approver: [group:ops]\n      security: [group:security]\n    gates:\n      - to: draft\n        need: [{role: security, rejections: 1}]\n      - to: draft\n        need: [{role: approver, change_requests: 1}]\n      - to: rejected\n        need: [{role: approver, rejections: majority}]\n      - to: deploy\n        need:\n          - {role: approver, approvals: 2}\n          - {role: security, approvals: 1}\n  - name: deploy\n    on_enter:\n      - job: {name: deploy, lease: 10m}\n    gates:\n      - to: shipped\n  - name: shipped\n    outcome: approved\n  - name: rejected\n    outcome: rejected\n"}}', '');
INSERT INTO events VALUES (21, 0, 'WORKFLOW_APPLIED', 'expense', 'fbd28678d9319d57fc4cbd15e1ec629dc51f8444e2896cfe70166d2b33c46971', '{"v":1,"cursor":"21","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:25:36.450002Z","actor":"admin","workflow":"expense","version":1,"subject":"expense","detail":{"source":"name: expense\ntitle: Expense claim\ndescription: Small claims pass. The claimant''s manager approves the rest, and finance too above 1,000.\nroles: [manager, finance]\nfields:\n  amount: {type: number, required: true}\n  currency: {type: string, one_of: [EUR], default: EUR}\nsteps:\n  - name: draft\n    on_submit: triage\n  - name: triage\n    gates:\n      - to: approved\n        if: data.amount > 0 && data.amount <= 50\n      - to: manager\n  - name: manager\n    on_enter:\n      - assign: {role: manager, holder: author.attributes.manager}\n    gates:\n      - to: draft\n        need: [{role: manager, change_requests: 1}]\n      - to: rejected\n        need: [{role: manager, rejections: 1}]\n      - to: finance\n        if: data.amount > 1000\n        need: [{role: manager, approvals: 1}]\n      - to: approved\n        need: [{role: manager, approvals: 1}]\n  - name: finance\n    exclude_prior_approvers: true\n    seats:\n      finance: [group:finance]\n    gates:\n      - to: draft\n        need: [{role: finance, change_requests: 1}]\n      - to: rejected\n        need: [{role: finance, rejections: 1}]\n      - to: approved\n        need: [{role: finance, approvals: 1}]\n  - name: approved\n    outcome: approved\n  - name: rejected\n    outcome: rejected\n"}}', '');
INSERT INTO events VALUES (22, 0, 'WORKFLOW_APPLIED', 'timed', '10ba30fa3a88e10780efd76c793a66c592841ba43dd26680f987a598df2a752c', '{"v":1,"cursor":"22","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:25:36.452176Z","actor":"admin","workflow":"timed","version":1,"subject":"timed","detail":{"source":"name: timed\nsteps:\n  - name: review\n    seats: {approver: [ana]}\n    gates: [{to: approved, need: [{role: approver, approvals: 1}]}]\n    timers: [{after: 30d, to: expired}]\n  - {name: approved, outcome: approved}\n  - {name: expired, outcome: expired}\n"}}', '');
INSERT INTO events VALUES (23, 0, 'ACTOR_CHANGED', '', '999e8aaa87b5b0d357b16b4bca232d189cdce48290256f36a6ce560cf3bff881', '{"v":1,"cursor":"23","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.453691Z","actor":"cy","subject":"cy","detail":{"delegationAdded":{"id":"01a2ca21-b545-7ac0-9e65-5b7c8fe9ad6d","holder":"cy","delegate":"eve","from":"2026-12-31T03:25:36.453691Z","until":"2027-01-07T03:25:36.453155Z"}}}', '');
INSERT INTO events VALUES (24, 0, 'WEBHOOK_CHANGED', '', 'b4a044dac1b635fbb0e2e0b7041df7720829f4bbf70ae475c6e07ed4a80daefa', '{"v":1,"cursor":"24","type":"WEBHOOK_CHANGED","at":"2026-12-31T03:25:36.454624Z","actor":"root","subject":"01a2ca21-b546-7a92-8f38-ab9813a3d525","detail":{"change":"created","enabled":true,"format":"STANDARD","origin":"http://127.0.0.1:39947","types":["TASK_COMMENTED"],"workflow":null}}', '');
INSERT INTO events VALUES (25, 0, 'KEY_CHANGED', '', '4523be0305358809051b5ea19d298ee1ba77dd0d55d9faf17426026429dcac51', '{"v":1,"cursor":"25","type":"KEY_CHANGED","at":"2026-12-31T03:25:36.455526Z","subject":"04e14882ac23dd14","detail":{"change":"added","publicKey":"i4srcpZhlfw4eHx06b99BKrPKYS2og3OCS1fOH7Ta9E"}}', '');
INSERT INTO events VALUES (26, 0, 'KEY_CHANGED', '', '620d9e79899ff7bd5c8070ceb7ea87d95ed163d296ed37155ba6cb3fbe1cd1b0', '{"v":1,"cursor":"26","type":"KEY_CHANGED","at":"2026-12-31T03:25:36.455526Z","subject":"04e14882ac23dd14","detail":{"change":"activated","publicKey":"i4srcpZhlfw4eHx06b99BKrPKYS2og3OCS1fOH7Ta9E"}}', '');
INSERT INTO events VALUES (27, 1798687536460548, 'TASK_CREATED', 'expense', 'fee28c53cc70042caf817cada6d96031098d4d2797441bae501c8ba6992b0187', '01a2ca21-b54c-7890-9f1d-a3905beba34327CREATED","at":"2026-12-31T03:25:36.460548deeexpense11.hpkxnah0jodraft","cause":"CREATED1,"ref":"claim","title":"Café in 東京","body":"It''s *due*","data":{"amount":84.50,"currency":"EUR"}}', '');
INSERT INTO events VALUES (28, 1798687536460548, 'QUORUM_CHANGED', 'expense', '65db429a1e6c8adda769bbcd453d724cf30c88e4c113f9fb2d6d53cc8af49d2c', '01a2ca21-b54c-7890-9f1d-a3905beba343282026-12-31T03:25:36.460548deeexpense","ref":"claim	1.hpkxnah0jodraft', '');
INSERT INTO events VALUES (29, 1798687536460548, 'TASK_MOVED', 'expense', 'a054b8430c223e215392e70b11bc585320fa5638c393a48b063faf03e7d7daf2', '01a2ca21-b54c-7890-9f1d-a3905beba34329MOVED","at":"2026-12-31T03:25:36.462755deeexpense12.hpkxnah28z","fromStep":"drafttriage","cause":"SUBMITTED1,"ref":"claim"}', '');
INSERT INTO events VALUES (30, 1798687536460548, 'QUORUM_CHANGED', 'expense', 'e13eb9b545b505578755d42257b9cd4028e1c5b8dc08ceb3bbc428d79be9a54e', '01a2ca21-b54c-7890-9f1d-a3905beba343302026-12-31T03:25:36.462755deeexpense","ref":"claim	2.hpkxnah28ztriageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]}}', '');
INSERT INTO events VALUES (31, 1798687536460548, 'TASK_MOVED', 'expense', '33ef90bc1b9bca7cbf87dbde85b6b15e231dea82d27297418bb8f13d670d5ebe', '01a2ca21-b54c-7890-9f1d-a3905beba34331MOVED","at":"2026-12-31T03:25:36.462755deeexpense13.hpkxnah28z","fromStep":"triagemanager","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (32, 1798687536460548, 'SEAT_ADDED', 'expense', '0419a3d53e3a630c6235fa7d22322e9c81583846d43e9bfa38a345c728ff1bc1', '01a2ca21-b54c-7890-9f1d-a3905beba34332","type":"SEAT_ADDED","at":"2026-12-31T03:25:36.462755deeexpense","ref":"claim","seat":{"id":".4.hpkxnah28zexpensemanager"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO","createdAt":"2026-12-31T03:25:36.462755Z"}}', '');
INSERT INTO events VALUES (33, 1798687536460548, 'MARKER_CHANGED', 'expense', '794c896a90eecea6e82775184171c808dd9094436d87d7af039e26c361336d9f', '01a2ca21-b54c-7890-9f1d-a3905beba34333","type":"MARKER_CHANGED","at":"2026-12-31T03:25:36.462755deeexpense","ref":"claim","marker":{"entryId":".3.hpkxnah28z","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:25:36.462755Z"}}', '');
INSERT INTO events VALUES (34, 1798687536460548, 'QUORUM_CHANGED', 'expense', '84256af2ecd90b54d19be1fe091b4cedc83c3bf53ee8a4f6c9a007b2bdcd064d', '01a2ca21-b54c-7890-9f1d-a3905beba343342026-12-31T03:25:36.462755deeexpense","ref":"claim	3.hpkxnah28zmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (35, 1798687536460548, 'DECISION_RECORDED', 'expense', '37ad566fbb32033fa12e7ed8503de40a98964cb950f5fd77d604984300a9b1c1', '01a2ca21-b54c-7890-9f1d-a3905beba343352026-12-31T03:25:36.465325anaexpense","ref":"claim
5.hpkxnah48d"3.hpkxnah28zexpensemanager1manager.4.hpkxnah28zana2026-12-31T03:25:36.465325Z"}}', '');
INSERT INTO events VALUES (36, 1798687536460548, 'QUORUM_CHANGED', 'expense', '596bf746d49a4e4a6dcafeb04fb910a715e977308e730a90403b522fdf727c56', '01a2ca21-b54c-7890-9f1d-a3905beba343362026-12-31T03:25:36.465325anaexpense","ref":"claim	3.hpkxnah28zmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":1manager1111,"met":true}]},{"to":"approved1manager1111', '');
INSERT INTO events VALUES (37, 1798687536460548, 'TASK_MOVED', 'expense', '62558a35d1cb5324e3120259475f71429aa47c1ac2d329eac085b61c1e2eba3a', '01a2ca21-b54c-7890-9f1d-a3905beba34337MOVED","at":"2026-12-31T03:25:36.465325anaexpense16.hpkxnah48d","fromStep":"managerapproved","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (38, 1798687536460548, 'QUORUM_CHANGED', 'expense', 'cd21f54a93cdcbb94e2f9b313da9209fd7d5e25696d7e6569c8e02f8fae62f44', '01a2ca21-b54c-7890-9f1d-a3905beba343382026-12-31T03:25:36.465325anaexpense","ref":"claim	6.hpkxnah48dapproved', '');
INSERT INTO events VALUES (39, 1798687536460548, 'TASK_CLOSED', 'expense', '101e4036202c537362479667ead28ce997cae81f8f45beb85826e8d6b8ba68f1', '01a2ca21-b54c-7890-9f1d-a3905beba34339CLOSED","at":"2026-12-31T03:25:36.465325anaexpense16.hpkxnah48dapproved1,"outcome":"APPROVED","ref":"claim"}', '');
INSERT INTO events VALUES (40, 0, 'KEY_CHANGED', '', 'a87309f4c3dd18ba6fbc93c4ef81c7b194331e2b04804a5ad8e9f7e9ba757a37', '{"v":1,"cursor":"40","type":"KEY_CHANGED","at":"2026-12-31T03:25:36.468331Z","subject":"99bba02f45200277","detail":{"change":"added","publicKey":"oFmXUZ1kOc7W0NNFiiLGxyqNjdVGeQajOnJTOelk0H0"}}', '');
INSERT INTO events VALUES (41, 0, 'KEY_CHANGED', '', '495a7851f777e45cf48bb4e71a4888ec1ddb1f1c9fdc48801cdde1e1dc6c613e', '{"v":1,"cursor":"41","type":"KEY_CHANGED","at":"2026-12-31T03:25:36.468331Z","subject":"99bba02f45200277","detail":{"change":"activated","publicKey":"oFmXUZ1kOc7W0NNFiiLGxyqNjdVGeQajOnJTOelk0H0"}}', '');
INSERT INTO events VALUES (42, 1798687536469203, 'TASK_CREATED', 'expense', '5c6a5a0a83f326f6a48a933506d3de86acaf996e9cff8912e6c14cc0bd9fe646', '01a2ca21-b555-732c-9ed6-d2cebacf880742CREATED","at":"2026-12-31T03:25:36.469203deeexpense11.hpkxnah783draft","cause":"CREATED1,"ref":"claim","title":"Café in 東京","body":"It''s *due*","data":{"amount":120,"currency":"EUR"}}', '');
INSERT INTO events VALUES (43, 1798687536469203, 'QUORUM_CHANGED', 'expense', 'b7a668d59cf32470cbc41ff2be5e29b87e07c3f188fbaddeee327098faaffe03', '01a2ca21-b555-732c-9ed6-d2cebacf8807432026-12-31T03:25:36.469203deeexpense","ref":"claim	1.hpkxnah783draft', '');
INSERT INTO events VALUES (44, 1798687536469203, 'TASK_MOVED', 'expense', '51a08ee2d2eb7888c34ed73da7cae357af5bf7675ec3db9837023b59bbae09d9', '01a2ca21-b555-732c-9ed6-d2cebacf880744MOVED","at":"2026-12-31T03:25:36.470446deeexpense12.hpkxnah86m","fromStep":"drafttriage","cause":"SUBMITTED1,"ref":"claim"}', '');
INSERT INTO events VALUES (45, 1798687536469203, 'QUORUM_CHANGED', 'expense', '1ec66be0b2d966eb2ef848e9f6b85bd463673f7e3a34c2aa700a958f06ad9ef2', '01a2ca21-b555-732c-9ed6-d2cebacf8807452026-12-31T03:25:36.470446deeexpense","ref":"claim	2.hpkxnah86mtriageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]}}', '');
INSERT INTO events VALUES (46, 1798687536469203, 'TASK_MOVED', 'expense', '5468cf35b201ae8d92168c913eedadd2e1b96d7eb633e07b58904a72cd02da6c', '01a2ca21-b555-732c-9ed6-d2cebacf880746MOVED","at":"2026-12-31T03:25:36.470446deeexpense13.hpkxnah86m","fromStep":"triagemanager","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (47, 1798687536469203, 'SEAT_ADDED', 'expense', '4eed2787f14074a024fb07d9350fa3493e6cd6c670d0d23dbcea798522f27b5a', '01a2ca21-b555-732c-9ed6-d2cebacf880747","type":"SEAT_ADDED","at":"2026-12-31T03:25:36.470446deeexpense","ref":"claim","seat":{"id":".4.hpkxnah86mexpensemanager"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO","createdAt":"2026-12-31T03:25:36.470446Z"}}', '');
INSERT INTO events VALUES (48, 1798687536469203, 'MARKER_CHANGED', 'expense', 'dbf60042c5c07d88a6791341aa897c9253c341718897830c398df6c0233885a3', '01a2ca21-b555-732c-9ed6-d2cebacf880748","type":"MARKER_CHANGED","at":"2026-12-31T03:25:36.470446deeexpense","ref":"claim","marker":{"entryId":".3.hpkxnah86m","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:25:36.470446Z"}}', '');
INSERT INTO events VALUES (49, 1798687536469203, 'QUORUM_CHANGED', 'expense', 'cc7bb4d81c9b3c8c9feae35d56e58b8e919096728e3d4489f4e749f36d43a113', '01a2ca21-b555-732c-9ed6-d2cebacf8807492026-12-31T03:25:36.470446deeexpense","ref":"claim	3.hpkxnah86mmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (50, 1798687536469203, 'DECISION_RECORDED', 'expense', '3bebb7172cd8e49cafea09e4e9aaf50a7d169653713ed89973cb215f456bdbbc', '01a2ca21-b555-732c-9ed6-d2cebacf8807502026-12-31T03:25:36.471685anaexpense","ref":"claim
5.hpkxnah951"3.hpkxnah86mexpensemanager1manager.4.hpkxnah86mana2026-12-31T03:25:36.471685Z"}}', '');
INSERT INTO events VALUES (51, 1798687536469203, 'QUORUM_CHANGED', 'expense', 'b8ff7e96e4c5bb84a2049105e469b6f0d850ca7066c18891b61f65f56130caa9', '01a2ca21-b555-732c-9ed6-d2cebacf8807512026-12-31T03:25:36.471685anaexpense","ref":"claim	3.hpkxnah86mmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":1manager1111,"met":true}]},{"to":"approved1manager1111', '');
INSERT INTO events VALUES (52, 1798687536469203, 'TASK_MOVED', 'expense', '8578192a9333648e3d4d58b68f95a68452d53f5cf85d2ebce0220d24d587c39c', '01a2ca21-b555-732c-9ed6-d2cebacf880752MOVED","at":"2026-12-31T03:25:36.471685anaexpense16.hpkxnah951","fromStep":"managerapproved","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (53, 1798687536469203, 'QUORUM_CHANGED', 'expense', '449eeb32955a6831ac5c762e2944b8b7fd51cfb9ea141d801b74dd4ca6e7234d', '01a2ca21-b555-732c-9ed6-d2cebacf8807532026-12-31T03:25:36.471685anaexpense","ref":"claim	6.hpkxnah951approved', '');
INSERT INTO events VALUES (54, 1798687536469203, 'TASK_CLOSED', 'expense', 'd6e5493ea49d0113055d0121a217ef061b9fc66fda94252d6b9f01df7691390c', '01a2ca21-b555-732c-9ed6-d2cebacf880754CLOSED","at":"2026-12-31T03:25:36.471685anaexpense16.hpkxnah951approved1,"outcome":"APPROVED","ref":"claim"}', '');
INSERT INTO events VALUES (55, 1798687536475487, 'TASK_CREATED', 'expense', 'f6cffe5efe2b83a24b5f79c244092e20d802600761bf670d7791670cc8d6546f', '01a2ca21-b55b-779c-a7c3-40b66036f7da55CREATED","at":"2026-12-31T03:25:36.475487deeexpense11.hpkxnahc2ndraft","cause":"CREATED1,"ref":"claim","title":"Café in 東京","body":"It''s *due*","data":{"amount":300,"currency":"EUR"}}', '');
INSERT INTO events VALUES (56, 1798687536475487, 'QUORUM_CHANGED', 'expense', '356368264253e3d54f055b1438ddc6d1ec44ee1200d3eb32138a5837e2660cf0', '01a2ca21-b55b-779c-a7c3-40b66036f7da562026-12-31T03:25:36.475487deeexpense","ref":"claim	1.hpkxnahc2ndraft', '');
INSERT INTO events VALUES (57, 1798687536475487, 'TASK_MOVED', 'expense', '6b82afe3e54c6f9b0c571a690f454fbf3470a226115d36dfdb67c90d944a2e5a', '01a2ca21-b55b-779c-a7c3-40b66036f7da57MOVED","at":"2026-12-31T03:25:36.476844deeexpense12.hpkxnahd4c","fromStep":"drafttriage","cause":"SUBMITTED1,"ref":"claim"}', '');
INSERT INTO events VALUES (58, 1798687536475487, 'QUORUM_CHANGED', 'expense', '380ca09583d7a2fc055bad9c6bfb671e0ac46b31c3fbb277a166337040784660', '01a2ca21-b55b-779c-a7c3-40b66036f7da582026-12-31T03:25:36.476844deeexpense","ref":"claim	2.hpkxnahd4ctriageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]}}', '');
INSERT INTO events VALUES (59, 1798687536475487, 'TASK_MOVED', 'expense', '08f8d29d3db4af898c2972443c8bc20dbd47721655eb0c49379352320115d670', '01a2ca21-b55b-779c-a7c3-40b66036f7da59MOVED","at":"2026-12-31T03:25:36.476844deeexpense13.hpkxnahd4c","fromStep":"triagemanager","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (60, 1798687536475487, 'SEAT_ADDED', 'expense', '799c21fc4a26a5ba7a1d354076a2ebc98e8f67e2261ec6fb9b63ad32b1bed078', '01a2ca21-b55b-779c-a7c3-40b66036f7da60","type":"SEAT_ADDED","at":"2026-12-31T03:25:36.476844deeexpense","ref":"claim","seat":{"id":".4.hpkxnahd4cexpensemanager"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO","createdAt":"2026-12-31T03:25:36.476844Z"}}', '');
INSERT INTO events VALUES (61, 1798687536475487, 'MARKER_CHANGED', 'expense', '8101ea1e1501ad03aa388ff9f161121a18e04e9b34ee061d9794870c5567abe3', '01a2ca21-b55b-779c-a7c3-40b66036f7da61","type":"MARKER_CHANGED","at":"2026-12-31T03:25:36.476844deeexpense","ref":"claim","marker":{"entryId":".3.hpkxnahd4c","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:25:36.476844Z"}}', '');
INSERT INTO events VALUES (62, 1798687536475487, 'QUORUM_CHANGED', 'expense', '9a46d81e8c611daa982d39af6f2c854c5bbca2551aec5712d420a28b5f662bc9', '01a2ca21-b55b-779c-a7c3-40b66036f7da622026-12-31T03:25:36.476844deeexpense","ref":"claim	3.hpkxnahd4cmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (63, 1798687536475487, 'DECISION_RECORDED', 'expense', '1badde23601149ba1ec12f294ca5738805cefb5bb8d151f007ff78505d98816d', '01a2ca21-b55b-779c-a7c3-40b66036f7da632026-12-31T03:25:36.478317anaexpense","ref":"claim
5.hpkxnahe99"3.hpkxnahd4cexpensemanager1manager.4.hpkxnahd4cana","deciderKind":"HUMAN","verdict":"REJECT","createdAt":"2026-12-31T03:25:36.478317Z"}}', '');
INSERT INTO events VALUES (64, 1798687536475487, 'QUORUM_CHANGED', 'expense', 'be559076485bc419369eb442855c8732b18df2c6962075375f61990f6750cc86', '01a2ca21-b55b-779c-a7c3-40b66036f7da642026-12-31T03:25:36.478317anaexpense","ref":"claim	3.hpkxnahd4cmanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1111,"met":true}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (65, 1798687536475487, 'TASK_MOVED', 'expense', 'e7a8426183f94bb95e0e9055e021d1f9008257864938c822bf9a2492328bed9a', '01a2ca21-b55b-779c-a7c3-40b66036f7da65MOVED","at":"2026-12-31T03:25:36.478317anaexpense16.hpkxnahe99","fromStep":"managerrejected","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (66, 1798687536475487, 'QUORUM_CHANGED', 'expense', '5edbf555cca4a75c87b0bed541e89c969c543fc21c015574e9560594907d92e3', '01a2ca21-b55b-779c-a7c3-40b66036f7da662026-12-31T03:25:36.478317anaexpense","ref":"claim	6.hpkxnahe99rejected', '');
INSERT INTO events VALUES (67, 1798687536475487, 'TASK_CLOSED', 'expense', '9c5044e2dd6500894be0d26c57d1413bcac20955fd5826cab9aea0df8eb77636', '01a2ca21-b55b-779c-a7c3-40b66036f7da67CLOSED","at":"2026-12-31T03:25:36.478317anaexpense16.hpkxnahe99rejected1,"outcome":"REJECTED","ref":"claim"}', '');
INSERT INTO events VALUES (75, 1798687536479632, 'TASK_DELETED', 'expense', '55710614bf1d379f5375178cc43647d188605fe4651141b275aea650f8a77dd3', '{"v":1,"cursor":"75","type":"TASK_DELETED","at":"2026-12-31T03:25:36.481947Z","actor":"root","taskId":"01a2ca21-b55f-79e0-a249-2bcdc3633ef3","workflow":"expense","detail":{"chain":"e305f08ac678d1b7ce41d528f77e6a325f8c8185d40d8e6fb35fb1d67fad667e","erased":[[68,74]]}}', '');
INSERT INTO events VALUES (76, 1798687536483707, 'TASK_CREATED', 'expense', '7006810a38d4e64b842bc3194716218ccdf1f642cdb20dc081324874a786c423', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b376CREATED","at":"2026-12-31T03:25:36.483707deeexpense11.hpkxnahiezdraft","cause":"CREATED1,"ref":"claim","title":"Café in 東京","body":"It''s *due*","data":{"amount":400,"currency":"EUR"}}', '');
INSERT INTO events VALUES (77, 1798687536483707, 'QUORUM_CHANGED', 'expense', 'bb4543017ff32bd64b8246921d69851c007439cc9f4119617f7b3f9c6ff509a7', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b3772026-12-31T03:25:36.483707deeexpense","ref":"claim	1.hpkxnahiezdraft', '');
INSERT INTO events VALUES (78, 1798687536483707, 'TASK_MOVED', 'expense', 'ac1fd34ba41928f541f31a1c08cf312b75508eab1d4c711aab64caedea94f8be', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b378MOVED","at":"2026-12-31T03:25:36.48475deeexpense12.hpkxnahj7y","fromStep":"drafttriage","cause":"SUBMITTED1,"ref":"claim"}', '');
INSERT INTO events VALUES (79, 1798687536483707, 'QUORUM_CHANGED', 'expense', 'c04555d06792051044a85de2568379ea765ebb28a1cc001d61ff08dd68a855b4', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b3792026-12-31T03:25:36.48475deeexpense","ref":"claim	2.hpkxnahj7ytriageapproved","applies":false,"met":false,"reachable":false,"people":0,"minPeople":0,"rules":[]},{"to":"manager0,"minPeople":0,"rules":[]}],"blockers":[]}}', '');
INSERT INTO events VALUES (80, 1798687536483707, 'TASK_MOVED', 'expense', 'cd2c8dd1f366ad211bc89637693f8b7457044935c6c649c3f46ab83865adf78b', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b380MOVED","at":"2026-12-31T03:25:36.48475deeexpense13.hpkxnahj7y","fromStep":"triagemanager","cause":"GATE1,"ref":"claim"}', '');
INSERT INTO events VALUES (81, 1798687536483707, 'SEAT_ADDED', 'expense', 'f25930780b7da65398631fdcd754e5fd97a6e309c6063642d81362167e9feed3', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b381","type":"SEAT_ADDED","at":"2026-12-31T03:25:36.48475deeexpense","ref":"claim","seat":{"id":".4.hpkxnahj7yexpensemanager"manager","holder":"ana","required":true,"everyStep":false,"position":0,"provenance":"AUTO","createdAt":"2026-12-31T03:25:36.48475Z"}}', '');
INSERT INTO events VALUES (82, 1798687536483707, 'MARKER_CHANGED', 'expense', '52bde178b8180f0ec0f194673feb8a00d9b58f975675ffca09cf4f945b6ed25d', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b382","type":"MARKER_CHANGED","at":"2026-12-31T03:25:36.48475deeexpense","ref":"claim","marker":{"entryId":".3.hpkxnahj7y","position":0,"kind":"ASSIGN","state":"DONE","epoch":0,"completedAt":"2026-12-31T03:25:36.48475Z"}}', '');
INSERT INTO events VALUES (83, 1798687536483707, 'QUORUM_CHANGED', 'expense', 'f6ab9e00a26a0f17eae6d90902c1732ceeba92132a1cdce2f54b149bac53343a', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b3832026-12-31T03:25:36.48475deeexpense","ref":"claim	3.hpkxnahj7ymanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1101,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (84, 1798687536483707, 'DECISION_RECORDED', 'expense', 'b2b0044284ddaa15ea7d21cff1b7220c326b770eb4af9a3628f0355a7ecc8573', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b3842026-12-31T03:25:36.485718anaexpense","ref":"claim
5.hpkxnahjyu"3.hpkxnahj7yexpensemanager1manager.4.hpkxnahj7yana","deciderKind":"HUMAN","verdict":"REQUEST_CHANGES","createdAt":"2026-12-31T03:25:36.485718Z"}}', '');
INSERT INTO events VALUES (85, 1798687536483707, 'QUORUM_CHANGED', 'expense', '3e378c16d93ca209136f07dc857143bff812cace3f02646485c5dc16bc06f457', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b3852026-12-31T03:25:36.485718anaexpense","ref":"claim	3.hpkxnahj7ymanagerdraft0,"minPeople":0,"rules":[{"role":"manager","counts":"CHANGE_REQUESTS","threshold":"1111,"met":true}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"manager","counts":"REJECTIONS","threshold":"1111,"met":true}]},{"to":"finance","applies":false,"met":false,"reachable":false,"people":0manager1101,"met":false}]},{"to":"approved0manager1101', '');
INSERT INTO events VALUES (86, 1798687536483707, 'DECISION_SUPERSEDED', 'expense', '45a6323586c25bea77eff616dfef2f6bbfc231709d95b618d3b75777877dd737', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b386","type":"DECISION_SUPERSEDED","at":"2026-12-31T03:25:36.485718anaexpense","ref":"claim
5.hpkxnahjyu"3.hpkxnahj7yexpensemanager1manager.4.hpkxnahj7yana","deciderKind":"HUMAN","verdict":"REQUEST_CHANGES","createdAt":"2026-12-31T03:25:36.485718Z","supersededAt":"2026-12-31T03:25:36.485718Z","supersededBy":"REWORK","outlastedEntry":true}}', '');
INSERT INTO events VALUES (87, 1798687536483707, 'TASK_MOVED', 'expense', '372c2f680e04419ee259cf6363720e446c2e57d2485e0fd62e66fc40c521e076', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b387MOVED","at":"2026-12-31T03:25:36.485718anaexpense16.hpkxnahjyu","fromStep":"managerdraft","cause":"GATE","rework":true,"revision":1,"ref":"claim"}', '');
INSERT INTO events VALUES (88, 1798687536483707, 'QUORUM_CHANGED', 'expense', '57f6c99bd9579c72302e4c11f962ad1d73f55b21bce04b83867e0115dedb7bf7', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b3882026-12-31T03:25:36.485718anaexpense","ref":"claim	6.hpkxnahjyudraft', '');
INSERT INTO events VALUES (89, 1798687536483707, 'TASK_REVISED', 'expense', '3e65df6d83cb605f7521b9afeb3747f0450931f44328d2ddba3abd0dfbf5b66f', '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b389REVISED","at":"2026-12-31T03:25:36.486802deeexpense16.hpkxnahjyudraft2,"ref":"claim","title":"Train to Lyon","body":"It''s *due*","data":{"amount":400,"currency":"EUR"}}', '');
INSERT INTO events VALUES (90, 1798687536487526, 'TASK_CREATED', 'release', '110ddd663498ce99665cfce3ff261e5f307d56adbf9392600c0bca204085611f', '01a2ca21-b567-7838-b889-4c6cef55b3e990CREATED","at":"2026-12-31T03:25:36.487526deerelease11.hpkxnahld2draft","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (91, 1798687536487526, 'QUORUM_CHANGED', 'release', '46532a440377c7eb99922dcf196544470e4398016be3b9c5783108658f120f18', '01a2ca21-b567-7838-b889-4c6cef55b3e9912026-12-31T03:25:36.487526deerelease	1.hpkxnahld2draft', '');
INSERT INTO events VALUES (92, 1798687536487526, 'TASK_MOVED', 'release', 'be92ebc9d62ff445b42a77fa961cf21adf279d3a4398d01916062798d7741619', '01a2ca21-b567-7838-b889-4c6cef55b3e992MOVED","at":"2026-12-31T03:25:36.488139deerelease12.hpkxnahlu3","fromStep":"draftreview","cause":"SUBMITTED1}', '');
INSERT INTO events VALUES (93, 1798687536487526, 'QUORUM_CHANGED', 'release', '70036132e3b57ba5eca23e55ef576714adfcc1d2e757a3d00cdfae53f04fb8fb', '01a2ca21-b567-7838-b889-4c6cef55b3e9932026-12-31T03:25:36.488139deerelease	2.hpkxnahlu3reviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy0,"minPeople":3,"rules":[{"role":"approver2202,"met":false},{"role":"security1101', '');
INSERT INTO events VALUES (94, 1798687536487526, 'DECISION_RECORDED', 'release', 'd3b999d1ede2d47156b51b01aefb090abcbb54b5a9d31281fd00bb396ba21af9', '01a2ca21-b567-7838-b889-4c6cef55b3e9942026-12-31T03:25:36.488986anarelease
3.hpkxnahmhm"2.hpkxnahlu3releasereview1approver01a2ca21-b538-7d40-862b-5f91adaab87bana2026-12-31T03:25:36.488986Z"}}', '');
INSERT INTO events VALUES (95, 1798687536487526, 'QUORUM_CHANGED', 'release', '8a1753b668c9017ce4abf82ef5bf54c308736f8ceb95f9525064d662fad33821', '01a2ca21-b567-7838-b889-4c6cef55b3e9952026-12-31T03:25:36.488986anarelease	2.hpkxnahlu3reviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy1,"minPeople":3,"rules":[{"role":"approver2212,"met":false},{"role":"security1101', '');
INSERT INTO events VALUES (96, 1798687536489875, 'TASK_CREATED', 'release', 'b95c3de7519a28a2dc94e4500ab7fb7491112ae5bcaaa56786ad48da42a6150a', '01a2ca21-b569-7dac-86b6-0175a61bbc5d96CREATED","at":"2026-12-31T03:25:36.489875deerelease11.hpkxnahn6bdraft","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (97, 1798687536489875, 'QUORUM_CHANGED', 'release', '9f3a2a298aa13c176ddc28094edd654f438d76044cd61661bef362e37b40acbe', '01a2ca21-b569-7dac-86b6-0175a61bbc5d972026-12-31T03:25:36.489875deerelease	1.hpkxnahn6bdraft', '');
INSERT INTO events VALUES (98, 1798687536489875, 'TASK_MOVED', 'release', '948d4afdb7e33198f0fdf30f8451a4db86babc35f7be87be9650025777f89dc6', '01a2ca21-b569-7dac-86b6-0175a61bbc5d98MOVED","at":"2026-12-31T03:25:36.490575deerelease12.hpkxnahnpr","fromStep":"draftreview","cause":"SUBMITTED1}', '');
INSERT INTO events VALUES (99, 1798687536489875, 'QUORUM_CHANGED', 'release', '05d7c214115ad4051af43064410d8f0652caaf727c68d3dbc6251229b11c4350', '01a2ca21-b569-7dac-86b6-0175a61bbc5d992026-12-31T03:25:36.490575deerelease	2.hpkxnahnprreviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy0,"minPeople":3,"rules":[{"role":"approver2202,"met":false},{"role":"security1101', '');
INSERT INTO events VALUES (100, 1798687536489875, 'DECISION_RECORDED', 'release', 'f553b0c0022b7300223546cde155887921a2c4c4a5c8147dee4d88cdc4c0876e', '01a2ca21-b569-7dac-86b6-0175a61bbc5d1002026-12-31T03:25:36.491421anarelease
3.hpkxnahod9"2.hpkxnahnprreleasereview1approver01a2ca21-b538-7d40-862b-5f91adaab87bana2026-12-31T03:25:36.491421Z"}}', '');
INSERT INTO events VALUES (101, 1798687536489875, 'QUORUM_CHANGED', 'release', '3fb1f7bc4a3e54d64df13165085fb657583ec2a869ed94ba1a925b246d883824', '01a2ca21-b569-7dac-86b6-0175a61bbc5d1012026-12-31T03:25:36.491421anarelease	2.hpkxnahnprreviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy1,"minPeople":3,"rules":[{"role":"approver2212,"met":false},{"role":"security1101', '');
INSERT INTO events VALUES (102, 1798687536489875, 'DECISION_RECORDED', 'release', '497aee8a44a6b929386ce3f235cd4c3c0bda98cbb43756b673229dc2b0620fb6', '01a2ca21-b569-7dac-86b6-0175a61bbc5d1022026-12-31T03:25:36.492378bobrelease
4.hpkxnahp3u"2.hpkxnahnprreleasereview1approver01a2ca21-b538-7d40-862b-5f91adaab87bbob2026-12-31T03:25:36.492378Z"}}', '');
INSERT INTO events VALUES (103, 1798687536489875, 'QUORUM_CHANGED', 'release', '59a5622fa87e6a3a23b8e253021f307a37132fa3ce9a1fadc21a86e51eeea445', '01a2ca21-b569-7dac-86b6-0175a61bbc5d1032026-12-31T03:25:36.492378bobrelease	2.hpkxnahnprreviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy2,"minPeople":3,"rules":[{"role":"approver2222,"met":true},{"role":"security1101', '');
INSERT INTO events VALUES (104, 1798687536489875, 'DECISION_RECORDED', 'release', 'bc77b2f6c43fdc5538f4aad61073159c3d48d897a986983565048f8e6c8c5340', '01a2ca21-b569-7dac-86b6-0175a61bbc5d1042026-12-31T03:25:36.493545everelease
5.hpkxnahq09"2.hpkxnahnprreleasereview1security01a2ca21-b538-7d41-a885-b6fc364b61b9eve","deciderKind":"HUMAN","onBehalfOf":"cy","verdict":"APPROVE","createdAt":"2026-12-31T03:25:36.493545Z"}}', '');
INSERT INTO events VALUES (105, 1798687536489875, 'QUORUM_CHANGED', 'release', '443f4ef9f6f9bb78f3cf2304f25b6b8340c559110702833980f1a8a10b13249b', '01a2ca21-b569-7dac-86b6-0175a61bbc5d1052026-12-31T03:25:36.493545everelease	2.hpkxnahnprreviewdraft0,"minPeople":0,"rules":[{"role":"security","counts":"REJECTIONS","threshold":"1101,"met":false}]},{"to":"draft0,"minPeople":0,"rules":[{"role":"approver","counts":"CHANGE_REQUESTS","threshold":"1201,"met":false}]},{"to":"rejected0,"minPeople":0,"rules":[{"role":"approver","counts":"REJECTIONS","threshold":"majority202,"met":false}]},{"to":"deploy3,"minPeople":3,"rules":[{"role":"approver2222,"met":true},{"role":"security1111', '');
INSERT INTO events VALUES (106, 1798687536489875, 'TASK_MOVED', 'release', 'd1eaa118493825dadcbf8e6ba14e171c9bfac4228f3bfa9addf272be3117b156', '01a2ca21-b569-7dac-86b6-0175a61bbc5d106MOVED","at":"2026-12-31T03:25:36.493545everelease16.hpkxnahq09","fromStep":"reviewdeploy","cause":"GATE1}', '');
INSERT INTO events VALUES (107, 1798687536489875, 'MARKER_CHANGED', 'release', '406136f836c6612df761db3ea0e4f9321a8926ce6aa84abab8fc6e77523672a5', '01a2ca21-b569-7dac-86b6-0175a61bbc5d107","type":"MARKER_CHANGED","at":"2026-12-31T03:25:36.493545everelease","marker":{"entryId":".6.hpkxnahq09","position":0,"kind":"JOB","name":"deploy","state":"READY","epoch":0,"attempts":1,"readyAt":"2026-12-31T03:25:36.493545Z"}}', '');
INSERT INTO events VALUES (108, 1798687536489875, 'QUORUM_CHANGED', 'release', '4cfe250efe38ef0e85d1073669910c9da56eec5b8c4ce0045d8139b868f3281b', '01a2ca21-b569-7dac-86b6-0175a61bbc5d1082026-12-31T03:25:36.493545everelease	6.hpkxnahq09deployshipped0,"minPeople":0,"rules":[]}],"blockers":[{"code":"ACTION_PENDING","message":"job \"deploy\" has not finished","position":0}]}}', '');
INSERT INTO events VALUES (109, 1798687536489875, 'MARKER_CHANGED', 'release', '3082a52f276ce0d7d66274b8e02730c154937235158cd3dd0cfd993e4899f1a6', '01a2ca21-b569-7dac-86b6-0175a61bbc5d109","type":"MARKER_CHANGED","at":"2026-12-31T03:25:36.494836deploy-botrelease","marker":{"entryId":".6.hpkxnahq09","position":0,"kind":"JOB","name":"deploy","state":"IN_PROGRESS","epoch":1,"attempts":1,"operationId":"first","claimedBy":"deploy-bot","readyAt":"2026-12-31T03:25:36.493545Z","claimedAt":"2026-12-31T03:25:36.494836Z","leaseExpiresAt":"2026-12-31T03:35:36.494836Z"}}', '');
INSERT INTO events VALUES (110, 1798687536495552, 'TASK_CREATED', 'timed', '5a02c6eec8611e55cebdac17d3894ec51fe69185c876a2aa05ac432005694b5c', '01a2ca21-b56f-78a0-8b11-97f32540ed3a110CREATED","at":"2026-12-31T03:25:36.495552deetimed11.hpkxnahrk0review","cause":"CREATED1,"title":"A task","body":"","data":{}}', '');
INSERT INTO events VALUES (111, 1798687536495552, 'QUORUM_CHANGED', 'timed', '52a0d375326dc74b228cd8f8900ba1a5ace9568c8e8be6fa7883d7a60421a6a9', '01a2ca21-b56f-78a0-8b11-97f32540ed3a1112026-12-31T03:25:36.495552deetimed	1.hpkxnahrk0reviewapproved0approver1101', '');
INSERT INTO events VALUES (112, 1798687536487526, 'TASK_COMMENTED', 'release', '99c3cc75d3d5f743cb5db76edf05631e7272f607404118674ec4e2e1e7ed7982', '01a2ca21-b567-7838-b889-4c6cef55b3e9112COMMENTED","at":"2026-12-31T03:25:36.496393deerelease12.hpkxnahlu3review1,"comment":"Ready when you are"}', '');
INSERT INTO events VALUES (113, 0, 'CALENDAR_CHANGED', '', '714546266151f6f5703356a1f6b2b402318bcd6b0b0db7c58b106293e9196b4a', '{"v":1,"cursor":"113","type":"CALENDAR_CHANGED","at":"2026-12-31T03:25:36.623265Z","actor":"root","subject":"office","detail":{"addedClosures":[{"from":"2020-12-24","until":"2020-12-27","reason":"Natal"}],"hours":[],"removedClosures":[],"version":1,"zone":"Europe/Lisbon"}}', '');
INSERT INTO events VALUES (114, 0, 'WORKFLOW_APPLIED', 'quoted', '47ab8d6281ec3b0cc5811cea879db4b3ac3d1608a3300e6c4e5a5f1e0910b7ea', '{"v":1,"cursor":"114","type":"WORKFLOW_APPLIED","at":"2026-12-31T03:25:36.629834Z","actor":"admin","workflow":"quoted","version":1,"subject":"quoted","detail":{"source":"name: quoted\ndecide_in: [slack]\nfields:\n  quote: {type: file, required: true}\n  total: {type: number, required: true, decimals: 2}\nsteps:\n  - name: review\n    seats: {approver: [ana, bob]}\n    amend: [total]\n    answers: {cost_centre: {type: string}}\n    gates: [{to: ordered, during: office, need: [{role: approver, approvals: 1, per: seat, in_order: true}]}]\n    timers: [{after: 8h, calendar: office, remind: true}]\n  - {name: ordered, outcome: approved}\n"}}', '');
INSERT INTO events VALUES (115, 1798687536649163, 'TASK_CREATED', 'quoted', '906ab9819cf7b203354043067464df6c7e82c3b50c0922e3a5bace65a07f466d', '01a2ca21-b609-728c-bfc4-7b4fce193da2115CREATED","at":"2026-12-31T03:25:36.649163deequoted11.hpkxnal22zreview","cause":"CREATED1,"title":"A task","body":"","data":{"quote":{"name":"quote.txt","sha256":"65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a","size":12},"total":99.90}}', '');
INSERT INTO events VALUES (116, 1798687536649163, 'QUORUM_CHANGED', 'quoted', '6d466456e18717ef8bb46cbb32686a20785cbec23f025be3cc66fb1115abe981', '01a2ca21-b609-728c-bfc4-7b4fce193da21162026-12-31T03:25:36.649163deequoted	1.hpkxnal22zreviewordered0approver1202,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana"01},{"holder":"bob"01}]}]}],"blockers":[]}}', '');
INSERT INTO events VALUES (117, 1798687536649163, 'TASK_REVISED', 'quoted', '7d5a8da41e7a5586efdcfd913f9445ed0e5db04cbc90e678472402bb41c31498', '01a2ca21-b609-728c-bfc4-7b4fce193da2117REVISED","at":"2026-12-31T03:25:36.651141anaquoted11.hpkxnal22zreview2,"title":"A task","body":"","data":{"quote":{"name":"quote.txt","sha256":"65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a","size":12},"total":89.90},"amendment":{"role":"approver","changes":[{"field":"total","from":99.90,"to":89.90}]}}', '');
INSERT INTO events VALUES (118, 1798687536649163, 'TASK_MOVED', 'quoted', 'cd3d34684a9bf17ced878c3cef52d914567465f9ba24f6183ab2d91478cf66cd', '01a2ca21-b609-728c-bfc4-7b4fce193da2118MOVED","at":"2026-12-31T03:25:36.651141anaquoted12.hpkxnal3lx","fromStep":"reviewreview","cause":"REVISED","rework":true,"revision":2}', '');
INSERT INTO events VALUES (119, 1798687536649163, 'QUORUM_CHANGED', 'quoted', 'b7244d7246cdeebb7d22618624b359c91460657da31ff60f03cd76a4b85aa895', '01a2ca21-b609-728c-bfc4-7b4fce193da21192026-12-31T03:25:36.651141anaquoted	2.hpkxnal3lxreviewordered0approver1202,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana"01},{"holder":"bob"01}]}]}],"blockers":[]}}', '');
INSERT INTO events VALUES (120, 1798687536649163, 'DECISION_RECORDED', 'quoted', 'c3717effdca25cf431d146c51c0e304a2f518c099abab7d585090ed04cad3ce6', '01a2ca21-b609-728c-bfc4-7b4fce193da21202026-12-31T03:25:36.651141anaquoted
3.hpkxnal3lx"2.hpkxnal3lxquotedreview2approver01a2ca21-b5f5-7d27-94f8-f8404cf7bc6aana2026-12-31T03:25:36.651141Z","answers":{"cost_centre":"CC-1"}}}', '');
INSERT INTO events VALUES (121, 1798687536649163, 'QUORUM_CHANGED', 'quoted', 'c39851e7302655292ddff943854e7cdedd553a8133b5e27c5a2479a980bc14ff', '01a2ca21-b609-728c-bfc4-7b4fce193da21212026-12-31T03:25:36.651141anaquoted	2.hpkxnal3lxreviewordered1approver1212,"met":false,"perSeat":1,"inOrder":true,"seats":[{"holder":"ana"11},{"holder":"bob"01}]}]}],"blockers":[]}}', '');
INSERT INTO events VALUES (122, 0, 'WORKFLOW_ARCHIVED', 'timed', 'c085bb932a2c2c3ad88184bec2b39e187a65583df22a4aa624cdfbca8399f826', '{"v":1,"cursor":"122","type":"WORKFLOW_ARCHIVED","at":"2026-12-31T03:25:36.65262Z","actor":"root","workflow":"timed","version":1,"subject":"timed","detail":{"archived":true}}', '');
INSERT INTO events VALUES (123, 0, 'SPACE_CHANGED', '', '82586f5f915750c677de61bc9c7788d95deb5596be85d24858146d7bde355bf4', '{"v":1,"cursor":"123","type":"SPACE_CHANGED","at":"2026-12-31T03:25:36.685501Z","actor":"admin","subject":"acme","detail":{"change":"created"}}', '');
INSERT INTO events VALUES (124, 0, 'ACTOR_CHANGED', '', '06e3f0cc251192fc146259f53e4a84ae1b6e853bcb948cca4c85bc367d32074a', '{"v":1,"cursor":"124","type":"ACTOR_CHANGED","at":"2026-12-31T03:25:36.727965Z","subject":"sso-9724bb9dc7cf","detail":{"active":true,"admin":false,"auditor":false,"created":true,"issuer":"https://id.example.com","kind":"HUMAN","name":"Fay"}}', '');
INSERT INTO events VALUES (125, 0, 'GROUP_CHANGED', '', 'abede849b02574f8caa172bf658f0d1406e737c5b2c5e5cc8c0f2db317557e11', '{"v":1,"cursor":"125","type":"GROUP_CHANGED","at":"2026-12-31T03:25:36.727965Z","subject":"staff","detail":{"added":["sso-9724bb9dc7cf"],"issuer":"https://id.example.com","removed":[]}}', '');
INSERT INTO events VALUES (126, 0, 'GROUP_CHANGED', '', '4954519c02fe33bad3e726990e2de4c17b2e52725d4251ad92c132d8970f7226', '{"v":1,"cursor":"126","type":"GROUP_CHANGED","at":"2026-12-31T03:25:36.764078Z","actor":"admin","subject":"finance","detail":{"added":["bob"],"removed":[]}}', '');
INSERT INTO events VALUES (127, 0, 'WEBHOOK_CHANGED', '', '88cc26767e3d6371cea09533a8bd1710ec707bee14b5cd779107acf751e0ea89', '{"v":1,"cursor":"127","type":"WEBHOOK_CHANGED","at":"2026-12-31T03:25:36.766048Z","actor":"admin","subject":"01a2ca21-b546-7a92-8f38-ab9813a3d525","detail":{"change":"updated","enabled":true,"format":"STANDARD","origin":"http://127.0.0.1:39947","types":["TASK_COMMENTED","TASK_DELETED"],"workflow":null}}', '');
INSERT INTO events VALUES (128, 0, 'WEBHOOK_CHANGED', '', '9941abe1675ce171ba832553b3bbcdebdec3e11f591f0b6be2ee494a1b10a7e4', '{"v":1,"cursor":"128","type":"WEBHOOK_CHANGED","at":"2026-12-31T03:25:36.767192Z","actor":"admin","subject":"01a2ca21-b67f-73f2-93df-a372f8ee6092","detail":{"change":"created","enabled":true,"format":"STANDARD","origin":"http://127.0.0.1:39947","types":[],"workflow":null}}', '');
INSERT INTO events VALUES (129, 0, 'WEBHOOK_CHANGED', '', '6eafa1087fd0ee0d706ab83a6283f899bb5278d3309e547fc68712b057498bb8', '{"v":1,"cursor":"129","type":"WEBHOOK_CHANGED","at":"2026-12-31T03:25:36.768142Z","actor":"admin","subject":"01a2ca21-b67f-73f2-93df-a372f8ee6092","detail":{"change":"deleted","enabled":true,"format":"STANDARD","origin":"http://127.0.0.1:39947","types":[],"workflow":null}}', '');
INSERT INTO recounts VALUES ('calendar', 'office', 16);
INSERT INTO recounts VALUES ('holder', 'group:everyone', 21);
INSERT INTO recounts VALUES ('holder', 'sso-9724bb9dc7cf', 21);
INSERT INTO recounts VALUES ('holder', 'group:staff', 21);
INSERT INTO recounts VALUES ('holder', 'group:finance', 22);
INSERT INTO webhooks VALUES ('01a2ca21-b546-7a92-8f38-ab9813a3d525', 'whsec_WLWOSwBb08kQGk7CUmxk1n76U/4HfrrRIr2ZRK3qcXM=', '{"id":"01a2ca21-b546-7a92-8f38-ab9813a3d525","url":"http://127.0.0.1:39947","format":"STANDARD","types":["TASK_COMMENTED","TASK_DELETED"],"workflow":null,"enabled":true}', '', 0);
INSERT INTO channels VALUES ('mail', 1798687536405817, 125, 1, 0, 0);
INSERT INTO channels VALUES ('slack', 1798687536407090, 125, 0, 0, 0);
INSERT INTO channels VALUES ('01a2ca21-b546-7a92-8f38-ab9813a3d525', 1798687536454624, 126, 0, 0, 0);
INSERT INTO deliveries VALUES ('01a2ca21-b546-7a92-8f38-ab9813a3d525_112_99c3cc75', '01a2ca21-b546-7a92-8f38-ab9813a3d525', 112, '', '', 'PENDING', 1798687538612691, 1, 1798687536612691, 500, 'the receiver answered 500 Internal Server Error');
INSERT INTO deliveries VALUES ('33ee006d6d8d02b254ff16ee4fc7f9d0', 'mail', 39, 'dee', 'CLOSED', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('69944cfe2832293576e5b7ac2550da2f', 'mail', 54, 'dee', 'CLOSED', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('69bccdbf5e9a4e857f0187522d5c5bfe', 'mail', 67, 'dee', 'CLOSED', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('400803da2aa23be056dd49b36b8f078b', 'mail', 87, 'dee', 'SENT_BACK', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('a0150c94476b752eb639f041973dc1bf', 'mail', 112, 'bob', 'ASKED', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('cdc48eb80cf8afa264565212d764525a', 'mail', 112, 'cy', 'ASKED', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('66f9b07050e2b0615423f6dfd28f3e74', 'mail', 112, 'eve', 'ASKED', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('b803846073d55cd5026c21c9acafe739', 'mail', 111, 'ana', 'ASKED', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('72f36f5a5b1f84ab95bd73a6c47d0a1d', 'mail', 117, 'dee', 'AMENDED', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('3ea8b90b0cc67eac946416e10c8df7c6', 'mail', 121, 'bob', 'ASKED', 'PENDING', 1798687536730429, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('78b9b0903d0b6291884c0cef915a9f51', 'slack', 112, 'bob', '', 'PENDING', 1798683936749581, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('7a0fcf6c0d9c9dd3d99e7a9f9ddc5ff9', 'slack', 112, 'cy', '', 'PENDING', 1798683936749581, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('f7e27d1ef6bfe5ffc4cb885a21569889', 'slack', 112, 'eve', '', 'PENDING', 1798683936749581, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('e77f2102571934e7f23e0d4c9c695659', 'slack', 111, 'ana', '', 'PENDING', 1798683936749581, 0, 0, 0, '');
INSERT INTO deliveries VALUES ('1406af82be7b6e7efdde7e298195e495', 'slack', 121, 'bob', '', 'PENDING', 1798683936749581, 0, 0, 0, '');
INSERT INTO asked VALUES (1798687536483707, '01a2ca21-b563-7b0c-8ddb-381e3d7bf6b3.6.hpkxnahjyu', '');
INSERT INTO asked VALUES (1798687536487526, '01a2ca21-b567-7838-b889-4c6cef55b3e9.2.hpkxnahlu3', 'bob cy eve');
INSERT INTO asked VALUES (1798687536489875, '01a2ca21-b569-7dac-86b6-0175a61bbc5d.6.hpkxnahq09', '');
INSERT INTO asked VALUES (1798687536495552, '01a2ca21-b56f-78a0-8b11-97f32540ed3a.1.hpkxnahrk0', 'ana');
INSERT INTO asked VALUES (1798687536649163, '01a2ca21-b609-728c-bfc4-7b4fce193da2.2.hpkxnal3lx', 'bob');
INSERT INTO group_claims VALUES ('sso-9724bb9dc7cf', 'digest', 1798687536727860);
INSERT INTO signing_keys VALUES (0, '04e14882ac23dd14', 'i4srcpZhlfw4eHx06b99BKrPKYS2og3OCS1fOH7Ta9E=', '', 1798687536455526, 0, 0);
INSERT INTO signing_keys VALUES (1, '99bba02f45200277', 'oFmXUZ1kOc7W0NNFiiLGxyqNjdVGeQajOnJTOelk0H0=', 'lIirlJ4kIAnvgdiBkFlz0exgMj3K7dqvTL0jOrShMyWgWZdRnWQ5ztbQ00WKIsbHKo2N1UZ5BqM6clM56WTQfQ==', 1798687536468331, 0, 0);
INSERT INTO earlier_settings VALUES ('01a2ca21-b546-7a92-8f38-ab9813a3d525', 112, 126, '{"id":"01a2ca21-b546-7a92-8f38-ab9813a3d525","url":"http://127.0.0.1:39947","format":"STANDARD","types":["TASK_COMMENTED"],"workflow":null,"enabled":true}');
INSERT INTO deleted_webhooks VALUES ('01a2ca21-b67f-73f2-93df-a372f8ee6092');
INSERT INTO files VALUES ('01a2ca21-b5f6-7b59-b716-39f62a1911ed', 'dee', '0c4b5235476d10043fc02b29279c877c1ed74729caf089583fcf4cc99b379010', 14, 1798687536645582, 1798773936645582);
INSERT INTO files VALUES ('01a2ca21-b606-7398-b4b7-ab0d56945aff', 'dee', '65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a', 12, 1798687536648142, 0);
INSERT INTO file_chunks VALUES ('01a2ca21-b5f6-7b59-b716-39f62a1911ed', 0, X'6E65766572206174746163686564');
INSERT INTO file_chunks VALUES ('01a2ca21-b606-7398-b4b7-ab0d56945aff', 0, X'436166C3A92C2032206B670A');
INSERT INTO task_files VALUES (1798687536649163, '65a53935c2a2c4254a07758e707d8b68442cb75140dc41eb29bb9cdee793984a', '01a2ca21-b606-7398-b4b7-ab0d56945aff', 'quote.txt');
INSERT INTO terms VALUES (0, 1798687536487526, 'a');
INSERT INTO terms VALUES (0, 1798687536489875, 'a');
INSERT INTO terms VALUES (0, 1798687536495552, 'a');
INSERT INTO terms VALUES (0, 1798687536649163, 'a');
INSERT INTO terms VALUES (0, 1798687536460548, 'cafe');
INSERT INTO terms VALUES (0, 1798687536469203, 'cafe');
INSERT INTO terms VALUES (0, 1798687536475487, 'cafe');
INSERT INTO terms VALUES (0, 1798687536460548, 'claim');
INSERT INTO terms VALUES (0, 1798687536469203, 'claim');
INSERT INTO terms VALUES (0, 1798687536475487, 'claim');
INSERT INTO terms VALUES (0, 1798687536483707, 'claim');
INSERT INTO terms VALUES (0, 1798687536460548, 'eur');
INSERT INTO terms VALUES (0, 1798687536469203, 'eur');
INSERT INTO terms VALUES (0, 1798687536475487, 'eur');
INSERT INTO terms VALUES (0, 1798687536483707, 'eur');
INSERT INTO terms VALUES (0, 1798687536460548, 'in');
INSERT INTO terms VALUES (0, 1798687536469203, 'in');
INSERT INTO terms VALUES (0, 1798687536475487, 'in');
INSERT INTO terms VALUES (0, 1798687536483707, 'lyon');
INSERT INTO terms VALUES (0, 1798687536487526, 'task');
INSERT INTO terms VALUES (0, 1798687536489875, 'task');
INSERT INTO terms VALUES (0, 1798687536495552, 'task');
INSERT INTO terms VALUES (0, 1798687536649163, 'task');
INSERT INTO terms VALUES (0, 1798687536483707, 'to');
INSERT INTO terms VALUES (0, 1798687536483707, 'train');
INSERT INTO terms VALUES (0, 1798687536460548, '京');
INSERT INTO terms VALUES (0, 1798687536469203, '京');
INSERT INTO terms VALUES (0, 1798687536475487, '京');
INSERT INTO terms VALUES (0, 1798687536460548, '東');
INSERT INTO terms VALUES (0, 1798687536469203, '東');
INSERT INTO terms VALUES (0, 1798687536475487, '東');
INSERT INTO terms VALUES (30680260564440, 1798687536460548, 'p502845');
INSERT INTO terms VALUES (30680260564440, 1798687536469203, 'p50312');
INSERT INTO terms VALUES (30680260564440, 1798687536475487, 'p5033');
INSERT INTO terms VALUES (30680260564440, 1798687536483707, 'p5034');
INSERT INTO terms VALUES (120390068942528, 1798687536649163, 'p502899');
INSERT INTO terms VALUES (124475193937300, 1798687536460548, 'EUR');
INSERT INTO terms VALUES (124475193937300, 1798687536469203, 'EUR');
INSERT INTO terms VALUES (124475193937300, 1798687536475487, 'EUR');
INSERT INTO terms VALUES (124475193937300, 1798687536483707, 'EUR');
INSERT INTO slack_messages VALUES ('78b9b0903d0b6291884c0cef915a9f51', 1798687536487526, '01a2ca21-b567-7838-b889-4c6cef55b3e9.2.hpkxnahlu3', 112, 'bob', 'bob@example.com', '', '', '', '', '');
INSERT INTO slack_messages VALUES ('7a0fcf6c0d9c9dd3d99e7a9f9ddc5ff9', 1798687536487526, '01a2ca21-b567-7838-b889-4c6cef55b3e9.2.hpkxnahlu3', 112, 'cy', 'cy@example.com', '', '', '', '', '');
INSERT INTO slack_messages VALUES ('f7e27d1ef6bfe5ffc4cb885a21569889', 1798687536487526, '01a2ca21-b567-7838-b889-4c6cef55b3e9.2.hpkxnahlu3', 112, 'eve', 'eve@example.com', '', '', '', '', '');
INSERT INTO slack_messages VALUES ('e77f2102571934e7f23e0d4c9c695659', 1798687536495552, '01a2ca21-b56f-78a0-8b11-97f32540ed3a.1.hpkxnahrk0', 111, 'ana', 'ana@example.com', '', '', '', '', '');
INSERT INTO slack_messages VALUES ('1406af82be7b6e7efdde7e298195e495', 1798687536649163, '01a2ca21-b609-728c-bfc4-7b4fce193da2.2.hpkxnal3lx', 121, 'bob', 'bob@example.com', '', '', '', '', '');
INSERT INTO comment_keys VALUES (1798687536487526, 'dee', 'ready', '34ef570432852cd659e15beafbe7651f0bb47a68a03a9c8e0448c9ff93cf476c');
COMMIT;
