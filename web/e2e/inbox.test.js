import { beforeAll, expect, test } from "vitest";
import { button, click, follow, inspectBothWidths, missChanges, see, useConsole } from "./support.js";

const app = useConsole();

const claims = (name, { seats, draft = "", review = "", paid = "" }) => `
name: ${name}
summary: [amount]
fields: {amount: {type: number, label: Amount}}
steps:
  - {name: draft, on_submit: review, ${draft}}
  - name: review
    seats: ${seats}
    ${review}
    gates:
      - {to: draft, need: {role: approver, change_requests: 1}}
      - {to: refused, need: {role: approver, rejections: 1}}
      - {to: paid, need: [{role: approver, approvals: 1}${seats.includes("reviewer") ? ", {role: reviewer, approvals: 1}" : ""}]}
  - {name: paid, outcome: approved, ${paid}}
  - {name: refused, outcome: rejected}
`;

const claim = (workflow, title, amount = 10) => app.submitted({ workflow, title, data: { amount } });
const decide = (id, { entryId }, verdict, note) => app.command(id, "recordDecision", { entryId, verdict, note });
const revise = ({ id }, amount) => app.command("eve", "reviseTask", { taskId: id, data: { amount } });
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));
const region = (page, name) => page.getByRole("region", { name, exact: true });
const row = (scope, title) => scope.getByRole("listitem").filter({ hasText: title });
const expectRows = (scope, count) => expect.poll(() => scope.getByRole("listitem").count()).toBe(count);
const select = (page, title) => page.getByRole("checkbox", { name: `Select ${title}`, exact: true });

async function decisionsOn({ id }) {
  const query = "query ($id: ID!) { task(id: $id) { decisions { nodes { role verdict note } } } }";
  const { task } = await app.server.request(query, { id });
  return task.decisions.nodes.map((decision) => Object.values(decision).filter(Boolean).join(" "));
}

/** From the page's next load on, keeps the subscriptions with some text from the server until they are released. */
async function holdSubscription(page, text) {
  let held = [];
  await page.routeWebSocket("**/graphql", (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => {
      if (held && message.includes(text)) held.push(() => server.send(message));
      else server.send(message);
    });
  });
  function release() {
    for (const send of held) send();
    held = null;
  }
  return { isHeld: () => held.length > 0, release };
}

beforeAll(async () => {
  const workflows = {
    claim: { seats: "{approver: bob}" },
    work: { seats: "{approver: bob}", draft: "runner: sam" },
    payment: { seats: "{approver: bob}", paid: "on_enter: [{job: transfer}]" },
    small: { seats: "{approver: fay}" },
    many: { seats: "{approver: lee}" },
    plain: { seats: "{approver: cy}" },
    coded: { seats: "{approver: cy}", review: "answers: {code: {type: string, required: true}}" },
    noted: { seats: "{approver: cy}", review: "require_note: [approve]" },
    double: { seats: "{approver: [cy, sam], reviewer: cy}" },
    patchy: { seats: "{approver: ana}" },
  };
  for (const [name, parts] of Object.entries(workflows)) await app.server.applyWorkflow(claims(name, parts));
});

test("work that was sent back is counted and listed for its runner, until it is submitted again", async () => {
  const task = await claim("work", "Fix the roof");
  const sam = await app.open("sam", "/", { colorScheme: "dark" });
  await see(sam, "Nothing waits on you");
  const returned = await decide("bob", task, "REQUEST_CHANGES", "It still leaks");
  await sam.getByRole("img", { name: "1 sent back" }).waitFor();
  await see(row(region(sam, "Sent back to you"), "Fix the roof"), "By Bob Okafor: It still leaks");
  await inspectBothWidths(sam, "inbox-sent-back");

  await follow(sam, "All tasks");
  await sam.getByLabel("Status").selectOption("Sent back");
  await row(sam, "Fix the roof").getByText("Sent back", { exact: true }).waitFor();
  await app.command("sam", "submitTask", { entryId: returned.entryId });
  await see(sam, "No task matches");
  await sam.getByRole("img", { name: "1 sent back" }).waitFor({ state: "detached" });
});

