import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { createRemoteJWKSet, jwtVerify } from "jose";

import { binary, startServer } from "./support/server.mjs";
import { addApprovers, approve } from "./support/streams.mjs";

const content = { title: "Ship <β> & \u2028 more", body: "Two\nlines", data: { z: [1e21, 0.1], a: "é" } };
const canonical = `{"body":"Two\\nlines","data":{"a":"é","z":[1e+21,0.1]},"title":"Ship <β> & \u2028 more"}`;

let server, task, keysUrl;
before(async () => {
  server = await startServer();
  keysUrl = new URL("/.well-known/jwks.json", server.origin);
  const tokens = await addApprovers(server);
  const { createTask } = await server.request(
    `mutation ($input: CreateTaskInput!) { createTask(input: $input) { task { id entry { id } } } }`,
    { input: { workflow: "three-approvers", ...content } },
  );
  task = createTask.task;
  for (const token of Object.values(tokens)) await approve(server, task, token);
});
after(() => server.close());

const receipt = async () => (await server.request(`query ($id: ID!) { task(id: $id) { receipt } }`, { id: task.id })).task.receipt;
const verify = (text) => jwtVerify(text, createRemoteJWKSet(keysUrl), { algorithms: ["EdDSA"] });
const quorate = (args, input) => spawnSync(binary(), args, { cwd: server.directory, input, encoding: "utf8" });

test("jose verifies a receipt, whose content is the hash of the RFC 8785 form", async () => {
  const { iat, chain, decisions, ...claims } = (await verify(await receipt())).payload;
  assert.deepEqual(claims, {
    v: 1,
    sub: task.id,
    workflow: "three-approvers",
    version: 1,
    outcome: "APPROVED",
    revision: 1,
    content: createHash("sha256").update(canonical).digest("hex"),
    overridden: false,
    interventions: [],
  });
  assert.ok(Number.isInteger(iat));
  assert.match(chain, /^[0-9a-f]{64}$/);
  assert.deepEqual(
    decisions.map((decision) => decision.decider),
    ["ana", "bob", "cy"],
  );
});

test("quorate verify exits 0 only for the approved content, with no server running", async (t) => {
  const args = ["verify", await receipt(), "--keys", "jwks.json", "--workflow", "three-approvers", "--max-age", "1h", "--content", "-"];
  writeFileSync(`${server.directory}/jwks.json`, await (await fetch(keysUrl)).text());
  await server.stop();
  t.after(() => server.start());

  const same = quorate(args, JSON.stringify(content));
  assert.equal(same.status, 0, same.stderr);
  const other = quorate(args, JSON.stringify({ ...content, body: "" }));
  assert.equal(other.status, 1);
  assert.match(other.stderr, /other content/);
});

test("jose follows a rotation, and refuses a receipt whose key is retired", async () => {
  const old = await receipt();
  const [signing, earlier] = JSON.parse(quorate(["keys", "rotate", "--json"]).stdout);
  assert.equal((await verify(await receipt())).protectedHeader.kid, signing.id);
  assert.equal((await verify(old)).protectedHeader.kid, earlier.id);
  assert.equal(quorate(["keys", "retire", earlier.id]).status, 0);
  await assert.rejects(verify(old), { code: "ERR_JWKS_NO_MATCHING_KEY" });
});
