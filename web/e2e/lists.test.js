import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { adminToken, binary } from "../../e2e/support/server.mjs";
import { button, click, follow, inspect, inspectBothWidths, see, useConsole } from "./support.js";

const app = useConsole();

const workflow = (name, review = "review") => `
name: ${name}
summary: [amount, city]
fields:
  amount: {type: number, label: Amount}
  city: {type: string, label: City}
  leaves: {type: time, label: Leaves}
steps:
  - name: draft
    on_submit: ${review}
  - name: ${review}
    seats:
      approver: [bob]
    gates:
      - to: paid
        need: [{role: approver, approvals: 1}]
  - name: paid
    outcome: approved
`;

const long = (lastDigit) => `1234567890123456789${lastDigit}`;
const approve = ({ entryId }, comment) =>
  app.command("bob", "recordDecision", { entryId, verdict: "APPROVE", comment });
const titles = (scope) => scope.locator("[data-tasks] a bdi:first-child:not(.person *)").allTextContents();
const expectTitles = (scope, expected) => expect.poll(() => titles(scope)).toEqual(expected);

/** Creates a submitted trip from JSON text, which keeps the digits that JavaScript would round. */
async function trip(title, amount, rest = "") {
  const input = `{workflow: "trip", title: ${JSON.stringify(title)}, data: {amount: ${amount}, ${rest}}}`;
  const query = `mutation { createTask(input: ${input}) { task { entry { id } } } }`;
  const { createTask } = await app.server.request(query, {}, app.tokens.eve);
  return app.command("eve", "submitTask", { entryId: createTask.task.entry.id });
}

async function addFilter(page, subject, comparison, value) {
  await click(page, "Add filter");
  await page.getByLabel("Filter on").selectOption({ label: subject });
  if (comparison) await page.getByLabel("Comparison").selectOption({ label: comparison });
  await page.getByLabel(/^(Value|Person|Day \(UTC\))$/).fill(value);
  // A picker's open list could cover the button.
  await page.getByLabel("Filter on").focus();
  await click(page, "Apply");
}

beforeAll(async () => {
  await app.server.applyWorkflow(workflow("trip"));
  await approve(await trip("=1+1", "9.50", 'city: "Lyon"'), ' @SUM(A1), "quoted"\nand a second line');
  await trip("Team flight", long(1), 'city: "Zürich", leaves: "2027-03-09T08:30:00Z"');
  await trip("Train", long(2), 'city: "Bern", leaves: "2027-03-09T07:30:00Z"');
});

test("a list searches, sorts and filters on fields without losing a digit", async () => {
  const page = await app.open("eve", "/tasks?workflow=trip");
  await page.getByRole("cell", { name: long(1), exact: true }).waitFor();
  await click(page, "Amount");
  await expectTitles(page, ["=1+1", "Team flight", "Train"]);
  await click(page, "Amount");
  await expectTitles(page, ["Train", "Team flight", "=1+1"]);

  await page.getByRole("searchbox").fill("zurich team ");
  await expectTitles(page, ["Team flight"]);
  await page.getByRole("searchbox").fill("");

  await addFilter(page, "Amount", "is at least", "1.200");
  await see(page, /could be 1\.2 or 1.200/);
  await inspectBothWidths(page, "list-table");
  await click(page, "Close");
  await addFilter(page, "Amount", "is", long(2));
  await expectTitles(page, ["Train"]);
  expect(new URL(page.url()).search).toBe(`?workflow=trip&sort=-data.amount&data.amount.eq=${long(2)}`);

  // The subscription must have the same digits, or it would miss this task.
  const second = await trip("Second train", long(2));
  await expectTitles(page, ["Second train", "Train"]);
  await app.server.request(`mutation { deleteTask(input: {taskId: "${second.id}"}) { __typename } }`);
  await expectTitles(page, ["Train"]);

  await page.goto("/tasks?workflow=trip&data.amount.gte=1,200");
  await see(page, 'data.amount.gte must be a number such as 12.50, not "1,200"');
});

test("an address means the same to another person in another time zone", async () => {
  const eve = await app.open("eve", "/tasks?workflow=trip&who=author", { timezoneId: "Asia/Tokyo" });
  await addFilter(eve, "Leaves", "at or after", "2027-03-09T17:00");
  await addFilter(eve, "Waiting on", "", "bob");
  await addFilter(eve, "Created", "on or before", new Date().toISOString().slice(0, 10));
  await expectTitles(eve, ["Team flight"]);

  const bob = await app.open("bob", eve.url(), { timezoneId: "America/Los_Angeles" });
  await expectTitles(bob, ["Team flight"]);
  await see(bob, "Requested by Eve Martin");
  await click(bob, "Remove Leaves at or after");
  await expectTitles(bob, ["Train", "Team flight"]);
});

