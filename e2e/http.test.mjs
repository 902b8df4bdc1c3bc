import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { buildClientSchema, getIntrospectionQuery } from "graphql";
import { auditServer } from "graphql-http";

import { adminToken, startServer } from "./support/server.mjs";
import { addApprovers } from "./support/streams.mjs";

const allowedOrigin = "https://app.example";
let server;
before(async () => {
  server = await startServer({ args: ["--allow-origin", allowedOrigin] });
  await addApprovers(server);
});
after(() => server.close());

function post(query, headers = { Authorization: `Bearer ${adminToken}` }, url = server.url) {
  return fetch(url, { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify({ query }) });
}

async function refusal(response) {
  return [response.status, (await response.json()).errors?.[0].extensions.code];
}

test("passes every audit of graphql-http", async (t) => {
  const results = await auditServer({ url: server.url });
  t.diagnostic(`${results.length} audits`);
  assert.ok(results.length > 50);
  assert.deepEqual(results.filter(({ status }) => status !== "ok").map(({ name, reason }) => `${name}: ${reason}`), []);
});

test("shows its schema without a token, and nothing else", async () => {
  const everything = { specifiedByUrl: true, directiveIsRepeatable: true, schemaDescription: true, inputValueDeprecation: true };
  const { data } = await (await post(getIntrospectionQuery(everything), {})).json();
  assert.ok(buildClientSchema(data).getSubscriptionType().getFields().quorumChanged);
  assert.deepEqual(await refusal(await post(`{ cursor }`, {})), [401, "UNAUTHENTICATED"]);
});

test("forbids acting as another without the right", async () => {
  const token = await server.addActor("dee");
  const response = await post(`{ viewer { id } }`, { Authorization: `Bearer ${token}`, "Quorate-Act-As": "ana" });
  assert.deepEqual(await refusal(response), [403, "FORBIDDEN"]);
});

test("keeps the digits of numbers written in a query", async () => {
  const response = await post(`mutation {
    createTask(input: { workflow: "three-approvers", title: "Sums", data: { a: 1.10, b: 123456789012345678901234567890, c: [] } }) { task { data } }
  }`);
  assert.match(await response.text(), /{"a":1\.10,"b":123456789012345678901234567890,"c":\[\]}/);
});

test("refuses a response that aliases would blow up", async () => {
  const text = "x".repeat(60_000);
  const { createTask } = await server.request(
    `mutation ($body: String, $data: JSON) { createTask(input: { workflow: "three-approvers", title: "Long", body: $body, data: $data }) { task { id } } }`,
    { body: text, data: { text } },
  );
  for (const field of ["body", "data"]) {
    const aliases = Array.from({ length: 1500 }, (_, i) => `a${i}: ${field}`).join(" ");
    assert.deepEqual(await refusal(await post(`{ task(id: "${createTask.task.id}") { ${aliases} } }`)), [200, "LIMIT_EXCEEDED"], field);
  }
});

test("bounds what introspection may cost", async () => {
  const aliases = Array.from({ length: 380 }, (_, i) => `a${i}: name`).join(" ");
  const response = await post(`{ __schema { types { fields { ${aliases} } } } }`, {});
  assert.deepEqual(await refusal(response), [200, "LIMIT_EXCEEDED"]);
});

test("shares responses with listed origins only", async () => {
  const sharedWith = async (Origin) => (await post(`{ __typename }`, { Origin })).headers.get("Access-Control-Allow-Origin");
  assert.equal(await sharedWith(allowedOrigin), allowedOrigin);
  assert.equal(await sharedWith("https://other.example"), null);
});

test("tells an actor past the rate limit when to retry", async (t) => {
  const limited = await startServer({ args: ["--rate-limit", "1"] });
  t.after(() => limited.close());
  const responses = await Promise.all(Array.from({ length: 30 }, () => post(`{ cursor }`, undefined, limited.url)));
  const refused = responses.find((response) => !response.ok);
  assert.equal(refused.headers.get("Retry-After"), "1");
  assert.deepEqual(await refusal(refused), [429, "LIMIT_EXCEEDED"]);
});
