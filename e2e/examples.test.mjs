import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

import { findChromium } from "./support/chromium.mjs";
import { adminToken, binary, root, startServer } from "./support/server.mjs";
import { until } from "./support/wait.mjs";

const example = (...path) => join(root, "examples", ...path);
const tokens = { admin: adminToken };
let server, site, origin;

/** Runs a program as the actor, with quorate on its PATH, and gives its status and output. */
function run(actor, program, ...args) {
  const PATH = join(server.directory, "bin") + delimiter + process.env.PATH;
  const env = { PATH, QUORATE_URL: server.origin, QUORATE_TOKEN: tokens[actor] };
  return new Promise((resolve) => {
    execFile(program, args, { env, cwd: server.directory }, (error, stdout, stderr) => resolve({ status: error ? error.code : 0, stdout, stderr }));
  });
}

async function quorate(actor, ...args) {
  const { status, stdout, stderr } = await run(actor, "quorate", ...args);
  assert.equal(status, 0, stderr);
  return stdout.trim();
}

async function awaitedTask(search) {
  let id;
  await until(`a task about ${search}`, async () => (id = JSON.parse(await quorate("ana", "inbox", "--json", "--search", search))[0]?.id));
  return id;
}

/** Serves the frontend's folder, with this folder's packages in place of its own. */
async function serveFrontend({ url }, response) {
  const path = url === "/" ? "/index.html" : url;
  const file = path.startsWith("/node_modules/") ? join(root, "e2e", path) : example("frontend", path);
  const content = await readFile(file).catch(() => undefined);
  response.writeHead(content ? 200 : 404, { "Content-Type": path.endsWith(".js") ? "text/javascript" : "text/html" }).end(content);
}

before(async () => {
  site = createServer(serveFrontend).listen(0, "127.0.0.1");
  await once(site, "listening");
  origin = `http://127.0.0.1:${site.address().port}`;
  server = await startServer({ args: ["--allow-origin", origin] });
  mkdirSync(join(server.directory, "bin"));
  symlinkSync(binary(), join(server.directory, "bin", "quorate"));
  for (const id of ["ana", "bob", "cy", "ci", "helper", "publisher"]) tokens[id] = await server.addActor(id);
  await server.setGroup("ops", ["ana", "bob", "cy"]);
  await server.setGroup("on-call", ["ana"]);
  await server.setGroup("editors", ["ana"]);
  await quorate("admin", "workflow", "apply", example("ci-gate", "workflow.yaml"), example("worker", "workflow.yaml"), example("agent-action.yaml"));
});

after(async () => {
  site.close();
  await server.close();
});

test("the CI gate deploys on two approvals, neither of them the author's", async () => {
  const pipeline = run("ci", example("ci-gate", "deploy.sh"), "4f2a91c", "run-1", "cy");
  const task = await awaitedTask("4f2a91c");
  assert.match((await run("cy", "quorate", "approve", task)).stderr, /NOT_SEATED/);
  assert.match(await quorate("ana", "approve", task), /approver 1\/2/);
  await quorate("bob", "approve", task);
  const { status, stdout } = await pipeline;
  assert.deepEqual([status, stdout], [0, `${task}\nDeploying 4f2a91c\n`]);
});

test("the CI gate does not deploy after a rejection", async () => {
  const pipeline = run("ci", example("ci-gate", "deploy.sh"), "badc0de", "run-2", "cy");
  const task = await awaitedTask("badc0de");
  await quorate("ana", "reject", task);
  const { status, stdout } = await pipeline;
  assert.deepEqual([status, stdout], [1, `${task}\n`]);
});

for (const [verdict, deleted] of [["approve", true], ["reject", false], ["request-changes", false]]) {
  test(`the agent ${deleted ? "acts" : "does not act"} when told ${verdict}`, async () => {
    const file = join(server.directory, `${verdict}.log`);
    writeFileSync(file, "");
    const agent = run("helper", process.execPath, example("agent", "agent.mjs"), file);
    const task = await awaitedTask(`${verdict}.log`);
    assert.ok(existsSync(file));
    await quorate("ana", verdict, task, "--note", "My reason");
    const { status, stdout } = await agent;
    assert.deepEqual([status, existsSync(file), stdout.includes("My reason")], deleted ? [0, false, false] : [1, true, true]);
  });
}

test("the worker publishes what was approved, and fails a job with a bad slug", async () => {
  for (const [slug, status, outcome] of [["closed", 0, "DONE"], ["no slug", 1, "REJECTED"]]) {
    const task = await quorate("admin", "ask", "announcement", "--title", "Office closed", "--body", "Back on Monday.", "--data", `slug=${slug}`);
    await quorate("ana", "approve", task);
    const worker = await run("publisher", "quorate", "work", "publish", "--once", "--", process.execPath, example("worker", "publish.mjs"), "site");
    assert.equal(worker.status, status, worker.stderr);
    assert.equal(JSON.parse(await quorate("ana", "show", task, "--json")).outcome, outcome);
  }
  assert.equal(readFileSync(join(server.directory, "site", "closed.md"), "utf8"), "# Office closed\n\nBack on Monday.\n");
});

test("the board moves its cards and shows every event once, those made while it was cut off too", async (t) => {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  let cutOff = false;
  await page.routeWebSocket(server.wsUrl, (socket) => (cutOff ? socket.close() : socket.connectToServer()));
  await page.goto(origin);
  await page.getByLabel("Server").fill(server.origin);
  await page.getByLabel("Token").fill(tokens.ana);
  await page.getByLabel("Workflow").fill("agent-action");
  await page.getByRole("button", { name: "Connect" }).click();
  await page.locator("form").waitFor({ state: "hidden" });

  const ask = (title) => quorate("helper", "ask", "agent-action", "--title", title, "--data", "tool=ls", "--data", `arguments={"id":12345678901234567890}`);
  await ask("<b>Before</b>");
  await page.getByText("task created: <b>Before</b>").waitFor();
  cutOff = true;
  await server.restart("SIGKILL");
  await ask("Meanwhile");
  cutOff = false;

  const [waiting, approved] = [0, 2].map((column) => page.locator("#board section").nth(column));
  const card = { hasText: /Meanwhile.*12345678901234567890/s };
  await waiting.locator("li", card).getByRole("button", { name: "Approve" }).click();
  await approved.locator("li", card).waitFor();
  await waiting.locator("li", card).waitFor({ state: "detached" });
  assert.deepEqual(await waiting.locator("li strong").allTextContents(), ["<b>Before</b>"]);
  await page.getByText("task closed: Meanwhile").waitFor();
  assert.deepEqual(await page.locator("#activity li").allTextContents(), [
    "task created: <b>Before</b>",
    "task created: Meanwhile",
    "decision recorded: Meanwhile",
    "task closed: Meanwhile",
  ]);
});
