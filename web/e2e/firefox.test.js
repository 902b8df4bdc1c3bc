import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { firefoxPath, launchFirefox } from "./firefox.js";
import { click, decideFinally, follow, headline, inspectBothWidths, see, useConsole } from "./support.js";

const skipped = !firefoxPath && !process.env.CI;
if (skipped) process.stderr.write("SKIPPED: the tests in Firefox, because they need firefox-esr or firefox on PATH.\n");

const purchase = `name: purchase
summary: [amount]
fields:
  amount: {type: number, label: Amount}
  due: {type: date, label: Due}
  owner: {type: actor, label: Owner}
  quote: {type: file, label: Quote}
steps:
  - {name: draft, on_submit: review}
  - name: review
    seats: {approver: [lee]}
    gates:
      - {to: draft, need: [{role: approver, change_requests: 1}]}
      - {to: approved, need: [{role: approver, approvals: 1}]}
  - {name: approved, outcome: approved}
`;

// A number that a double would round.
const amount = "12345678901234567890.10";

/** Presses real keys. In Firefox, Playwright's `fill` sets a value in a way that React does not notice. */
async function type(page, label, text) {
  // Only in the front window does a date's box move on from the month to the day.
  await page.bringToFront();
  await page.getByLabel(label).pressSequentially(text);
}

describe.skipIf(skipped)("in Firefox", () => {
  let downloads;
  beforeAll(() => (downloads = mkdtempSync(join(tmpdir(), "quorate-downloads-"))));
  afterAll(() => rmSync(downloads, { recursive: true }));

  const app = useConsole(undefined, () => launchFirefox(downloads));
  beforeAll(() => app.server.applyWorkflow(purchase));
  // To take a screenshot, Playwright adds the style "body {}", which the console's policy refuses. This is its hash.
  beforeEach(() => void app.tolerate(/sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT/));

  test("a task with a form and a file is sent back, revised and approved, while both people watch", async () => {
    const [eve, lee] = await Promise.all([app.open("eve", "/new/purchase"), app.open("lee")]);
    await see(lee, "Nothing waits on you");
    await type(eve, "Title", "Office furniture");
    await type(eve, "Amount", amount);
    await type(eve, "Due", "01312030");
    await type(eve, "Owner", "okaf");
    await eve.getByRole("option", { name: "Bob Okafor" }).click();
    const quote = { name: "quote.txt", mimeType: "text/plain", buffer: Buffer.from("Four desks.") };
    await eve.locator("[type=file]").setInputFiles(quote);
    await eve.getByRole("button", { name: "Remove quote.txt" }).waitFor();
    await inspectBothWidths(eve, "firefox-form");
    await click(eve, "Create task");
    await click(eve, "Submit");

    await follow(lee, "Office furniture");
    for (const text of [amount, "Bob Okafor", "Four desks."]) await see(lee, text);
    await type(lee, "Your comment", "We need them sooner.");
    await inspectBothWidths(lee, "firefox-task");
    await click(lee, "Request changes");

    await see(eve.getByRole("region", { name: "Sent back from Review" }), "We need them sooner.");
    await click(eve, "Revise");
    // A date with one part erased stops the form, and keeps its other parts.
    await eve.bringToFront();
    await eve.getByLabel("Due").press("Backspace");
    await click(eve, "Save revision");
    await eve.locator("[type=date]:invalid").waitFor();
    await type(eve, "Due", "0115");
    await click(eve, "Save revision");
    await click(eve, "Submit");

    await see(lee, "Review, round 2");
    await click(lee, "Show what changed");
    await decideFinally(lee, "Approve");
    await headline(eve, "Approved");
    await see(eve, amount);
    const { task } = await app.server.request(`{ task(id: "${eve.url().split("/").at(-1)}") { data } }`);
    expect(task.data).toMatchObject({ due: "2030-01-15", owner: "bob", quote: { name: "quote.txt", size: 11 } });
  });

  test("several tasks are approved together, and downloaded as CSV", async () => {
    const titles = ["Taxi to Lyon", "Taxi to Zürich"];
    for (const title of titles) await app.submitted({ workflow: "purchase", title });
    const lee = await app.open("lee");
    for (const title of titles) await lee.getByRole("checkbox", { name: `Select ${title}` }).check();
    await click(lee, "Approve…");
    await see(lee, "This closes 2 tasks.");
    await inspectBothWidths(lee, "firefox-inbox");
    await click(lee, "Approve 2 tasks");
    await lee.getByRole("heading", { name: "You approved 2" }).waitFor();

    await follow(lee, "All tasks");
    await see(lee, "Taxi to Lyon");
    await click(lee, "Download CSV");
    // Playwright is not told of this download, so the test looks in the folder.
    const saved = () => readdirSync(downloads).filter((name) => name.endsWith(".csv"));
    await expect.poll(() => readFileSync(join(downloads, saved()[0]), "utf8")).toMatch(/Taxi to Zürich.*approved/i);
  });

  test("a workflow is edited, reviewed and applied", async () => {
    const admin = await app.open("admin", "/editor/purchase");
    await admin.getByRole("textbox", { name: "Workflow file" }).press("ControlOrMeta+End");
    await admin.keyboard.type("managers: [bob]");
    await inspectBothWidths(admin, "firefox-editor");
    await click(admin, "Review");
    await see(admin.getByRole("region", { name: "May lower the bar" }), "bob");
    await see(admin.locator("ins"), "managers: [bob]");
    await inspectBothWidths(admin, "firefox-review");
    await click(admin, "Apply as version 2");
    await admin.getByLabel("Version").waitFor();
    const { workflow } = await app.server.request(`{ workflow(name: "purchase") { source } }`);
    expect(workflow.source).toBe(`${purchase}managers: [bob]`);
  });

  test("the playground runs a query, and starts and stops a subscription", async () => {
    const page = await app.visit("/playground");
    await page.getByLabel("Token").fill(app.tokens.admin);
    await page.keyboard.press("Control+Enter");
    await see(page.locator(".result-window"), '"admin"');

    await page.getByRole("tab", { name: "Jobs" }).click();
    await see(page.locator(".graphiql-query-editor"), "subscription");
    await page.locator(".graphiql-execute-button").click();
    const listening = page.locator("#live").getByText("listening");
    await listening.waitFor();
    await page.getByRole("button", { name: /^Stop query/ }).click();
    await listening.waitFor({ state: "detached" });
  });
});
