import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

import { findChromium } from "./support/chromium.mjs";
import { adminToken, startServer } from "./support/server.mjs";

let browser;
before(async () => (browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] })));
after(() => browser.close());

/** Opens the playground. The test fails if the page breaks its policy, throws, or calls another origin. */
async function open(t, options) {
  const server = await startServer(options);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(server.origin) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    await server.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${server.origin}/playground`);
  return page;
}

async function run(page, tab, expected, where = ".result-window") {
  await page.getByRole("tab", { name: tab }).click();
  await page.locator(".graphiql-query-editor").getByText(tab, { exact: true }).waitFor();
  await page.locator(".graphiql-execute-button").click();
  await page.locator(where).filter({ hasText: expected }).waitFor();
}

test("a newcomer approves a release as three people and watches its job become ready", async (t) => {
  const page = await open(t, { demo: true });
  const signIn = (id) => page.getByLabel("Signed in as").selectOption(id);

  await run(page, "Start", "Release checkout");
  await run(page, "Quorum", /Quorum.*listening/, "#live");
  await run(page, "Jobs", /Jobs.*listening/, "#live");
  for (const [id, expected] of [["ana", '"people": 1'], ["bob", '"people": 2'], ["cy", "READY"]]) {
    await signIn(id);
    await run(page, "Approve", expected, "#live");
  }
  await page.getByRole("status").filter({ hasText: "at deploy" }).waitFor();

  await signIn("deploy-bot");
  await run(page, "Claim", '"claimed": true');
  await run(page, "Finish", "APPROVED");

  await signIn("dev");
  await run(page, "Create", "draft");
  await run(page, "Submit", "review");
});

test("the tour goes on after a reload, runs by the keyboard from anywhere, and stops what it started", async (t) => {
  const page = await open(t, { demo: true });
  const sockets = [];
  page.on("websocket", (socket) => sockets.push(socket));
  const result = (text) => page.locator(".result-window").filter({ hasText: text }).waitFor();

  await page.locator(".graphiql-query-editor").getByText("Welcome").waitFor();
  await page.keyboard.press("Control+Enter");
  await result("Release checkout");
  await page.getByLabel("Signed in as").selectOption("bob");

  await page.reload();
  await page.getByRole("status").filter({ hasText: "Release checkout" }).waitFor();
  assert.equal(await page.getByLabel("Signed in as").inputValue(), "bob");
  await page.getByRole("tab", { name: "Approve" }).click();
  await page.locator(".graphiql-query-editor").getByText("recordDecision").waitFor();
  await page.keyboard.press("Control+Enter");
  await result("waitingOn");

  await run(page, "Quorum", /Quorum.*listening/, "#live");
  for (const stop of [() => page.getByRole("button", { name: /^Stop query/ }).click(), () => page.keyboard.press("Control+Enter")]) {
    await run(page, "Jobs", /Jobs.*listening/, "#live");
    const closed = sockets.at(-1).waitForEvent("close");
    await stop();
    await closed;
    assert.deepEqual(await page.locator("#live h2 span").allTextContents(), ["Quorum as bob: listening"]);
  }
});

test("long numbers keep their digits in variables, replies and subscriptions", async (t) => {
  const page = await open(t, { demo: true });
  const numbers = /12345678901234567890123.*1200\.50/s;
  const type = (editor, text) => page.locator(`${editor} .CodeMirror`).first().evaluate((element, value) => element.CodeMirror.setValue(value), text);
  async function execute(query) {
    await type(".graphiql-query-editor", query);
    await page.locator(".graphiql-execute-button").click();
  }
  await page.getByLabel("Signed in as").selectOption("dev");
  await page.getByRole("button", { name: "Variables" }).click();
  await type(".graphiql-editor-tool", `{"data": {"a": 12345678901234567890123, "b": 1200.50}}`);
  await page.getByRole("button", { name: /^Prettify/ }).click();
  await execute(`mutation ($data: JSON) { createTask(input: {workflow: "three-approvers", title: "Long", data: $data}) { task { id entry { id } data } } }`);
  await page.locator(".result-window").filter({ hasText: numbers }).waitFor();

  await execute(`subscription ($taskId: ID!) { taskChanged(id: $taskId) { data } }`);
  await page.locator("#live").filter({ hasText: numbers }).waitFor();
});

test("outside the demo it takes a token, and does not store it", async (t) => {
  const page = await open(t);
  await run(page, "Start", "UNAUTHENTICATED");
  await page.getByLabel("Token").fill(adminToken);
  await run(page, "Start", '"admin"');
  assert.ok(!(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).includes(adminToken));
});

test("the ids of a task are filled in only in its own space", async (t) => {
  const page = await open(t);
  const url = new URL("/graphql", page.url());
  async function send(query) {
    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${adminToken}` };
    return (await (await fetch(url, { method: "POST", headers, body: JSON.stringify({ query }) })).json()).data;
  }
  const { createSpace } = await send(`mutation { createSpace(input: {name: "acme"}) { secret } }`);
  async function execute(token, query) {
    await page.getByLabel("Token").fill(token);
    await page.locator(".graphiql-query-editor .CodeMirror").evaluate((element, value) => element.CodeMirror.setValue(value), query);
    const [response] = await Promise.all([
      page.waitForResponse((response) => response.request().postDataJSON()?.query === query),
      page.locator(".graphiql-execute-button").click(),
    ]);
    return response.request().postDataJSON().variables;
  }
  const source = "{name: note, steps: [{name: draft, on_submit: done}, {name: done, outcome: done}]}";
  await execute(createSpace.secret, `mutation {
    applyWorkflow(input: {source: "${source}"}) { changed }
    createTask(input: {workflow: "note", title: "A plan of Acme"}) { task { id title entry { id } } }
  }`);
  await page.locator("#task").filter({ hasText: "A plan of Acme" }).waitFor();

  assert.deepEqual(await execute(adminToken, "query ($taskId: ID!) { task(id: $taskId) { id } }"), {});
  assert.equal(await page.locator("#task").textContent(), "");
  assert.ok((await execute(createSpace.secret, "query ($taskId: ID!) { task(id: $taskId) { title } }")).taskId);
});
