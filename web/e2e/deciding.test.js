import { expect, test } from "vitest";
import { button, click, fillDialog, headline, inspectBothWidths, progress, see, useConsole } from "./support.js";

const app = useConsole();
const ask = (query, variables, token) => app.server.request(query, variables, token);
const dialogOf = (page) => page.getByRole("dialog");
const effectOf = (page, name) =>
  button(page, name).evaluate((node) => document.getElementById(node.getAttribute("aria-describedby")).textContent);
const decisionsOf = async ({ id }) =>
  (await ask(`{ task(id: "${id}") { decisions { nodes { role verdict } } } }`)).task.decisions.nodes;

/** The lines of the history, oldest first, without their times. */
async function historyOf(page) {
  const lines = await page.locator(".timeline > li > div > p.muted").allTextContents();
  return lines.map((line) => line.split(" · ")[0].trim()).reverse();
}

/** Lets the next request for an operation reach the server, and drops its reply. */
async function loseReplyTo(page, operation) {
  app.tolerate(/ERR_FAILED/);
  let lost = false;
  await page.route("**/graphql", async (route) => {
    if (lost || !route.request().postData()?.includes(`mutation ${operation}`)) return route.fallback();
    lost = true;
    await route.fetch();
    await route.abort();
  });
}

test("each verdict says what it will do, and one that closes the task asks first", async () => {
  await app.server.applyWorkflow(`
    name: strict
    steps:
      - name: review
        seats: {approver: [ana, bob]}
        gates:
          - {to: rejected, need: [{role: approver, rejections: 1}]}
          - {to: approved, need: [{role: approver, approvals: 2}]}
      - {name: approved, outcome: approved}
      - {name: rejected, outcome: rejected}`);
  const task = await app.command("eve", "createTask", { workflow: "strict", title: "Ship 1.4" });
  const ana = await app.open("ana", task.path);
  expect(await effectOf(ana, "Approve")).toBe("Is only recorded");
  expect(await effectOf(ana, "Request changes")).toBe("Closes the task as rejected");

  await button(ana, "Request changes").dblclick();
  await see(dialogOf(ana), "Its author will not be able to revise it.");
  await inspectBothWidths(ana, "verdict-question");
  await click(dialogOf(ana), "Go back");
  expect(await decisionsOf(task)).toEqual([]);

  await app.command("bob", "recordDecision", { entryId: task.entryId, verdict: "APPROVE" });
  await expect.poll(() => effectOf(ana, "Approve")).toBe("Closes the task as approved");
  await inspectBothWidths(ana, "verdict-effects");

  // A question about what the viewer saw must not decide on a later revision.
  await click(ana, "Approve");
  await see(dialogOf(ana), "Close this task as approved?");
  await app.command("eve", "reviseTask", { taskId: task.id, title: "Ship 1.5" });
  await dialogOf(ana).waitFor({ state: "detached" });
  await click(ana, "Show what changed");
  await click(ana, "Reject");
  await click(dialogOf(ana), "Reject");
  await headline(ana, "Rejected");
});

test("a task that was sent back shows its author the objection, and Revise as the main action", async () => {
  const task = await app.submitted({ workflow: "expense", title: "Taxi", data: { amount: 1800 } });
  const lee = await app.open("lee", task.path);
  expect(await effectOf(lee, "Approve")).toBe("Moves the task to Finance");
  expect(await effectOf(lee, "Request changes")).toBe("Sends the task back to Draft");
  await lee.getByLabel("Your comment").fill("That is **ten times** the fare.");
  await click(lee, "Request changes");

  await headline(lee, "Sent back");
  const eve = await app.open("eve", task.path);
  const sentBack = eve.getByRole("region", { name: "Sent back from Manager" });
  await see(sentBack, "That is ten times the fare.");
  await headline(eve, "Sent back");
  expect(await eve.locator("main button.primary").allTextContents()).toEqual(["Revise"]);
  await inspectBothWidths(eve, "sent-back");

  await click(sentBack, "Revise");
  await eve.getByLabel("amount").fill("180");
  await click(eve, "Save revision");
  await headline(eve, "Ready to submit");
  await expect.poll(() => eve.locator("main button.primary").allTextContents()).toEqual(["Submit"]);
  await click(eve, "Submit");
  await sentBack.waitFor({ state: "detached" });
});

