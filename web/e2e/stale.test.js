import { expect, test } from "vitest";
import { button, click, follow, inspect, inspectBothWidths, paste, see, useConsole } from "./support.js";

// In each test someone else changes something after a form was opened, and saving the form must not undo that.
const app = useConsole();
const ask = (query) => app.server.request(query);

async function edit(page, row) {
  await click(page.getByRole("listitem").filter({ hasText: row }), "Edit");
  return page.getByRole("dialog");
}

async function save(dialog) {
  await click(dialog, "Save");
  await dialog.waitFor({ state: "detached" });
}

const file = (name, approvals, title = name) => `name: ${name}
title: ${title}
steps:
  - name: review
    seats: {approver: [ana, bob, cy]}
    gates: [{to: granted, need: [{role: approver, approvals: ${approvals}}]}]
  - {name: granted, outcome: approved}
`;
const stored = async (name) => (await ask(`{ workflow(name: "${name}") { version source } }`)).workflow;
const editorText = (page) => page.getByRole("textbox", { name: "Workflow file" }).textContent();

test("renaming an actor does not bring back an admin who was dismissed meanwhile", async () => {
  await app.server.addActor("max", { name: "Max Ruiz", admin: true, attributes: { limit: 900 } });
  const dialog = await edit(await app.open("admin", "/settings/actors"), "Max Ruiz");
  await ask(`mutation { saveActor(input: {id: "max", active: false, admin: false, attributes: {}}) { actor { id } } }`);
  await dialog.getByLabel("Name").fill("Max Ruiz Gil");
  await save(dialog);
  const { actor } = await ask(`{ actor(id: "max") { name active admin attributes } }`);
  expect(actor).toEqual({ name: "Max Ruiz Gil", active: false, admin: false, attributes: {} });
});

test("attributes that changed meanwhile are shown, and are replaced only on request", async () => {
  const admin = await app.open("admin", "/settings/actors");
  const dialog = await edit(admin, "Fay Lindqvist");
  await ask(`mutation { saveActor(input: {id: "fay", attributes: {limit: 10}}) { actor { id } } }`);
  await dialog.getByLabel("Attributes").fill(`{"desk": 4}`);
  await click(dialog, "Save");
  await see(dialog, `"limit": 10`);
  expect(await dialog.getByLabel("Attributes").inputValue()).toBe(`{"desk": 4}`);
  expect((await ask(`{ actor(id: "fay") { attributes } }`)).actor.attributes).toEqual({ limit: 10 });
  await inspectBothWidths(admin, "stale-attributes");
  await click(dialog, "Keep mine");
  await save(dialog);
  expect((await ask(`{ actor(id: "fay") { attributes } }`)).actor.attributes).toEqual({ desk: 4 });
});

test("saving a group does not put back an approver who was removed meanwhile", async () => {
  const dialog = await edit(await app.open("admin", "/settings/groups"), "3 members");
  await see(dialog, "Bob Okafor");
  await app.server.setGroup("ops", ["ana", "cy", "lee"]);
  await dialog.getByLabel("Cy Tanaka").uncheck();
  await dialog.getByLabel("Add members").fill("reyes");
  await dialog.getByRole("option", { name: "Sam Reyes" }).click();
  await save(dialog);
  const { group } = await ask(`{ group(name: "ops") { members { nodes { id } } } }`);
  expect(group.members.nodes.map(({ id }) => id)).toEqual(["ana", "lee", "sam"]);
});

test("editing a webhook keeps the settings that changed meanwhile", async () => {
  const hook = `url: "${app.server.origin}/hook", enabled: false`;
  const { saveWebhook } = await ask(`mutation { saveWebhook(input: {${hook}}) { webhook { id } } }`);
  const dialog = await edit(await app.open("admin", "/settings/webhooks"), "/hook");
  const changes = `webhookId: "${saveWebhook.webhook.id}", url: "${app.server.origin}/moved", types: [TASK_CLOSED]`;
  await ask(`mutation { changeWebhook(input: {${changes}, workflow: "release"}) { webhook { id } } }`);
  await dialog.getByLabel("Format").selectOption("SLACK");
  await dialog.getByLabel("Task created").check();
  await click(dialog, "Save");
  await see(dialog, "Someone else has changed the events");
  await dialog.getByLabel("Task closed").check();
  await click(dialog, "Keep mine");
  await save(dialog);
  const { webhooks } = await ask(`{ webhooks { url format types workflow enabled } }`);
  const types = ["TASK_CREATED", "TASK_CLOSED"].sort();
  expect(webhooks).toEqual([
    { url: `${app.server.origin}/moved`, format: "SLACK", types, workflow: "release", enabled: false },
  ]);
});

