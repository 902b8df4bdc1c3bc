import { expect, test } from "vitest";
import { click, decideFinally, follow, inspect, inspectBothWidths, see, useConsole } from "./support.js";

const app = useConsole(() => ({ empty: true }));

test("the guide leads the admin of an empty server to a first approval, and then goes away", async () => {
  const admin = await app.open("admin", "/", { colorScheme: "dark" });
  const guide = admin.getByRole("region", { name: "Get your first approval" });
  const atStep = (text) => see(guide.locator("[aria-current=step]"), text);
  await atStep("Add a second person");
  await inspectBothWidths(admin, "start-empty");

  // The person is stored, but the request for their token is lost. The form then offers just the token.
  app.tolerate(/ERR_FAILED/);
  await admin.route("/graphql", (route) =>
    route.request().postData().includes("createToken") ? route.abort() : route.continue(),
  );
  await click(guide, "Add a person");
  await admin.getByLabel("Name").fill("Kim Olsen");
  await admin.getByLabel("Id", { exact: true }).fill("kim");
  await admin.getByLabel("Expires").waitFor();
  await click(admin, "Add and create token");
  await admin.getByRole("dialog", { name: "A token for Kim Olsen" }).getByRole("alert").waitFor();
  await admin.unroute("/graphql");
  await click(admin, "Create token");
  app.tokens.kim = await admin.locator(".secret").textContent();
  await click(admin, "Done");

  await follow(guide, "Open the editor");
  await see(admin, "None found");
  await inspect(admin, "start-editor");
  await click(admin, "Review");
  await click(admin, "Create workflow");
  await admin.getByLabel("Version").waitFor();

  await follow(admin, "Inbox");
  await follow(guide, "Start a task");
  await admin.getByLabel("Title").fill("New laptop");
  await click(admin, "Create task");
  await admin.waitForURL("/tasks/*");
  await follow(admin, "Inbox");
  await follow(guide, "Open the draft");
  await admin.getByRole("button", { name: /^Submit/ }).click();
  await see(admin, "waiting on Kim Olsen");
  await follow(admin, "Inbox");
  await atStep("waits on Kim Olsen");
  await inspectBothWidths(admin, "start-last-step");

  // A request for changes sends the task back, and the guide follows without a reload.
  const task = async () =>
    (await app.server.request("{ tasks { nodes { outcome entry { id step } } } }")).tasks.nodes[0];
  const input = { entryId: (await task()).entry.id, verdict: "REQUEST_CHANGES" };
  await app.command("kim", "recordDecision", input);
  expect(await task()).toMatchObject({ outcome: null, entry: { step: "draft" } });
  await atStep("is a draft");
  await app.command("admin", "submitTask", { entryId: (await task()).entry.id });
  await atStep("waits on Kim Olsen");

  const kim = await app.open("kim");
  await see(kim, "New laptop");
  expect(await kim.getByText("Get your first approval").count()).toBe(0);
  await follow(kim, "New laptop");
  await decideFinally(kim, "Approve");
  await guide.waitFor({ state: "detached" });
  expect((await task()).outcome).toBe("APPROVED");
});
