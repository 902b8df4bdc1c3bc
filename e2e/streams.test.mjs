import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { createClient as createEventClient } from "graphql-sse";
import { CloseCode } from "graphql-ws";
import { SubscriptionClient } from "subscriptions-transport-ws";
import WebSocket from "ws";

import { adminToken, startServer } from "./support/server.mjs";
import { addApprovers, createTask, cursorsAfter, head, newTask, Recorder, socketClient, watchEvents } from "./support/streams.mjs";
import { until } from "./support/wait.mjs";

let server;
before(async () => {
  server = await startServer();
  await addApprovers(server);
});
after(() => server.close());

function eventClient(t, token, options = {}) {
  const client = createEventClient({ url: server.url, headers: { Authorization: `Bearer ${token}` }, retryAttempts: 0, ...options });
  t.after(() => client.dispose());
  return client;
}

function olderClient(t, token, options = {}) {
  const client = new SubscriptionClient(server.wsUrl, { connectionParams: { authorization: `Bearer ${token}` }, ...options }, WebSocket);
  t.after(() => client.close());
  return { subscribe: (request, observer) => client.request(request).subscribe(observer) };
}

/** Subscribes as a new actor, and deactivates it once the stream is live. */
async function loseRight(id, connect) {
  const stream = new Recorder();
  connect(await server.addActor(id)).subscribe({ query: `subscription { inboxChanged { totalCount } }` }, stream);
  await stream.take(1);
  await server.request(`mutation ($id: ID!) { saveActor(input: { id: $id, active: false }) { actor { id } } }`, { id });
  return stream;
}

const reconnecting = {
  "graphql-ws": (t) => socketClient(t, server, adminToken, { retryAttempts: Infinity, shouldRetry: () => true, retryWait: () => sleep(50) }),
  "graphql-sse": (t) => eventClient(t, adminToken, { retryAttempts: Infinity, retry: () => sleep(50) }),
  "subscriptions-transport-ws": (t) => olderClient(t, adminToken, { reconnect: true }),
};
for (const [name, connect] of Object.entries(reconnecting)) {
  test(`${name} resumes across a shutdown and a crash, with each event once and in order`, async (t) => {
    const start = await head(server);
    // Each client sends this same object again when it reconnects.
    const variables = { after: start };
    const stream = new Recorder();
    const next = (result) => stream.next((variables.after = result.data.events.cursor));
    connect(t).subscribe({ query: watchEvents, variables }, { ...stream, next });

    await newTask(server);
    await stream.take(1);
    for (const signal of ["SIGTERM", "SIGKILL"]) {
      await newTask(server);
      await server.restart(signal);
      await newTask(server);
      const stored = await cursorsAfter(server, start);
      assert.deepEqual(await stream.take(stored.length), stored);
    }
    assert.equal(stream.completed, false);
  });
}

describe("graphql-ws", () => {
  test("runs a mutation", async (t) => {
    const results = socketClient(t, server, adminToken).iterate({ query: createTask, variables: { title: "By socket" } });
    assert.ok((await results.next()).value.data.createTask.task.id);
    assert.equal((await results.next()).done, true);
  });

  test("gets a refusal with its code, and keeps the connection", async (t) => {
    let connections = 0;
    const client = socketClient(t, server, adminToken, { lazy: false, on: { connected: () => connections++ } });
    for (const [request, code] of [
      [{ query: watchEvents, variables: { after: "999999999" } }, "BAD_CURSOR"],
      [{ query: `subscription { taskChanged(id: "nothing") { id } }` }, "NOT_FOUND"],
      [{ query: `subscription { nothing }` }, "GRAPHQL_VALIDATION_FAILED"],
    ]) {
      const stream = new Recorder();
      client.subscribe(request, stream);
      assert.equal((await stream.failed())[0].extensions.code, code);
    }
    assert.equal(connections, 1);
  });

  test("is closed with 4403 for a bad token", async (t) => {
    const stream = new Recorder();
    socketClient(t, server, "wrong").subscribe({ query: watchEvents }, stream);
    assert.equal((await stream.failed()).code, CloseCode.Forbidden);
  });

  test("is closed with 4403 when its actor is deactivated", async (t) => {
    const stream = await loseRight("dee", (token) => socketClient(t, server, token));
    assert.equal((await stream.failed()).code, CloseCode.Forbidden);
  });

  test("is closed with 4409 when it repeats an id", async (t) => {
    const client = socketClient(t, server, adminToken, { generateID: () => "same" });
    const stream = new Recorder();
    client.subscribe({ query: watchEvents }, stream);
    client.subscribe({ query: watchEvents }, stream);
    assert.equal((await stream.failed()).code, CloseCode.SubscriberAlreadyExists);
  });

  const init = { type: "connection_init", payload: { authorization: `Bearer ${adminToken}` } };
  for (const [code, messages] of [
    [CloseCode.BadRequest, [{ type: "hello" }]],
    [CloseCode.Unauthorized, [{ id: "1", type: "subscribe", payload: { query: watchEvents } }]],
    [CloseCode.TooManyInitialisationRequests, [init, init]],
  ]) {
    test(`a bare socket is closed with ${code} (${CloseCode[code]})`, async () => {
      const socket = new WebSocket(server.wsUrl, "graphql-transport-ws");
      await once(socket, "open");
      for (const message of messages) socket.send(JSON.stringify(message));
      assert.equal((await once(socket, "close"))[0], code);
    });
  }

  test("a page of another origin cannot connect", async () => {
    const socket = new WebSocket(server.wsUrl, "graphql-transport-ws", { origin: "https://other.example" });
    await assert.rejects(once(socket, "open"), /403/);
  });
});

describe("subscriptions-transport-ws", () => {
  test("gets a refusal with its code", async (t) => {
    const stream = new Recorder();
    olderClient(t, adminToken).subscribe({ query: watchEvents, variables: { after: "x" } }, stream);
    assert.equal((await stream.failed()).extensions.code, "BAD_CURSOR");
  });

  test("is told of a bad token", async (t) => {
    const error = await new Promise((connectionCallback) => olderClient(t, "wrong", { connectionCallback }));
    assert.equal(error.extensions.code, "UNAUTHENTICATED");
  });
});

describe("graphql-sse", () => {
  test("runs a query", async (t) => {
    const { value } = await eventClient(t, adminToken).iterate({ query: `{ viewer { id } }` }).next();
    assert.deepEqual(value, { data: { viewer: { id: "admin" } } });
  });

  test("gets a refusal with its code", async (t) => {
    const { value } = await eventClient(t, adminToken).iterate({ query: watchEvents, variables: { after: "x" } }).next();
    assert.equal(value.errors[0].extensions.code, "BAD_CURSOR");
  });

  test("is told when its actor is deactivated", async (t) => {
    const stream = await loseRight("eve", (token) => eventClient(t, token));
    await until("the stream to end", () => stream.completed);
    assert.equal(stream.results.at(-1).errors[0].extensions.code, "UNAUTHENTICATED");
  });
});