test("one admin's Apply does not undo another's", async () => {
  await app.server.applyWorkflow(file("access", 1));
  const admin = await app.open("admin", "/editor/access");
  await paste(admin, file("access", 1, "Mine"));
  await click(admin, "Review");
  await see(admin, "Changes from version 1");
  await app.server.applyWorkflow(file("access", 3));
  await click(admin, "Apply as version 2");
  await see(admin, "Someone applied version 2 after you began.");
  await see(admin.locator("ins"), "approvals: 3");
  expect(await stored("access")).toEqual({ version: 2, source: file("access", 3) });
  await inspectBothWidths(admin, "stale-workflow");

  await admin.reload();
  await see(admin, "Someone applied version 2 after you began.");
  expect(await editorText(admin)).toContain("Mine");
  expect(await button(admin, "Review").isDisabled()).toBe(true);
  await paste(admin, file("access", 3, "Mine"));
  await click(admin, "Keep mine");
  await click(admin, "Review");
  await click(admin, "Apply as version 3");
  await admin.getByRole("heading", { name: "Mine" }).waitFor();
  expect((await stored("access")).version).toBe(3);
});

test("Apply does not put back a step seat that was removed meanwhile", async () => {
  await app.server.applyWorkflow(file("seated", 1));
  const admin = await app.open("admin", "/editor/seated");
  await paste(admin, file("seated", 2));
  await click(admin, "Review");
  await see(admin, "Changes from version 1");
  const { workflow } = await ask(`{ workflow(name: "seated") { steps { seats { id } } } }`);
  await ask(`mutation { removeStepSeat(input: {seatId: "${workflow.steps[0].seats[0].id}"}) { removed } }`);
  await click(admin, "Apply as version 2");
  await see(admin, "Someone changed the step seats after you began.");
  await see(admin, "ana was removed as approver at review");
  expect((await stored("seated")).version).toBe(1);
  await inspect(admin, "stale-step-seats");
});

test.each(["a new workflow", "a renamed workflow"])("%s does not replace a live one of its name", async (kind) => {
  const before = await stored("expense");
  const admin = await app.open("admin", "/workflows/release");
  if (kind === "a new workflow") await follow(admin, "Workflows");
  await follow(admin, kind === "a new workflow" ? "New workflow" : "Edit");
  await paste(admin, file("expense", 1, "Mine"));
  await click(admin, "Review");
  await see(admin, `There is already a workflow "expense"`);
  expect(await editorText(admin)).toContain("Mine");
  expect(await stored("expense")).toEqual(before);
});

test("Apply succeeds when an earlier attempt was stored but not answered", async () => {
  const admin = await app.open("admin", "/workflows");
  await follow(admin, "New workflow");
  await paste(admin, file("twice", 1, "Sent twice"));
  await click(admin, "Review");
  await see(admin, "A new workflow, twice");
  await app.server.applyWorkflow(file("twice", 1, "Sent twice"));
  await click(admin, "Create workflow");
  await admin.getByRole("heading", { name: "Sent twice" }).waitFor();
});

test.each([
  ["Use theirs", 65],
  ["Keep mine", 70],
])("a reloaded draft does not undo a colleague's revision, and offers %s", async (choice, amount) => {
  const task = await app.command("eve", "createTask", { workflow: "expense", title: "Lunch", data: { amount: 60 } });
  const eve = await app.open("eve", task.path);
  await click(eve, "Revise");
  await eve.getByLabel("Title").fill("Team lunch");
  await eve.getByLabel("amount").fill("70");
  await app.command("admin", "reviseTask", { taskId: task.id, data: { amount: 65 } });
  await eve.reload();

  await see(eve, "Revision 2 differs in a part that you also changed.");
  expect(await eve.getByLabel("amount").inputValue()).toBe("70");
  await eve.getByLabel("Description").fill("Typing on does not settle it.");
  expect(await button(eve, "Save revision").isDisabled()).toBe(true);
  if (choice === "Keep mine") await inspectBothWidths(eve, "stale-draft");
  await click(eve, choice);
  await click(eve, "Save revision");
  await see(eve, "made revision 3");
  const saved = await ask(`{ task(id: "${task.id}") { title data } }`);
  expect(saved.task).toEqual({ title: "Team lunch", data: { amount, currency: "EUR" } });
});

test("removing a seat does not remove the person who was given it meanwhile", async () => {
  const task = await app.submitted({ workflow: "expense", title: "Taxi", data: { amount: 90 } });
  const admin = await app.open("admin", task.path);
  await click(admin, "Remove Lee Novak");
  const seats = async () => (await ask(`{ task(id: "${task.id}") { taskSeats { id holder } } }`)).task.taskSeats;
  await app.command("admin", "replaceSeat", { seatId: (await seats())[0].id, holder: "cy" });
  const dialog = admin.getByRole("dialog");
  await see(dialog, "given this seat from Lee Novak to Cy Tanaka");
  await click(dialog, "Remove");
  await see(dialog, "This seat is held by cy");
  expect(await seats()).toMatchObject([{ holder: "cy" }]);
});
