import { afterAll, beforeAll, expect, test } from "vitest";
import { clientId, startProvider } from "./provider.js";
import { button, click, fillDialog, follow, inspectBothWidths, paste, see, useConsole } from "./support.js";

let provider;
const app = useConsole(async () => {
  provider = await startProvider();
  return { empty: true, args: ["--oidc-issuer", provider.issuer, "--oidc-audience", clientId] };
});
beforeAll(() => provider.register(app.server.origin));
afterAll(() => provider?.close());

async function createSpace(name) {
  const query = `mutation ($name: String!) { createSpace(input: { name: $name }) { secret } }`;
  app.tokens[name] = (await app.server.request(query, { name })).createSpace.secret;
}
const spaceOf = async (token) => (await app.server.request("{ space { name } }", {}, token)).space.name;
const row = (page, name) => page.getByRole("listitem").filter({ has: page.getByText(name, { exact: true }) });

async function takeSecret(page) {
  const secret = await page.locator(".secret").textContent();
  await click(page, "Done");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  return secret;
}

test("the operator creates a space, gets another token for it, and deletes it by typing its name", async () => {
  const admin = await app.open("admin", "/settings/spaces");
  await see(row(admin, "default"), "You are here");
  expect(await row(admin, "default").getByRole("button").count()).toBe(0);
  expect(await admin.getByRole("banner").textContent()).not.toContain("Space");

  await click(admin, "New space");
  await admin.getByLabel("Name").fill("Acme");
  await admin.getByLabel("Database").fill("nowhere");
  await click(admin, "Create space");
  await see(admin.getByRole("dialog").getByRole("alert"), "nowhere");
  await admin.getByLabel("Database").fill("");
  await click(admin, "Create space");
  await row(admin, "acme").waitFor();
  const first = await takeSecret(admin);
  await fillDialog(row(admin, "acme"), "New admin token", {}, "Create token");
  const second = await takeSecret(admin);
  expect(second).not.toBe(first);
  expect([await spaceOf(first), await spaceOf(second)]).toEqual(["acme", "acme"]);
  await inspectBothWidths(admin, "spaces");

  await click(row(admin, "acme"), "Delete");
  await admin.getByLabel("Type the space's name").fill("acne");
  await click(admin, "Delete space");
  await see(admin, "That is not this space's name.");
  await inspectBothWidths(admin, "space-delete");
  expect(await spaceOf(first)).toBe("acme");
  await admin.getByLabel("Type the space's name").fill("acme");
  await click(admin, "Delete space");
  await row(admin, "acme").waitFor({ state: "detached" });
  await expect(spaceOf(first)).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
});

test("a space's admin sees its name, and is offered nothing of the operator's", async () => {
  const name = "globex-international-holdings-and-trade";
  await createSpace(name);
  const subjectFields = async (page) => {
    await click(page, "New actor");
    await page.getByLabel("Attributes").waitFor();
    return page.getByLabel("Single sign-on subject");
  };
  await (await subjectFields(await app.open("admin", "/settings/actors"))).waitFor();

  const customer = await app.open(name, "/settings/spaces", { viewport: { width: 375, height: 740 } });
  await see(customer, "There are no such settings");
  await see(customer.getByRole("banner"), name);
  await expect.poll(() => customer.title()).toContain(name);
  await customer.setViewportSize({ width: 1280, height: 800 });
  await follow(customer, "Settings");
  await button(customer, "Revoke").waitFor();
  expect(await customer.getByRole("link", { name: "Spaces" }).count()).toBe(0);
  await inspectBothWidths(customer, "space-admin");
  await click(customer, "Revoke");
  await see(customer, "ask whoever runs this server");
  await click(customer, "Close");

  await follow(customer, "Actors");
  const [field] = await Promise.all([subjectFields(customer), customer.waitForResponse("/config.json")]);
  await customer.getByLabel("Id", { exact: true }).fill("kim");
  expect(await field.count()).toBe(0);
});

test("drafts and a hidden guide stay in their space, although its admin has the same id", async () => {
  await createSpace("initech");
  await createSpace("umbrella");
  const page = await app.open("admin");
  page.on("dialog", (dialog) => dialog.accept());
  const editor = page.getByRole("textbox", { name: "Workflow file" });
  // Signing out would remove the drafts. They stay when a token ends and someone enters another.
  async function switchTo(who) {
    await page.evaluate((token) => sessionStorage.setItem("quorate.token", token), app.tokens[who]);
    await page.goto("/");
  }

  for (const [who, next] of [
    ["admin", "initech"],
    ["initech", "umbrella"],
    ["umbrella", "admin"],
  ]) {
    await click(page, "Hide this guide");
    await follow(page, "Workflows");
    await follow(page, "New workflow");
    expect(await editor.textContent()).not.toContain("draft of");
    await paste(page, `# A draft of ${who}`);
    await button(page, "Discard").waitFor();
    await switchTo(next);
  }
  await page.goto("/editor");
  await see(editor, "A draft of admin");
});

test("the list of spaces goes on past its first page, and follows changes there", async () => {
  await Promise.all(Array.from({ length: 50 }, (_, at) => createSpace(`customer-${at}`)));
  const admin = await app.open("admin", "/settings/spaces");
  await click(admin, "Show more");
  await row(admin, "default").waitFor();
  await createSpace("zenith");
  await row(admin, "zenith").waitFor();
});