test("the board follows its cards, also at a step that only an older version has", async () => {
  await app.server.applyWorkflow(workflow("visit"));
  const older = await app.submitted({ workflow: "visit", title: "Older", data: { amount: 5, city: "Oslo" } });
  await app.server.applyWorkflow(workflow("visit", "check"));
  const page = await app.open("eve", "/tasks?view=board");
  await page.getByRole("button", { name: /^visit$/i }).click();
  const column = (name) => page.getByRole("region", { name });
  await expectTitles(column("Review"), ["Older"]);

  await app.submitted({ workflow: "visit", title: "Newer" });
  await expectTitles(column("Check"), ["Newer"]);
  await inspectBothWidths(page, "list-board");
  await approve(older);
  await expectTitles(column("Paid"), ["Older"]);
  await expectTitles(column("Review"), []);
});

test("a long list is live to its end, and keeps its place on Back and reload", async () => {
  await app.server.applyWorkflow(workflow("batch"));
  const create = (title) => app.command("cy", "createTask", { workflow: "batch", title });
  const target = await create("The oldest");
  await Promise.all(Array.from({ length: 60 }, (_, n) => create(`Number ${n}`)));
  const page = await app.open("cy", "/tasks?workflow=batch");
  await click(page, "Show more");
  await see(page, "The oldest");
  await app.command("cy", "reviseTask", { taskId: target.id, title: "Renamed" });
  const link = page.getByRole("link", { name: "Renamed" });
  await link.scrollIntoViewIfNeeded();
  const top = async () => Math.round((await link.boundingBox()).y / 4);
  const before = await top();

  await link.click();
  await page.getByRole("heading", { name: "Renamed" }).waitFor();
  await page.goBack();
  await expect.poll(top).toBe(before);
  await expect.poll(() => link.evaluate((node) => node === document.activeElement)).toBe(true);

  await page.reload();
  await expect.poll(top).toBe(before);
  await follow(page, "All tasks");
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(0);
});

/** Reads CSV as RFC 4180 has it, with either line ending. */
function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r?\n)/gy)) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end !== ",") rows.push([]);
  }
  return rows.slice(0, -1);
}

test("a download has the cells of quorate export, for Excel", async () => {
  const page = await app.open("eve", "/tasks?workflow=trip");
  await see(page, "Team flight");
  async function download() {
    const [file] = await Promise.all([page.waitForEvent("download"), click(page, "Download CSV")]);
    return readFileSync(await file.path(), "utf8");
  }
  const text = await download();
  expect(text[0]).toBe("\ufeff");
  const rows = parseCsv(text.slice(1));
  const env = { ...process.env, QUORATE_URL: app.server.origin, QUORATE_TOKEN: adminToken };
  const exported = execFileSync(binary(), ["export", "--workflow", "trip"], { env, encoding: "utf8", stdio: "pipe" });
  expect(rows).toEqual(parseCsv(exported));
  const cells = (rows, name) => rows.slice(1).map((row) => row[rows[0].indexOf(name)]);
  expect(cells(rows, "title")).toEqual(["'=1+1", "Team flight", "Train"]);
  expect(cells(rows, "data")[1]).toContain(`${long(1)},"city":"Zürich"`);

  await page.getByLabel("Status").selectOption("open");
  await expectTitles(page, ["Train", "Team flight"]);
  expect(cells(parseCsv((await download()).slice(1)), "title")).toEqual(["Team flight", "Train"]);
});

test("a new task says who will be asked, or that nobody will", async () => {
  const eve = await app.open("eve", "/new/expense");
  const preview = (page) => page.getByRole("region", { name: "Who will be asked" });
  await see(preview(eve), "fill in or correct amount");
  await eve.getByLabel("amount").fill("20");
  await see(preview(eve), "closes as approved without a decision");
  await eve.getByLabel("amount").fill("200");
  await see(preview(eve), "Lee Novak");
  await inspect(eve, "new-preview");

  const ana = await app.open("ana", "/new/expense");
  await ana.getByLabel("amount").fill("200");
  await see(preview(ana), "the task is stuck at Manager");
  expect(await button(ana, "Create task").isEnabled()).toBe(true);
  expect((await app.server.request(`{ tasks(filter: {workflow: ["expense"]}) { totalCount } }`)).tasks.totalCount).toBe(
    0,
  );
});

test("a workflow's charts are live tables that lead to their tasks", async () => {
  await app.server.applyWorkflow(workflow("tour"));
  const submit = (title) => app.submitted({ workflow: "tour", title });
  const [first, second] = [await submit("First"), await submit("Second"), await submit("Third")];
  await approve(first);
  const page = await app.open("eve", "/workflows/tour");
  const chart = (name) => page.getByRole("figure", { name });
  await chart("Where open tasks wait").getByRole("row", { name: "Review 2" }).waitFor();
  await approve(second);
  await chart("Outcomes").getByRole("row", { name: "Approved 2" }).waitFor();
  await chart("Time to close")
    .getByRole("row", { name: /^Approved [\d.]+ \w+ [\d.]+ \w+$/ })
    .waitFor();
  await see(chart("Tasks closed by day"), "2 tasks in 30 days");
  await inspectBothWidths(page, "workflow-charts");
  await follow(chart("Where open tasks wait"), "Review");
  await expectTitles(page, ["Third"]);
});
