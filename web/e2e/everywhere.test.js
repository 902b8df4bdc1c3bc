import { expect, onTestFinished, test } from "vitest";
import { startProxy } from "./proxy.js";
import { button, click, follow, inspect, inspectBothWidths, missChanges, see, useConsole } from "./support.js";

const app = useConsole(() => ({ args: ["--private-directory"] }));

async function openBehindProxy(id, websockets) {
  const proxy = await startProxy(app.server.origin, websockets);
  onTestFinished(proxy.close);
  app.origins.push(proxy.origin);
  app.tolerate(/WebSocket connection/);
  return { proxy, page: await app.open(id, "/", { baseURL: proxy.origin }) };
}

/** Holds back the page's requests for an operation until the function that it returns is called. */
async function holdBack(page, operation) {
  const { promise, resolve } = deferred();
  await page.route("**/graphql", async (route) => {
    if (route.request().postData()?.includes(operation)) await promise;
    await route.fallback();
  });
  return resolve;
}

function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

const saveCalendar = (input) =>
  app.server.request("mutation ($input: SaveCalendarInput!) { saveCalendar(input: $input) { __typename } }", { input });
const focused = (page) => page.evaluate(() => document.activeElement.localName);

test("pages follow changes behind a proxy that refuses, holds or silences websockets", async () => {
  const opened = [await openBehindProxy("ana", "refuse"), await openBehindProxy("bob", "hang")];
  opened.push(await openBehindProxy("cy", "silence"));
  const pages = opened.map(({ page }) => page);
  for (const page of pages) await see(page, "Nothing waits on you");
  const task = await app.submitted({ workflow: "release", title: "Ship behind a proxy" });
  for (const page of pages) {
    await expect.poll(() => page.title()).toBe("(1) Inbox · Quorate");
    await follow(page, "Ship behind a proxy");
    await see(page, "0 of 2 approvals");
  }
  await app.command("eve", "addComment", { taskId: task.id, comment: "Said meanwhile" });
  for (const page of pages) {
    await see(page, "Said meanwhile");
    expect(await page.getByText("Offline").count()).toBe(0);
  }

  // Once the websocket works, it brings the changes without polling.
  const { page, proxy } = opened[2];
  await holdBack(page, "query LogHead");
  proxy.setWebsockets("pass");
  await app.command("eve", "addComment", { taskId: task.id, comment: "Said later" });
  await see(page, "Said later");
});

test("a page shows a change that was made between its read and its subscription, and later ones", async () => {
  const admin = await app.open("admin");
  const release = await holdBack(admin, "query LogHead");
  await admin.goto("/settings/calendars");
  await see(admin, "No calendars.");
  await saveCalendar({ name: "early", zone: "UTC" });
  release();
  await admin.getByRole("region", { name: "early" }).waitFor();
  await saveCalendar({ name: "late", zone: "UTC" });
  await admin.getByRole("region", { name: "late" }).waitFor();
});

test("a token with scopes is not offered forms that it cannot send", async () => {
  await saveCalendar({ name: "office", zone: "UTC" });
  const query = `mutation { createToken(input: { actor: "admin", scopes: [DECIDE] }) { secret } }`;
  app.tokens.scoped = (await app.server.request(query)).createToken.secret;
  const page = await app.open("scoped", "/settings/calendars");
  await page.getByRole("region", { name: "office" }).waitFor();
  await see(page, "Your token's scopes do not allow changes here.");
  expect(await page.getByRole("main").getByRole("button").count()).toBe(0);
  expect(await page.getByRole("link", { name: "New task" }).count()).toBe(0);
});