test("an inactive approver is named and replaced, and a seat that cannot count gets a warning", async () => {
  await app.server.addActor("gus", { name: "Gus Berg" });
  await app.server.setGroup("board", ["bob", "gus"]);
  await app.server.applyWorkflow(`
    name: unanimous
    managers: [lee]
    steps:
      - name: review
        seats: {approver: [group:board]}
        gates: [{to: granted, need: [{role: approver, approvals: all}]}]
      - {name: granted, outcome: approved}`);
  const task = await app.command("eve", "createTask", { workflow: "unanimous", title: "New bank" });
  await app.command("bob", "recordDecision", { entryId: task.entryId, verdict: "APPROVE" });
  await ask(`mutation { saveActor(input: {id: "gus", active: false}) { actor { id } } }`);
  const lee = await app.open("lee", task.path);
  const gus = progress(lee).getByRole("group", { name: "Gus Berg" });
  await expect.poll(() => gus.getByRole("button").allTextContents()).toEqual(["Excuse", "Replace"]);
  await inspectBothWidths(lee, "inactive-approver");

  await click(lee, "Add someone");
  const who = dialogOf(lee).getByLabel("Who");
  await who.fill("gus");
  await see(dialogOf(lee), "Gus Berg is inactive and cannot decide.");
  await who.fill("eve");
  await who.blur();
  await see(dialogOf(lee), "Eve Martin asked for this task");
  await inspectBothWidths(lee, "seat-warning");
  // Someone quick can send the form before the box that must be ticked is there.
  await dialogOf(lee)
    .getByLabel("Seat them anyway")
    .evaluate((box) => (box.required = false));
  await click(dialogOf(lee), "Add");
  await see(dialogOf(lee), "Nothing was changed.");
  await dialogOf(lee).getByLabel("Seat them anyway").check();
  await click(dialogOf(lee), "Add");
  await dialogOf(lee).waitFor({ state: "detached" });

  await fillDialog(gus, "Replace", { "New holder": "cy" }, "Replace");
  await see(progress(lee), "1 of 2 approvals, waiting on Cy Tanaka");
  await expect
    .poll(async () => (await historyOf(lee)).slice(2))
    .toEqual([
      "Lee Novak seated Eve Martin as approver at Review",
      "Lee Novak seated Cy Tanaka as approver at Review",
      "Lee Novak excused Gus Berg as approver at Review",
    ]);

  await app.command("lee", "addSeat", {
    taskId: task.id,
    role: "approver",
    holder: "gus",
    required: true,
    everyStep: true,
  });
  await click(gus, "Excuse");
  await see(dialogOf(lee), "Their decision as approver at every step will not be needed.");
});

test("the history says who did what, and dialogs warn about a running job and a receipt", async () => {
  const file = (name, title) => `
    name: ${name}
    title: ${title}
    managers: [lee]
    workers: [deploy-bot]
    steps:
      - name: review
        on_enter: [{assign: {role: approver, holder: '"ana"'}}]
        gates: [{to: pay, need: [{role: approver, approvals: 1}]}]
      - {name: pay, on_enter: [{job: pay}], gates: [{to: audit}]}
      - {name: audit, seats: {reviewer: [fay]}, gates: [{to: paid, need: [{role: reviewer, approvals: 1}]}]}
      - {name: paid, outcome: approved}`;
  for (const name of ["payout", "transfer"]) await app.server.applyWorkflow(file(name, name));
  const { id, path, entryId } = await app.command("eve", "createTask", { workflow: "payout", title: "Pay Acme" });
  const manage = (name, input) => app.command("lee", name, { taskId: id, ...input });
  const work = (query, input) => ask(query, { input }, app.tokens["deploy-bot"]);
  const claim = async () =>
    (
      await work(
        `mutation { claimJobs(input: {names: ["pay"], operationId: "1"}) { markers { entryId position epoch } } }`,
      )
    ).claimJobs.markers[0];
  const complete = (input) =>
    work(`mutation ($input: CompleteMarkerInput!) { completeMarker(input: $input) { applied } }`, input);

  const lee = await app.open("lee", path);
  await fillDialog(lee, "Replace Ana Silva", { "New holder": "bob" }, "Replace");
  await app.command("bob", "recordDecision", { entryId, verdict: "APPROVE" });
  await complete({ ...(await claim()), error: "the bank is closed" });
  await fillDialog(lee, "Retry", {}, "Retry");
  const job = await claim();
  await manage("moveTask", { step: "audit", reason: "Do not wait" });
  await click(lee, "Cancel task");
  await see(dialogOf(lee), "The pay job is running, by Deploy bot. Cancelling the task does not stop it");
  await inspectBothWidths(lee, "cancel-running");
  await click(dialogOf(lee), "Cancel task");
  await headline(lee, "Cancelled");
  await complete(job);

  await click(lee, "Reopen");
  await see(dialogOf(lee), "Any copy stays valid, and still says that the task was cancelled.");
  await inspectBothWidths(lee, "reopen");
  await click(dialogOf(lee), "Close");
  await fillDialog(lee, "Reopen", { "To step": "audit", Reason: "It was paid" }, "Move task");
  await manage("moveTask", { workflow: "transfer", step: "audit", reason: "Wrong workflow" });
  await app.server.applyWorkflow(file("transfer", "Transfers"));
  const moved = await manage("moveTask", { version: 2, step: "audit", reason: "Newer rules" });
  await app.command("fay", "recordDecision", { entryId: moved.entryId, verdict: "APPROVE" });
  await headline(lee, "Approved");
  await see(lee, "Lee Novak moved this task by hand to Audit");
  await expect
    .poll(async () => (await historyOf(lee)).filter((line) => !line.includes("no longer counts")))
    .toEqual([
      "Eve Martin created the task",
      "The workflow seated Ana Silva as approver at Review",
      "Lee Novak replaced Ana Silva with Bob Okafor as approver at Review",
      "Bob Okafor approved as approver",
      "The task moved to Pay",
      "The pay job became ready",
      "Deploy bot started the pay job",
      "Deploy bot reported that the pay job failed",
      "Lee Novak retried the pay job",
      "Deploy bot started the pay job",
      "Lee Novak moved the task by hand to Audit",
      "Lee Novak cancelled the task",
      "Deploy bot finished the pay job",
      "Lee Novak reopened the task at Audit",
      "Lee Novak changed the workflow from payout to transfer, and moved the task by hand to Audit",
      "Lee Novak changed the workflow from version 1 to version 2, and moved the task by hand to Audit",
      "Fay Lindqvist approved as reviewer",
      "The task moved to Paid",
      "The task closed as approved",
    ]);
  await inspectBothWidths(lee, "history");
});

