import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { button, click, fillDialog, follow, inspect, inspectBothWidths, see, useConsole } from "./support.js";

const app = useConsole(() => ({ args: ["--webhook-allow-private"] }));
const ask = (query, token) => app.server.request(query, {}, token);
const rowOf = (page, text) => page.getByRole("listitem").filter({ hasText: text }).first();
const isValid = (dialog) => dialog.locator("form").evaluate((form) => form.checkValidity());

test("a failing webhook says so, and editing it keeps a password that the page never gets", async () => {
  const sent = [];
  const receiver = createServer((request, response) => {
    const login = atob(request.headers.authorization.split(" ")[1]);
    sent.push(`${login} ${request.url}`);
    response.writeHead(request.url === "/right" ? 200 : 404).end(`no such path for ${login}`);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => receiver.close().closeAllConnections());
  await once(receiver, "listening");
  const host = `127.0.0.1:${receiver.address().port}`;
  await ask(
    `mutation { saveWebhook(input: {url: "http://ops:hunter2@${host}/wrong", types: [TASK_CREATED]}) { secret } }`,
  );

  const admin = await app.open("admin", "/settings/webhooks", { colorScheme: "dark" });
  await see(admin, `http://ops:********@${host}/wrong`);
  await click(admin, "Deliveries");
  await app.command("eve", "createTask", { workflow: "release", title: "Ship 4.2" });
  await see(admin, "Task created: Ship 4.2");
  await see(admin, "Retrying");
  await admin.getByText("Failing", { exact: true }).waitFor();
  await see(admin, /Not delivered: 1 recent event.*404/);
  await inspectBothWidths(admin, "webhook-failing");

  await click(admin, "Edit");
  expect(await admin.content()).not.toContain("hunter2");
  await admin.getByLabel("URL").fill(`http://ops:********@${host}/right`);
  await inspect(admin, "webhook-edit");
  await click(admin, "Save");
  await admin.getByRole("dialog").waitFor({ state: "detached" });
  await click(admin, "Send again");
  await see(admin, "Working");
  expect(sent.at(-1)).toBe("ops:hunter2 /right");
});

test("an admin must acknowledge losing their own access", async () => {
  app.tokens.max = await app.server.addActor("max", { name: "Max Ruiz", admin: true });
  const max = await app.open("max", "/settings/tokens");
  const dialog = max.getByRole("dialog");
  await click(rowOf(max, "In use here"), "Revoke");
  await see(dialog, /you will be signed out.*your last token/);
  expect(await isValid(dialog)).toBe(false);
  await inspectBothWidths(max, "revoke-last");
  await click(dialog, "Close");

  await ask(`mutation { createToken(input: {actor: "max", label: "Spare"}) { secret } }`);
  await click(rowOf(max, "Spare"), "Revoke");
  expect(await isValid(dialog)).toBe(true);
  await click(dialog, "Close");

  await follow(max, "Actors");
  await click(rowOf(max, "Max Ruiz"), "Edit");
  expect(await isValid(dialog)).toBe(true);
  await dialog.getByLabel("Active").uncheck();
  await see(dialog, "You are deactivating yourself");
  await dialog.getByLabel("I understand").check();
  await dialog.getByLabel("Active").check();
  await dialog.getByLabel("Admin").uncheck();
  await see(dialog, "giving up your own admin right");
  expect(await isValid(dialog)).toBe(false);
  await inspectBothWidths(max, "drop-admin");
  await dialog.getByLabel("I understand").check();
  await click(dialog, "Save");
  await see(max, "they are for admins");
});

test("an admin delegates for someone else, and sees the delegate decline", async () => {
  const admin = await app.open("admin", "/settings/delegations");
  await admin.getByLabel("Show those of").fill("silva");
  await admin.getByRole("option", { name: "Ana Silva" }).click();
  await see(admin, "Delegations of Ana Silva");
  for (const Delegate of ["bob", "cy"])
    await fillDialog(admin, "New delegation", { Delegate, Until: "2999-01-01T00:00" }, "Delegate");
  await inspectBothWidths(admin, "delegations-of");
  await fillDialog(rowOf(admin, "Cy Tanaka stands in for Ana Silva"), "Remove", {}, "Remove");

  await fillDialog(
    rowOf(await app.open("bob", "/settings/delegations"), "You stand in for Ana Silva"),
    "Decline",
    {},
    "Decline",
  );
  await see(admin, "They have given and received none.");
  await follow(admin, "Delegations");
  await see(admin, "Nobody stands in for you");
});

test("actors and groups follow changes, and a large group can be searched", async () => {
  const admin = await app.open("admin", "/settings/actors");
  await see(admin, "Ana Silva");
  const ids = Array.from({ length: 40 }, (_, n) => `m${n}`);
  await ask(
    `mutation { ${ids.map((id) => `${id}: saveActor(input: {id: "${id}", name: "López ${id}"}) { __typename }`).join(" ")} }`,
  );
  await see(admin, "López m0");
  await follow(admin, "Groups");
  await see(admin, "finance");
  await app.server.setGroup("many", ids);
  await click(rowOf(admin, "40 members"), "Edit");
  await admin.getByLabel("Search the members").fill("lopez m9");
  await admin.getByLabel("López m9").uncheck();
  await inspectBothWidths(admin, "members");
  await admin.getByLabel("Search the members").fill("m1");
  await click(admin, "Save");
  await see(admin, "39 members");
});

test("a token with scopes is offered no form that it cannot send", async () => {
  await ask(`mutation { saveWebhook(input: {url: "${app.server.origin}/off", enabled: false}) { secret } }`);
  app.tokens.reader = (await ask(`mutation { createToken(input: {scopes: []}) { secret } }`)).createToken.secret;
  const reader = await app.open("reader", "/settings/tokens");
  const shown = {
    Tokens: "In use here",
    Delegations: "Nobody stands",
    Groups: "finance",
    Webhooks: "/off",
    Actors: "Ana Silva",
  };
  for (const [tab, text] of Object.entries(shown)) {
    await follow(reader.getByRole("navigation", { name: "Settings" }), tab);
    await see(reader, text);
    await see(reader, "scopes do not allow changes");
    const offered = await reader.getByRole("main").getByRole("button").allTextContents();
    expect(offered.filter((name) => !["Deliveries", "Show more"].includes(name))).toEqual([]);
  }
  await follow(reader, "Ana Silva");
  await see(reader, "is on the slate");
  expect(await button(reader, "Preview").count()).toBe(0);
});