test("an error outlives its dialog, and the focus stays near an action", async () => {
  const closure = (reason) => ({ from: "2999-01-01", until: "2999-01-02", reason });
  await saveCalendar({ name: "shop", zone: "UTC", closures: [closure("Stocktaking"), closure("Painting")] });
  const admin = await app.open("admin", "/", { viewport: { width: 375, height: 300 } });
  await missChanges(admin);
  await admin.goto("/settings/calendars");
  const shop = admin.getByRole("region", { name: "shop" });
  const dialog = admin.getByRole("dialog");
  const lost = admin.getByRole("main").getByRole("alert");

  // In a dialog that scrolls, the error comes into view. Someone who has seen it is not told again.
  await click(shop, "Add closure");
  await dialog.getByLabel("First day").fill("2999-03-02");
  await dialog.getByLabel("Last day").fill("2999-03-01");
  await dialog.getByLabel("First day").press("Enter");
  const { y, height } = await dialog.getByRole("alert").boundingBox();
  expect(y + height).toBeLessThanOrEqual(300);
  await admin.keyboard.press("Escape");
  await expect.poll(() => button(shop, "Add closure").evaluate((node) => node.matches(":focus"))).toBe(true);
  await admin.locator("dialog").waitFor({ state: "detached" });
  expect(await lost.count()).toBe(0);
  await admin.setViewportSize({ width: 1280, height: 800 });

  // The refresh after the error removes the row, and with it the dialog.
  await click(shop.getByRole("listitem").last(), "Remove");
  await saveCalendar({ name: "shop", closures: [closure("Stocktaking")] });
  await click(dialog, "Remove");
  await see(lost, "Remove this closure of shop: Nothing was removed");
  await expect.poll(() => focused(admin)).toBe("section");
  await inspect(admin, "lost-error");
  await click(lost, "Dismiss");
  await expect.poll(() => focused(admin)).toBe("main");

  // The dialog is closed while its request runs.
  const release = await holdBack(admin, "mutation SaveCalendar");
  await click(shop, "Remove");
  const sent = admin.waitForRequest((request) => request.postData()?.includes("mutation SaveCalendar"));
  await click(dialog, "Remove");
  await sent;
  await click(dialog, "Close");
  await saveCalendar({ name: "shop", zone: "Europe/Oslo" });
  release();
  await see(lost, "Remove this closure of shop:");
  await click(lost, "Dismiss");

  // A row that is removed leaves the focus in its card.
  await click(shop, "Remove");
  await click(dialog, "Remove");
  await expect.poll(() => shop.evaluate((node) => node.matches(":focus"))).toBe(true);
});

test("the picker finds names and addresses, and only whole ids in a private directory", async () => {
  await app.server.addActor("u1", { name: "José López", email: "jl@corp.example" });
  await app.server.addActor("u2", { name: "Inés López" });
  await app.server.request(`mutation { saveActor(input: { id: "u2", active: false }) { __typename } }`);
  const source = `
name: handover
fields: {owner: actor}
steps:
  - {name: draft, on_submit: review}
  - {name: review, seats: {approver: [ana]}, gates: [{to: done, need: [{role: approver, approvals: 1}]}]}
  - {name: done, outcome: approved}`;
  await app.server.request("mutation ($source: String!) { applyWorkflow(input: { source: $source }) { __typename } }", {
    source,
  });
  const offered = (page) => page.getByRole("listbox").getByRole("option").allTextContents();

  const admin = await app.open("admin", "/new/handover");
  const box = admin.getByRole("combobox", { name: "owner" });
  for (const search of ["lopez", "López, José", "jl@corp.example"]) {
    await box.fill(search);
    await admin.getByRole("option", { name: "José", selected: true }).waitFor();
    expect(await offered(admin)).toEqual(["José López u1 · jl@corp.example"]);
  }
  await box.fill("a");
  await see(admin, "There are more.");
  await inspectBothWidths(admin, "picker");
  await box.fill("jose lopez");
  expect(await box.evaluate((node) => node.validity.valid)).toBe(false);
  await admin.getByRole("option", { name: "José", selected: true }).waitFor();
  await box.press("Enter");
  await expect.poll(() => box.inputValue()).toBe("José López");
  await admin.getByLabel("Title").fill("Keys");
  await admin.getByLabel("Title").press("Enter");
  await admin.waitForURL("**/tasks/*");
  const id = admin.url().split("/").at(-1);
  expect((await app.server.request(`{ task(id: "${id}") { data } }`)).task.data).toEqual({ owner: "u1" });

  const eve = await app.open("eve", "/new/handover");
  await eve.getByRole("combobox", { name: "owner" }).fill("lopez");
  await see(eve, "Names cannot be searched here");
  expect(await offered(eve)).toEqual([]);
  await eve.getByRole("combobox", { name: "owner" }).fill("U1");
  await expect.poll(() => offered(eve)).toEqual(["José López u1"]);
});

test("several people are chosen by name, and whole ids left in the box count too", async () => {
  const admin = await app.open("admin", "/settings/groups");
  await click(admin, "New group");
  const dialog = admin.getByRole("dialog");
  const box = dialog.getByRole("combobox");
  await dialog.getByLabel("Name").fill("crew");
  for (const name of ["Ana Silva", "Bob Okafor"]) {
    await box.fill(name);
    await dialog.getByRole("option", { name }).click();
  }
  await box.fill("silva");
  await see(dialog, "Nobody who can be chosen matches.");
  await box.press("Escape");
  await click(dialog, "Remove Bob Okafor");
  await box.fill("cy, Sam");
  await see(dialog.getByRole("list", { name: "Chosen" }), "Sam Reyes");
  await inspect(admin, "people-picker");
  await dialog.getByText("This is read as a list of ids.").first().click();
  await click(dialog, "Create group");
  await dialog.waitFor({ state: "detached" });
  const { group } = await app.server.request(`{ group(name: "crew") { members { nodes { id } } } }`);
  expect(group.members.nodes.map(({ id }) => id)).toEqual(["ana", "cy", "sam"]);
});