test("every part of the inbox goes on past its first page, and stays live there", async () => {
  const create = (title) => app.command("lee", "createTask", { workflow: "claim", title });
  await times(51, (i) => create(`Draft ${i}`));
  await times(11, async (i) => {
    const { entryId } = await create(`Returned ${i}`);
    await decide("bob", await app.command("lee", "submitTask", { entryId }), "REQUEST_CHANGES");
  });
  await times(50, (i) => claim("many", `Claim ${i}`));
  const last = await claim("many", "The last claim");

  const lee = await app.open("lee");
  await lee.getByRole("img", { name: "11 sent back" }).waitFor();
  await click(region(lee, "Sent back to you"), "Show more");
  await expectRows(region(lee, "Sent back to you"), 11);
  await click(region(lee, "Yours to submit"), "Show more");
  await expectRows(region(lee, "Yours to submit"), 51);
  await click(lee, "Show more");
  await expectRows(region(lee, "To decide"), 51);
  await revise(last, 987);
  await see(row(lee, "The last claim"), "987");
});

test("a job that fails on a final step is found and marked, even between a list's read and its subscription", async () => {
  const { entryId } = await decide("bob", await claim("payment", "Pay the roofer"), "APPROVE");
  const job = `entryId: "${entryId}", position: 0`;
  const mutate = (name, input) => app.server.request(`mutation { ${name}(input: {${input}}) { __typename } }`);
  await mutate("claimMarker", `${job}, operationId: "first"`);

  const page = await app.open("admin");
  const subscription = await holdSubscription(page, '"stuck":true');
  await page.goto("/stuck");
  await see(page, "Nothing is stuck");
  await mutate("completeMarker", `${job}, epoch: 1, error: "No funds"`);
  subscription.release();
  await see(row(page, "Pay the roofer"), "Approved, but a job failed");
  await see(row(page, "Pay the roofer"), "No funds");
  await inspectBothWidths(page, "stuck-final-job");
  await mutate("retryMarker", job);
  await see(page, "Nothing is stuck");
});

test("a chart has a change that fell between its read and its subscription", async () => {
  const page = await app.open("admin");
  const subscription = await holdSubscription(page, "subscription TasksChanged");
  await page.goto("/workflows/work");
  await expect.poll(subscription.isHeld).toBe(true);
  await page.waitForLoadState("networkidle");
  await decide("bob", await claim("work", "Paint the door"), "REJECT");
  subscription.release();
  await page.getByRole("link", { name: "Rejected" }).first().waitFor();
});

test("forty claims are decided together, but none that changed after it was selected", async () => {
  const tasks = [];
  for (let i = 1; i <= 40; i++) tasks.push(await claim("small", `Taxi no. ${i}.`, i));
  const [inList, inReview, ...unchanged] = tasks;
  const fay = await app.open("fay");
  await select(fay, "the 40 tasks shown").check();

  await revise(inList, 9001);
  await see(row(fay, "Taxi no. 1."), "Changed since you selected it");
  await see(fay, "39 selected, and 1 left out because of a change");
  expect(await select(fay, "Taxi no. 1.").isChecked()).toBe(false);
  await click(fay, "Approve…");
  await see(fay, "This closes 39 tasks.");

  const listRead = fay.waitForResponse((response) => response.request().postData()?.includes("query Inbox("));
  await revise(inReview, 9002);
  await listRead;
  await see(row(fay, "Taxi no. 2."), "Amount 2");
  await click(fay, "Approve 39 tasks");
  await fay.getByRole("heading", { name: "You approved 38 of 39 tasks", exact: true }).waitFor();
  await see(row(fay, "Taxi no. 2."), "Not decided. It has changed since you selected it.");
  expect(await Promise.all(tasks.map(decisionsOn))).toEqual([[], [], ...unchanged.map(() => ["approver APPROVE"])]);

  await click(fay, "Back to the inbox");
  await expectRows(region(fay, "To decide"), 2);
  await see(fay, "0 selected, and 2 left out");
  await select(fay, "Taxi no. 1.").check();
  await click(fay, "Request changes…");
  await see(fay, "Goes back to Draft");
  expect(await fay.getByText("Only a manager can reopen").count()).toBe(0);
});

