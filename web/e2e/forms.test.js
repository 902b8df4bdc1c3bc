import { beforeAll, expect, test } from "vitest";
import { click, decideFinally, follow, headline, inspectBothWidths, see, useConsole } from "./support.js";

const app = useConsole();

beforeAll(async () => {
  await app.server.request(`mutation { saveCalendar(input: { name: "office" }) { __typename } }`);
  await app.server.applyExample("purchase-order");
  await app.server.applyExample("refund");
  await app.server.applyWorkflow(`
    name: papers
    fields:
      photo: {type: file}
      page: {type: file}
      drawing: {type: file}
      disguised: {type: file}
      site: {type: url}
      owner: {type: actor}
    steps:
      - {name: draft, on_submit: done}
      - {name: done, outcome: done}`);
});

async function attach(page, label, name, content) {
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
  await page.getByLabel(label).and(page.locator("[type=file]")).setInputFiles(file);
  await page.getByRole("button", { name: `Remove ${name}` }).waitFor();
}

test("a purchase order with three lines and a file goes through finance's answer", async () => {
  const eve = await app.open("eve", "/new/purchase-order");
  await eve.getByLabel("Title").fill("Office furniture");
  await eve.getByLabel("Description").fill("For the **new** room.");
  await click(eve, "Preview");
  await eve.getByRole("region", { name: "Preview" }).locator("strong").waitFor();
  await eve.getByLabel("Supplier").fill("Acme");
  await eve.getByLabel("Needed by").fill("2030-01-31");
  await eve.getByLabel("Total in EUR").fill("-40");
  for (const [index, item] of ["Desk", "Chair", "Lamp"].entries()) {
    if (index > 0) await click(eve, "Add a row");
    await eve.getByLabel(`Item, row ${index + 1}`).fill(item);
    await eve.getByLabel(`Quantity, row ${index + 1}`).fill(String(index));
    await eve.getByLabel(`Price, row ${index + 1}`).fill("10.50");
  }
  await click(eve, "Create task");
  await see(eve, "Correct the 3 marked fields");
  for (const label of ["Total in EUR", "Quantity, row 1"]) {
    expect(await eve.getByLabel(label).getAttribute("aria-invalid")).toBe("true");
  }
  await inspectBothWidths(eve, "order-form");

  await eve.getByLabel("Total in EUR").fill("42");
  await eve.getByLabel("Quantity, row 1").fill("1");
  await attach(eve, "Quote", "quote.txt", "Four pieces for 42 EUR.");
  await click(eve, "Create task");
  await click(eve, "Submit");

  const lee = await app.open("lee");
  await see(lee, "Acme");
  await follow(lee, "Office furniture");
  await lee.getByRole("cell", { name: "Lamp" }).waitFor();
  await see(lee, "Four pieces for 42 EUR.");
  await see(lee.getByRole("list", { name: "Seats as manager" }), "Lee Novak (you)");
  await inspectBothWidths(lee, "order-managers");
  await click(lee, "Approve");

  const fay = await app.open("fay");
  await follow(fay, "Office furniture");
  await fay.getByLabel("Cost centre").fill("12");
  await decideFinally(fay, "Approve");
  await see(fay, "Correct the marked field");
  await inspectBothWidths(fay, "order-task");
  await fay.getByLabel("Cost centre").fill("CC-1234");
  await decideFinally(fay, "Approve");
  await headline(eve, "Approved");
  await see(eve, "CC-1234");
});

test("an image is shown in place, and HTML and SVG never are", async () => {
  const eve = await app.open("eve", "/new/papers");
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"><text>Markup</text></svg>';
  await eve.getByLabel("Title").fill("Papers");
  await eve.getByLabel("site").fill("https://example.com/offer");
  await attach(eve, "photo", "photo.png", await eve.screenshot());
  await attach(eve, "page", "page.html", "<html><body>Markup</body></html>");
  await attach(eve, "drawing", "drawing.svg", svg);
  await attach(eve, "disguised", "disguised.png", svg);
  await click(eve, "Create task");
  await eve.getByRole("img", { name: "Preview of photo.png" }).waitFor();
  await eve.locator('a[href="https://example.com/offer"]').waitFor();
  const [download] = await Promise.all([eve.waitForEvent("download"), click(eve, "Download disguised.png")]);
  expect((await (await download.createReadStream()).toArray()).join("")).toBe(svg);
  expect(await eve.locator(".file img, .file pre").count()).toBe(1);
  expect(await eve.getByText("Markup").count()).toBe(0);
});

test("a refund needs a reason to be rejected, and its amendment shows in the history", async () => {
  const input = { workflow: "refund", title: "Refund A-1", data: { order: "A-1", amount: 129 } };
  const ana = await app.open("ana", (await app.command("eve", "createTask", input)).path);
  await click(ana, "Reject");
  await see(ana, "Nothing was sent. Write a reason");
  await click(ana, "Amend");
  await ana.getByLabel("amount").fill("30");
  await inspectBothWidths(ana, "amend");
  await decideFinally(ana, "Amend and approve");
  await headline(ana, "Approved");
  await see(ana, "amended the task as approver");
  await expect.poll(() => ana.locator("details", { hasText: "What changed" }).textContent()).toMatch(/129.*30/);
  await inspectBothWidths(ana, "amended");
});

test("a person is picked by name, and an upload shows its progress", async () => {
  const eve = await app.open("eve", "/new/papers");
  const owner = eve.getByRole("combobox", { name: "owner" });
  await owner.fill("Lindq");
  await eve.getByRole("option", { name: "Fay Lindqvist" }).click();
  await expect.poll(() => owner.inputValue()).toBe("Fay Lindqvist");

  const progressBar = eve.getByRole("progressbar", { name: "Uploading notes.txt" });
  await eve.route(/\/files\?/, (route) => progressBar.waitFor().then(() => route.continue()));
  await attach(eve, "page", "notes.txt", "Notes");
  expect(await progressBar.count()).toBe(0);
});
