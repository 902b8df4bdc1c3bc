import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { button, click, fillDialog, follow, inspect, paste, see, useConsole } from "./support.js";

const app = useConsole(() => ({ args: ["--webhook-allow-private"] }));

const source = (role) => `name: access
steps:
  - name: review
    invite: {approver: "group:ops"}
    gates: [{to: granted, need: [{role: ${role}, approvals: 1}]}]
  - {name: granted, outcome: approved}
`;

test("the editor shows a problem at its line, and the applied workflow takes invitations", async () => {
  const admin = await app.open("admin", "/workflows");
  await follow(admin, "New workflow");
  await paste(admin, source("aprover"));
  await see(admin, /Line 5: .*aprover/);
  expect(await admin.locator(".cm-lintRange-error").textContent()).toBe("aprover");
  expect(await button(admin, "Review").isDisabled()).toBe(true);
  await inspect(admin, "editor-problem");
  await paste(admin, source("approver"));
  await click(admin, "Review");
  await click(admin, "Create workflow");

  await follow(admin, "Edit");
  await paste(admin, `title: Access\n${source("approver")}`);
  await click(admin, "Review");
  await click(admin, "Apply as version 2");
  await admin.getByRole("heading", { name: "Access", exact: true }).waitFor();
  await admin.getByLabel("Version").selectOption("1");
  await admin.getByRole("heading", { name: "access", exact: true }).waitFor();

  const eve = await app.open("eve", "/new/access");
  await eve.getByLabel("Title").fill("Read the logs");
  await click(eve, "Approver at Review");
  await eve.getByLabel("Approver at Review", { exact: true }).fill("ana");
  await click(eve, "Create task");
  await see(eve, "waiting on Ana Silva");
  await fillDialog(eve, "Add someone", { Who: "bob" }, "Add");
  await see(eve, "waiting on Ana Silva or Bob Okafor");
});

test("an admin adds an actor to a group and gives them a token, which ends when revoked", async () => {
  const admin = await app.open("admin", "/settings/actors");
  await fillDialog(admin, "New actor", { Id: "kim.o@example.com", Name: "Kim Olsen" }, "Create actor");
  await follow(admin, "Groups");
  await fillDialog(
    admin.getByRole("listitem").filter({ hasText: "finance" }),
    "Edit",
    { "Add members": "kim.o@example.com" },
    "Save",
  );
  await see(admin, "Fay Lindqvist, Kim Olsen");
  await follow(admin, "Actors");
  await follow(admin.getByRole("listitem").filter({ hasText: "Kim Olsen" }), "Tokens");
  await click(admin, "New token");
  await admin.getByLabel("Label").fill("Laptop");
  await click(admin, "Create token");
  app.tokens.kim = await admin.locator(".secret").textContent();
  await click(admin, "Done");

  const kim = await app.open("kim", "/settings");
  await see(kim, "Laptop");
  expect(await kim.getByRole("link", { name: "Actors" }).count()).toBe(0);
  app.tolerate(/401/);
  await fillDialog(admin, "Revoke", {}, "Revoke");
  await see(kim, "Your session has ended.");
});

test("an admin deletes a group once it has no members", async () => {
  await app.server.setGroup("old-team", ["bob"]);
  const admin = await app.open("admin", "/settings/groups");
  const row = admin.getByRole("listitem").filter({ hasText: "old-team" });
  await click(row, "Delete");
  await click(admin, "Delete group");
  await see(admin, "still has members");
  await inspect(admin, "delete-group");
  await app.server.setGroup("old-team", []);
  await click(admin, "Delete group");
  await row.waitFor({ state: "detached" });
});

test("a webhook shows its deliveries and sends one again", async () => {
  let received = 0;
  const receiver = createServer((_, response) => response.end(String(received++))).listen(0, "127.0.0.1");
  onTestFinished(() => receiver.close().closeAllConnections());
  await once(receiver, "listening");
  const admin = await app.open("admin", "/settings/webhooks");
  await click(admin, "New webhook");
  await admin.getByLabel("URL").fill(`http://127.0.0.1:${receiver.address().port}/hook`);
  await admin.getByLabel("Task created").check();
  await click(admin, "Create webhook");
  await click(admin, "Done");

  await app.command("eve", "createTask", { workflow: "release", title: "Hooked" });
  await click(admin, "Deliveries");
  await admin.locator(".deliveries .badge.good").waitFor();
  await inspect(admin, "deliveries");
  await click(admin, "Send again");
  await expect.poll(() => received).toBe(2);

  await click(admin, "Rotate secret");
  await click(admin, "Rotate");
  await see(admin, "The new signing secret");
  await click(admin, "Done");
  await follow(admin, "Task created: Hooked");
  await admin.getByRole("heading", { name: "Hooked" }).waitFor();
});