test("tasks that need answers, a note or a role say so, and the keyboard is enough", async () => {
  const [plain, coded, noted, double] = [
    await claim("plain", "Lunch with a customer", 42.5),
    await claim("coded", "Monitor", 310),
    await claim("noted", "Train to Lyon", 89),
    await claim("double", "Conference pass", 1200),
  ];
  const cy = await app.open("cy");
  await expectRows(region(cy, "To decide"), 4);
  for (const key of "jxjxjxjx") await cy.keyboard.press(key);
  await see(cy, "4 selected");
  await inspectBothWidths(cy, "inbox-selected");
  await cy.keyboard.press("a");
  await see(row(cy, "Monitor"), "Left out. An approval needs your answers.");
  await see(row(cy, "Conference pass"), "Left out. Choose in which role you decide.");
  await cy.getByLabel("Role for Conference pass").selectOption("reviewer");
  await see(row(cy, "Conference pass"), "Stays at this step");
  await inspectBothWidths(cy, "inbox-review");

  await button(cy, "Approve 3 tasks").press("Enter");
  await cy.locator("input:invalid:focus").waitFor();
  await cy.keyboard.type("Within budget");
  await cy.keyboard.press("Enter");
  await cy.getByRole("heading", { name: "You approved 3 of 4 tasks", exact: true }).waitFor();
  await inspectBothWidths(cy, "inbox-results");
  expect(await Promise.all([plain, coded, noted, double].map(decisionsOn))).toEqual([
    ["approver APPROVE Within budget"],
    [],
    ["approver APPROVE Within budget"],
    ["reviewer APPROVE Within budget"],
  ]);
  await cy.keyboard.press("Escape");
  await see(cy, "1 selected");
});

test("after a lost reply the rest can be sent, and nothing is recorded twice", async () => {
  app.tolerate(/Failed to load resource/);
  const tasks = [await claim("patchy", "First"), await claim("patchy", "Second"), await claim("patchy", "Stale")];
  const ana = await app.open("ana");
  await missChanges(ana);
  await ana.reload();
  let replies = 0;
  await ana.route("**/graphql", async (route) => {
    if (!route.request().postData().includes("mutation DecideSelected") || replies++ > 0) return route.fallback();
    await route.fetch();
    return route.abort();
  });
  await select(ana, "the 3 tasks shown").check();
  await revise(tasks[2], 5000);
  await click(ana, "Reject…");
  await see(row(ana, "Stale"), "Left out. It has changed");
  await click(ana, "Reject 2 tasks");
  await see(row(ana, "First"), "There was no reply");
  await see(row(ana, "Second"), "Not sent");
  await click(ana, "Send the rest");
  await ana.getByRole("heading", { name: "You rejected 2 of 3 tasks", exact: true }).waitFor();
  expect(await Promise.all(tasks.map(decisionsOn))).toEqual([["approver REJECT"], ["approver REJECT"], []]);
});

test("a filter finds a person by name, even one who has left", async () => {
  app.tokens.lopez = await app.server.addActor("lopez", { name: "María López" });
  await app.command("lopez", "createTask", { workflow: "claim", title: "Left behind" });
  await app.server.request('mutation { saveActor(input: {id: "lopez", active: false}) { __typename } }');
  const page = await app.open("admin", "/tasks");
  await click(page, "Add filter");
  await page.getByRole("combobox", { name: "Person" }).fill("maria");
  await page.getByRole("option", { name: /María López/ }).click();
  await click(page, "Apply");
  await expect.poll(() => page.locator("[data-tasks] .title").allTextContents()).toEqual(["Left behind"]);
});
