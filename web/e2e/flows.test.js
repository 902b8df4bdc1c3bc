import { expect, test } from "vitest";
import { adminToken } from "../../e2e/support/server.mjs";
import {
  button,
  click,
  decideFinally,
  fillDialog,
  follow,
  headline,
  inspect,
  progress,
  see,
  useConsole,
} from "./support.js";

const app = useConsole();

async function decide(page, title, verdict, comment = "") {
  await follow(page.getByRole("navigation"), "Inbox");
  await follow(page, title);
  await page.getByLabel("Your comment").fill(comment);
  await click(page, verdict);
}

test("an expense claim goes from the form to a receipt by clicking alone", async () => {
  const eve = await app.open("eve");
  await follow(eve, "New task");
  await follow(eve, "Expense claim");
  await eve.getByLabel("Title").fill("Conference in Lisbon");
  await eve.getByLabel("amount").fill("lots");
  await click(eve, "Create task");
  await see(eve, "Amount must be a number");
  await eve.getByLabel("amount").fill("1250.50");
  await click(eve, "Watcher");
  await eve.getByLabel("Watcher", { exact: true }).fill("cy");
  await click(eve, "Create task");
  await click(eve, "Submit");
  await see(eve, "0 of 1 approval, waiting on Lee Novak");
  await see(eve, "Cy Tanaka watcher");
  expect(await progress(eve).getByRole("heading", { level: 3 }).allTextContents()).toEqual(["To reach Finance"]);
  expect(await button(eve, "Approve").count()).toBe(0);

  await decide(await app.open("lee"), "Conference in Lisbon", "Approve");
  const fay = await app.open("fay");
  await follow(fay, "Conference in Lisbon");
  await see(fay, "1250.50");
  await see(progress(fay), "Lee Novak approved at Manager");
  expect(await fay.getByRole("button", { name: /Revise|Cancel task|Move/ }).count()).toBe(0);
  await decideFinally(fay, "Approve");

  await headline(eve, "Approved");
  const [download] = await Promise.all([eve.waitForEvent("download"), follow(eve, "Download")]);
  const receipt = (await (await download.createReadStream()).toArray()).join("");
  expect(Buffer.from(receipt.split(".")[1], "base64url").toString()).toContain("fay");
});

test("a release goes through a round of rework by clicking alone", async () => {
  const [eve, ana, bob, sam] = await Promise.all(["eve", "ana", "bob", "sam"].map((id) => app.open(id)));
  await follow(eve, "New task");
  await follow(eve, "Production release");
  await eve.getByLabel("Title").fill("Ship billing");
  await eve.getByLabel("Description").fill("Keys stay as they are.");
  await click(eve, "Create task");
  await click(eve, "Submit");

  await decide(ana, "Ship billing", "Approve");
  await click(ana, "Withdraw");
  await see(ana, "withdrew their decision");
  await click(ana, "Approve");
  await see(ana, "You approved as approver.");
  await decide(sam, "Ship billing", "Request changes", "Rotate the **keys** first.");

  await see(eve, "This task moved to Draft while you were reading.");
  await follow(eve, "Inbox");
  await see(eve, "Sent back to you");
  await follow(eve, "Ship billing");
  await see(eve, "Rotate the keys first.");
  await click(eve, "Revise");
  await eve.getByLabel("Description").fill("Keys are rotated.");
  await click(eve, "Save revision");
  await click(eve, "Submit");
  await see(eve, "Review, round 2");
  await see(eve, "0 of 2 approvals");

  await click(ana, "Show what changed");
  await see(ana.getByRole("region", { name: "Changed since you decided on revision 1" }).locator("ins"), "rotated");
  for (const page of [ana, bob, sam]) await decide(page, "Ship billing", "Approve");
  await headline(eve, "Waiting for the deploy job");

  const work = (query, variables) => app.server.request(query, variables, app.tokens["deploy-bot"]);
  const { claimJobs } = await work(
    `mutation { claimJobs(input: { names: ["deploy"], operationId: "1" }) { markers { entryId position epoch } } }`,
  );
  await see(eve, "Running · Deploy bot");
  await work(`mutation ($input: CompleteMarkerInput!) { completeMarker(input: $input) { applied } }`, {
    input: claimJobs.markers[0],
  });
  await headline(eve, "Approved");
});