test("the form moves on to the viewer's other role, but not after a lost reply", async () => {
  await app.server.applyWorkflow(`
    name: roles
    roles: [finance, legal]
    steps:
      - name: review
        seats: {approver: [ana, bob], finance: [ana, cy], legal: [ana, sam]}
        gates:
          - {to: done, need: [{role: approver, approvals: 1}, {role: finance, approvals: 1}, {role: legal, approvals: 1}]}
      - {name: done, outcome: done}`);
  const task = await app.command("eve", "createTask", { workflow: "roles", title: "Contract" });
  const ana = await app.open("ana", task.path);
  const role = () => ana.getByLabel("Deciding as").evaluate((select) => select.selectedOptions[0].text);
  await button(ana, "Approve").focus();
  await ana.keyboard.press("Enter");
  await expect.poll(role).toBe("finance");
  // Neither a second Enter nor the second half of a double click decides in the new role.
  await expect.poll(() => button(ana, "Approve").isEnabled()).toBe(true);
  await ana.keyboard.press("Enter");
  await button(ana, "Approve").hover();
  await ana.mouse.down({ clickCount: 2 });
  await ana.mouse.up({ clickCount: 2 });
  expect(await button(ana, "Approve").isEnabled()).toBe(true);
  expect(await role()).toBe("finance");

  await loseReplyTo(ana, "RecordDecision");
  await click(ana, "Approve");
  await see(ana, "The server did not answer.");
  await see(ana, "You approved as finance.");
  expect(await role()).toBe("finance");
  expect((await decisionsOf(task)).map(({ role }) => role)).toEqual(["approver", "finance"]);
});

test("a comment that is sent again after a lost reply is posted once", async () => {
  const task = await app.submitted({ workflow: "release", title: "Ship 2.0" });
  const comments = async () => (await historyOf(ana)).filter((line) => line.endsWith("commented")).length;
  const ana = await app.open("ana", task.path);
  const box = ana.getByLabel("Your comment");
  await loseReplyTo(ana, "AddComment");
  await box.fill("Any news?");
  await click(ana, "Comment");
  await see(ana, "The server did not answer.");
  await ana.reload();
  await click(ana, "Comment");
  await expect.poll(() => box.inputValue()).toBe("");

  // The same words on purpose are a new comment.
  await box.fill("Any news?");
  await click(ana, "Comment");
  await expect.poll(() => box.inputValue()).toBe("");
  await ana.reload();
  await headline(ana, "Your decision is needed");
  expect(await comments()).toBe(2);
});

test("clearing decisions again after a lost reply does not clear an objection that came in between", async () => {
  const task = await app.submitted({ workflow: "release", title: "Ship 3.0" });
  await app.command("ana", "recordDecision", { entryId: task.entryId, verdict: "APPROVE" });
  const lee = await app.open("lee", task.path);
  await loseReplyTo(lee, "ClearDecisions");
  await click(lee, "Clear decisions");
  await dialogOf(lee).getByLabel("Reason").fill("Start again");
  await click(dialogOf(lee), "Clear decisions");
  await see(lee, "The server did not answer.");
  await app.command("bob", "recordDecision", { entryId: task.entryId, verdict: "REJECT" });
  await see(dialogOf(lee), "Since you opened this, Bob Okafor rejected.");
  expect(
    await dialogOf(lee)
      .locator("form")
      .evaluate((form) => form.checkValidity()),
  ).toBe(false);
});

test("a token that can only read is offered no form", async () => {
  const task = await app.submitted({ workflow: "release", title: "Ship 2.1" });
  await app.command("ana", "recordDecision", { entryId: task.entryId, verdict: "APPROVE" });
  for (const actor of ["ana", "admin"]) {
    const { createToken } = await ask(`mutation { createToken(input: {actor: "${actor}", scopes: []}) { secret } }`);
    app.tokens.reader = createToken.secret;
    const page = await app.open("reader", task.path);
    await see(progress(page), "Your token's scopes");
    expect(await page.locator("main .split").locator("button, textarea").count()).toBe(0);
    await page.goto("/new/release");
    await see(page, "Your token cannot create tasks");
  }
});
