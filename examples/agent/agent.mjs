// An agent's tool call, guarded by an approval. Usage: node agent.mjs FILE
import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const endpoint = `${process.env.QUORATE_URL ?? "http://127.0.0.1:8080"}/graphql`;
const tools = { delete_file: ({ path }) => rm(path) };

/** Sends an operation that is safe to repeat, and repeats it for a minute while the server is unavailable. */
async function send(query, variables) {
  for (let tries = 0; tries < 60; tries++) {
    const reply = await fetch(endpoint, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${process.env.QUORATE_TOKEN}` },
      body: JSON.stringify({ query, variables }),
    })
      .then((response) => response.json())
      .catch(() => undefined);
    const error = reply?.errors?.[0];
    if (reply?.data && !error) return reply.data;
    if (error && !["UNAVAILABLE", "OUTCOME_UNKNOWN"].includes(error.extensions?.code)) throw new Error(error.message);
    await sleep(1000);
  }
  throw new Error(`no answer from ${endpoint}`);
}

/** Runs the tool only if exactly this call is approved. Returns what to tell the model. */
async function callWithApproval(tool, args, title) {
  const { createTask } = await send(
    `mutation ($input: CreateTaskInput!) { createTask(input: $input) { task { id entry { id } } } }`,
    { input: { workflow: "agent-action", title, data: { tool, arguments: args }, idempotencyKey: randomUUID() } },
  );
  const { id, entry } = createTask.task;
  console.log(`Waiting for task ${id}`);

  let task;
  do {
    ({ task } = await send(
      `query ($id: ID!, $entry: ID!) {
        task: waitForTask(id: $id, leaves: $entry, timeoutSeconds: 25) {
          outcome revision entry { id } decisions { nodes { note } }
        }
      }`,
      { id, entry: entry.id },
    ));
  } while (task && !task.outcome && task.entry.id === entry.id);

  if (!task) return { done: false, why: "the task was deleted" };
  const notes = task.decisions.nodes.map(({ note }) => note);
  if (task.outcome !== "APPROVED") return { done: false, why: task.outcome ?? "it was sent back or changed", notes };
  if (task.revision !== 1) return { done: false, why: "what was approved is not what was asked" };
  await tools[tool](args);
  return { done: true };
}

// A real agent's model would choose this call.
const path = resolve(process.argv[2]);
const result = await callWithApproval("delete_file", { path }, `Delete ${path}`);
console.log(JSON.stringify(result));
process.exitCode = result.done ? 0 : 1;
