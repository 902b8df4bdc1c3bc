import { expect, test } from "vitest";
import {
  button,
  click,
  fillDialog,
  follow,
  headline,
  inspectBothWidths,
  progress,
  see,
  useConsole,
} from "./support.js";

const app = useConsole();
const waysOn = (page) => page.getByRole("region", { name: "Ways to approval" });

test("a workflow's page lists its ways, and marks those that need nobody or only a timer", async () => {
  await app.server.applyWorkflow(`
    name: refund
    fields: {amount: {type: number, required: true}}
    steps:
      - name: review
        seats: {approver: [ana, bob]}
        timers: [{after: 3d, to: paid}]
        gates:
          - {to: paid, if: data.amount < 10}
          - {to: paid, need: [{role: approver, approvals: 2}]}
      - {name: paid, outcome: approved}`);
  const ways = waysOn(await app.open("eve", "/workflows/refund"));
  await see(ways, "data.amount < 10");
  const badges = await ways.locator(".badge").allTextContents();
  expect(badges.slice(0, 2).sort()).toEqual(["Needs nobody", "Needs only a timer"]);
  expect(badges.slice(2)).toEqual(["At least 2 people"]);
  expect(await ways.getByText("The list stops").count()).toBe(0);
  await inspectBothWidths(ways.page(), "ways");
});

test("a list of ways that was cut short says so", async () => {
  // Eight steps with two gates each make 256 ways.
  const steps = Array.from({ length: 8 }, (_, n) => ({
    name: `s${n}`,
    seats: { approver: ["ana"], reviewer: ["bob"] },
    gates: ["approver", "reviewer"].map((role) => ({ to: `s${n + 1}`, need: [{ role, approvals: 1 }] })),
  }));
  await app.server.applyWorkflow(JSON.stringify({ name: "maze", steps: [...steps, { name: "s8", outcome: "done" }] }));
  const ways = waysOn(await app.open("eve", "/workflows/maze"));
  await see(ways, "The list stops at the 200");
  await click(ways, "Show 190 more ways");
  expect(await ways.getByRole("listitem").count()).toBe(200);
});

test("an approval whose approver has left the group is marked in the progress and the history", async () => {
  const task = await app.submitted({ workflow: "release", title: "Ship 5.0" });
  for (const id of ["ana", "sam"])
    await app.command(id, "recordDecision", { entryId: task.entryId, verdict: "APPROVE" });
  await app.server.setGroup("ops", ["bob", "cy"]);
  const eve = await app.open("eve", task.path);
  await see(progress(eve), "Ana Silva approved at Review Not counted");
  const marked = eve.locator(".timeline > li").filter({ hasText: "Not counted" });
  expect(await marked.locator("bdi").allTextContents()).toEqual(["Ana Silva"]);
  await inspectBothWidths(eve, "not-counted");
});

test("the form for a revision and the diagram follow the flow, not the order in the file", async () => {
  await app.server.applyWorkflow(`
    name: shuffled
    steps:
      - {name: draft, on_submit: review}
      - {name: granted, outcome: approved}
      - name: review
        seats: {approver: [bob]}
        gates: [{to: granted, need: [{role: approver, approvals: 1}]}]`);
  const task = await app.command("eve", "createTask", { workflow: "shuffled", title: "Keys" });
  const eve = await app.open("eve", task.path);
  await click(eve, "Revise");
  await see(eve, "The task stays at Draft.");
  await app.command("eve", "submitTask", { entryId: task.entryId });
  await see(eve, "Review starts again at Review");
  await see(eve, "Answer the notice at the top before you save.");
  await eve.getByRole("img", { name: /^Steps/ }).waitFor();
  expect(await eve.locator(".diagram .link.back").count()).toBe(0);
});

test("an auditor reads an actor's attributes, and cannot edit them", async () => {
  app.tokens.aud = await app.server.addActor("aud", { auditor: true });
  const auditor = await app.open("aud", "/settings");
  await follow(auditor, "Actors");
  await see(auditor, `{"manager":"lee"}`);
  expect(await button(auditor, "Edit").count()).toBe(0);
  await inspectBothWidths(auditor, "actors-auditor");
});

test("a blocker offers to excuse the inactive approver who blocks the task", async () => {
  await app.server.addActor("gus");
  await app.server.applyWorkflow(`
    name: unanimous
    steps:
      - name: review
        seats: {approver: [bob, gus]}
        gates: [{to: granted, need: [{role: approver, approvals: all}]}]
      - {name: granted, outcome: approved}`);
  const task = await app.command("eve", "createTask", { workflow: "unanimous", title: "New bank" });
  await app.server.request(`mutation { saveActor(input: {id: "gus", active: false}) { actor { id } } }`);
  const admin = await app.open("admin", task.path);
  await see(progress(admin), "gus");
  await inspectBothWidths(admin, "blocker-holders");
  expect(await button(progress(admin), "Add someone").count()).toBe(0);
  await fillDialog(progress(admin), "Excuse", {}, "Excuse");
  await app.command("bob", "recordDecision", { entryId: task.entryId, verdict: "APPROVE" });
  await headline(admin, "Approved");
});
