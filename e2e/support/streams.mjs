import { createClient } from "graphql-ws";
import WebSocket from "ws";

import { until } from "./wait.mjs";

/** Starts a task of examples/three-approvers.yaml. */
export const createTask = `mutation ($title: String!) {
  createTask(input: { workflow: "three-approvers", title: $title }) { task { id cursor entry { id } } }
}`;

export const watchEvents = `subscription ($after: Cursor) { events(after: $after) { cursor } }`;

/** Applies three-approvers.yaml, and returns the tokens of its approvers by id. */
export async function addApprovers(server) {
  const tokens = {};
  for (const id of ["ana", "bob", "cy"]) tokens[id] = await server.addActor(id);
  await server.applyExample("three-approvers");
  return tokens;
}

export async function newTask(server, title = "A task") {
  return (await server.request(createTask, { title })).createTask.task;
}

export async function approve(server, task, token) {
  await server.request(
    `mutation ($entryId: ID!) { recordDecision(input: { entryId: $entryId, verdict: APPROVE }) { changed } }`,
    { entryId: task.entry.id },
    token,
  );
}

export async function head(server) {
  return (await server.request(`{ cursor }`)).cursor;
}

/** The cursors of the stored events after a cursor: what a stream must deliver. */
export async function cursorsAfter(server, after) {
  const { events } = await server.request(`query ($after: Cursor) { events(after: $after, first: 200) { nodes { cursor } } }`, { after });
  return events.nodes.map((event) => event.cursor);
}

/** A graphql-ws client that lives as long as the test. */
export function socketClient(t, server, token, options = {}) {
  const client = createClient({
    url: server.wsUrl,
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${token}` },
    retryAttempts: 0,
    ...options,
  });
  t.after(() => client.dispose());
  return client;
}

/** An observer that keeps what it is told. */
export class Recorder {
  results = [];
  failure;
  completed = false;

  next = (result) => this.results.push(result);
  error = (failure) => (this.failure = failure);
  complete = () => (this.completed = true);

  /** Waits for that many results, and returns all so far. */
  async take(count) {
    await until(`${count} results`, () => {
      if (this.failure) throw new Error("the stream failed", { cause: this.failure });
      return this.results.length >= count;
    });
    return this.results;
  }

  failed() {
    return until("the stream to fail", () => this.failure);
  }
}