test("numbers keep their digits on screen and through a revision", async () => {
  const data = `{"price":10.10,"account":12345678901234567890,"__proto__":{"rate":1e-7,"fee":0.10}}`;
  const post = async (body) => {
    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${adminToken}` };
    return (await fetch(app.server.url, { method: "POST", headers, body })).text();
  };
  const query = `mutation ($data: JSON) { createTask(input: {workflow: "release", title: "Digits", data: $data}) { task { id } } }`;
  const created = await post(`{"query":${JSON.stringify(query)},"variables":{"data":${data}}}`);
  const { id } = JSON.parse(created).data.createTask.task;

  const admin = await app.open("admin", `/tasks/${id}`);
  for (const digits of ["10.10", "12345678901234567890", '"fee": 0.10']) await see(admin, digits);
  await click(admin, "Revise");
  const field = admin.getByLabel("Data");
  await field.fill((await field.inputValue()).replace("10.10", "10.20"));
  await click(admin, "Save revision");
  await see(admin, "made revision 2");
  const stored = await post(JSON.stringify({ query: `{ task(id: "${id}") { data } }` }));
  for (const digits of [":10.20", ":12345678901234567890", '"fee":0.10']) expect(stored).toContain(digits);
});

test("markup and javascript: links in a title, body and comment do nothing", async () => {
  const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`;
  const markdown = `${markup}\n\n[one](javascript:window.ran=1) [two](JaVa&#83;cript:window.ran=1) <javascript:window.ran=1>
    [three](data:text/html,x) ![pixel](https://example.com/pixel.png) [docs](https://example.com/docs)`;
  const task = await app.submitted({ workflow: "release", title: markup, body: markdown, data: { [markup]: markup } });
  await app.command("eve", "addComment", { taskId: task.id, comment: markdown });
  const cy = await app.open("cy");
  await follow(cy, markup);

  await cy.getByRole("heading", { name: markup }).waitFor();
  const texts = await cy.locator(".markdown").all();
  expect(texts).toHaveLength(2);
  for (const text of texts) {
    expect(await text.textContent()).toContain(markup);
    const links = await text.locator("a").evaluateAll((all) => all.map((link) => link.href));
    expect(links).toEqual(["https://example.com/pixel.png", "https://example.com/docs"]);
  }
  expect(await cy.locator("main img, main script").count()).toBe(0);
  expect(await cy.evaluate(() => window.ran)).toBeUndefined();
});

test("a body has GitHub's tables, task lists, struck text and plain addresses", async () => {
  const body = "| Rows |\n|--:|\n| 120 |\n\n- [x] Tested\n\n~~Old~~ www.example.com";
  const task = await app.submitted({ workflow: "release", title: "Formatted", body });
  const text = (await app.open("cy", task.path)).locator(".markdown");
  await text.getByRole("cell", { name: "120" }).waitFor();
  expect(await text.getByRole("checkbox").isChecked()).toBe(true);
  expect(await text.locator("del").textContent()).toBe("Old");
  expect(await text.getByRole("link").getAttribute("href")).toBe("http://www.example.com");
});

test("a manager finds a stuck task, fixes it, and moves it with a recorded reason", async () => {
  const { entryId } = await app.command("bob", "createTask", {
    workflow: "expense",
    title: "No manager",
    data: { amount: 80 },
  });
  await app.command("bob", "submitTask", { entryId });
  const admin = await app.open("admin");
  await follow(admin, "Stuck");
  await follow(admin, "No manager");
  await headline(admin, "Stuck: waiting will not help");
  await fillDialog(progress(admin), "Add someone", { Role: "manager", Who: "lee" }, "Add");
  await see(admin, "waiting on Lee Novak");
  await fillDialog(admin, "Replace Lee Novak", { "New holder": "cy" }, "Replace");
  await see(admin, "waiting on Cy Tanaka");
  await fillDialog(admin, "Move", { "To step": "finance", Reason: "Cy is away" }, "Move task");
  await see(admin, "it may have skipped approvals");
  await fillDialog(admin, "Cancel task", { Reason: "Paid in cash" }, "Cancel task");
  await headline(admin, "Cancelled");
  await fillDialog(admin, "Delete", {}, "Delete permanently");
  await admin.getByRole("heading", { name: "All tasks" }).waitFor();
});

test("one person decides in two roles, and a manager lifts a veto and retries a job", async () => {
  await app.server.applyWorkflow(`
    name: payout
    roles: [finance]
    managers: [lee]
    steps:
      - name: review
        seats: {approver: [ana, bob], finance: [ana, cy]}
        gates:
          - to: paid
            need: [{role: approver, approvals: 1}, {role: finance, approvals: 1}, {role: approver, rejections: none}]
      - {name: paid, on_enter: [{job: pay}], gates: [{to: done}]}
      - {name: done, outcome: done}`);
  const { id, entryId, path } = await app.command("eve", "createTask", { workflow: "payout", title: "Pay Acme" });
  await app.command("bob", "recordDecision", { entryId, verdict: "REJECT" });
  await app.server.request(
    `mutation { addSeat(input: { taskId: "${id}", role: "approver", holder: "bob", required: false }) { changed } }`,
  );
  const [ana, lee] = await Promise.all([app.open("ana", path), app.open("lee", path)]);
  await see(lee, "1 objection blocking the gate");
  await inspect(lee, "task-vetoed");
  await fillDialog(
    progress(lee),
    "Supersede decisions",
    { Decision: "Bob Okafor rejected at Review", Reason: "Left" },
    "Supersede",
  );

  await click(ana, "Approve");
  await see(ana, "You approved as approver.");
  await click(ana, "Approve");
  await see(ana, "1 of 2 different people have approved");
  await inspect(ana, "task-two-roles");
  await app.command("cy", "recordDecision", { entryId, verdict: "APPROVE" });

  const { claimJobs } = await app.server.request(
    `mutation { claimJobs(input: { names: ["pay"], operationId: "1" }) { markers { entryId position epoch } } }`,
  );
  await app.server.request(`mutation ($input: CompleteMarkerInput!) { completeMarker(input: $input) { applied } }`, {
    input: { ...claimJobs.markers[0], error: "the bank is closed" },
  });
  await see(progress(lee), "the bank is closed");
  await inspect(lee, "task-failed-job");
  await fillDialog(lee, "Retry", {}, "Retry");
  await see(lee, "Waiting for a worker");
  await fillDialog(lee, "Set runner", { Runner: "fay" }, "Save");
  await see(lee.getByRole("complementary"), "Fay Lindqvist");
  await fillDialog(lee, "Clear decisions", { Step: "review", Reason: "Privacy" }, "Clear decisions");
  await see(lee, "cleared Cy Tanaka's decision");
});

test("a delegate decides in the holder's place", async () => {
  const sam = await app.open("sam", "/settings/delegations");
  const until = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 16);
  await fillDialog(sam, "New delegation", { Delegate: "fay", Until: until }, "Delegate");
  await see(sam, "Fay Lindqvist stands in for you");
  const task = await app.submitted({ workflow: "release", title: "Ship while Sam is away" });
  const fay = await app.open("fay", task.path);
  await see(fay, "You are standing in for Sam Reyes.");
  await click(fay, "Approve");
  await see(fay, "You approved as security, for Sam Reyes.");
});

test("the list pages, keeps its filters in the URL, and works by keyboard", async () => {
  const create = (_, n) =>
    app.command("cy", "createTask", { workflow: "expense", title: `Batch ${n}.`, data: { amount: 1 } });
  await Promise.all(Array.from({ length: 53 }, create));
  const cy = await app.open("cy", "/tasks?workflow=expense&who=author");
  const rows = cy.locator(".task-list li");
  await click(cy, "Show more");
  await expect.poll(() => rows.count()).toBe(53);

  await cy.keyboard.press("/");
  await cy.keyboard.type("batch 17");
  await expect.poll(() => rows.count()).toBe(1);
  await cy.reload();
  await expect.poll(() => rows.count()).toBe(1);
  await cy.keyboard.press("j");
  await cy.keyboard.press("Enter");
  await cy.getByRole("heading", { name: "Batch 17." }).waitFor();
});
