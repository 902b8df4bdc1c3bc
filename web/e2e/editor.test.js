import { expect, test } from "vitest";
import { button, click, follow, inspect, inspectBothWidths, paste, see, useConsole } from "./support.js";

const app = useConsole();

const file = (name, approvals) => `name: ${name}
steps:
  - name: review
    seats: {approver: [ana, bob, cy]}
    gates: [{to: granted, need: [{role: approver, approvals: ${approvals}}]}]
  - {name: granted, outcome: approved}
`;
const stored = async (name) => (await app.server.request(`{ workflow(name: "${name}") { version source } }`)).workflow;
const editor = (page) => page.getByRole("textbox", { name: "Workflow file" });
const text = async (page) => (await editor(page).locator(".cm-line").allTextContents()).join("\n");

test("a review says what is not saved, what makes a second workflow, and what lowers the bar", async () => {
  await app.server.applyWorkflow(file("access", 2));
  const admin = await app.open("admin", "/editor/access");
  await paste(admin, `# Why\n${file("access", 2)}`);
  await click(admin, "Review");
  await see(admin, "This edit cannot be saved by itself.");
  expect(await admin.getByRole("button", { name: /^Apply/ }).count()).toBe(0);
  await inspect(admin, "review-comment");
  await click(admin, "Back to the file");
  expect(await text(admin)).toContain("# Why");

  await paste(admin, file("entry", 2));
  await see(admin, "This file makes a second workflow");
  await click(admin, "Review");
  await see(admin, "A new workflow, entry");
  await see(admin, "This file makes a second workflow");
  await inspect(admin, "review-rename");
  await click(admin, "Back to the file");

  const lowering = admin.getByRole("region", { name: "May lower the bar" });
  await paste(admin, file("access", 3));
  await click(admin, "Review");
  await see(admin, "Harmless or stricter");
  expect(await lowering.count()).toBe(0);
  await click(admin, "Back to the file");

  await paste(admin, `# Why\n${file("access", 1)}`);
  await click(admin, "Review");
  await see(lowering, "It needs at least 1 person, and needed at least 2 people");
  await see(admin.locator("del"), "approvals: 2");
  await see(admin.locator("ins"), "approvals: 1");
  await inspectBothWidths(admin, "review-lowered");
  expect([await stored("entry"), (await stored("access")).version]).toEqual([null, 1]);
  await click(admin, "Apply as version 2");
  await admin.getByLabel("Version").waitFor();
  expect(await stored("access")).toEqual({ version: 2, source: `# Why\n${file("access", 1)}` });
});

test("an old version opens as it was, and can be applied again", async () => {
  for (const approvals of [3, 1]) await app.server.applyWorkflow(file("back", approvals));
  const admin = await app.open("admin", "/workflows/back?version=1");
  await follow(admin, "Edit");
  await see(admin, "You are starting from version 1.");
  expect(await text(admin)).toBe(file("back", 3));
  await click(admin, "Review");
  await see(admin.locator("del"), "approvals: 1");
  await click(admin, "Apply as version 3");
  await admin.getByLabel("Version").waitFor();
  expect(await stored("back")).toEqual({ version: 3, source: file("back", 3) });
});

test("undo stops at the file as it was opened, and nothing drops an edit without asking", async () => {
  await app.server.applyWorkflow(file("kept", 2));
  const admin = await app.open("admin", "/editor/kept");
  const undoTwice = async () => {
    for (let times = 0; times < 2; times++) await editor(admin).press("ControlOrMeta+z");
  };
  await paste(admin, file("kept", 1));
  await undoTwice();
  expect(await text(admin)).toBe(file("kept", 2));
  await button(admin, "Discard").waitFor({ state: "detached" });

  const asked = [];
  admin.on("dialog", (dialog) => {
    asked.push(dialog.type());
    return dialog.type() === "confirm" ? dialog.dismiss() : dialog.accept();
  });
  await paste(admin, file("kept", 3));
  await button(admin, "Discard").waitFor();
  await follow(admin, "All tasks");
  await admin.reload();
  expect(asked).toEqual(["confirm", "beforeunload"]);
  await click(admin, "Discard");
  await click(admin.getByRole("dialog"), "Close");
  await undoTwice();
  expect(await text(admin)).toBe(file("kept", 3));

  await click(admin, "Discard");
  await click(admin, "Discard changes");
  await expect.poll(() => text(admin)).toBe(file("kept", 2));
  await undoTwice();
  expect(await text(admin)).toBe(file("kept", 2));
  await follow(admin, "All tasks");
  await admin.waitForURL("/tasks");
  expect(asked).toHaveLength(2);
});

test("Back, a shortcut and Sign out ask before they leave an edit", async () => {
  await app.server.applyWorkflow(file("asked", 2));
  const admin = await app.open("admin", "/workflows/asked");
  await follow(admin, "Edit");
  await paste(admin, file("asked", 3));
  await button(admin, "Discard").waitFor();
  const answer = (how, action) => Promise.all([admin.waitForEvent("dialog").then((dialog) => dialog[how]()), action()]);
  const back = () => admin.evaluate(() => history.back());
  const signOut = () => click(admin, "Sign out");

  for (const leave of [back, () => admin.getByRole("main").press("t"), signOut]) {
    await answer("dismiss", leave);
    await admin.waitForURL("/editor/asked");
    expect(await text(admin)).toBe(file("asked", 3));
  }
  await answer("accept", back);
  await admin.getByLabel("Version").waitFor();
  await answer("accept", signOut);
  await see(admin, "Sign in to Quorate");
});

test("a wide diagram opens at its full size", async () => {
  const ends = Array.from({ length: 9 }, (_, at) => ({ name: `regional-office-${at}`, outcome: "done" }));
  const gates = ends.map(({ name }, at) => ({ to: name, if: `data.region == ${at}` }));
  await app.server.applyWorkflow(JSON.stringify({ name: "wide", steps: [{ name: "route", gates }, ...ends] }));
  const eve = await app.open("eve", "/workflows/wide");
  await click(eve, "Enlarge the diagram");
  const diagram = eve.getByRole("dialog").getByRole("img");
  expect((await diagram.boundingBox()).width).toBeCloseTo(Number(await diagram.getAttribute("width")), 0);
  await inspectBothWidths(eve, "diagram-enlarged");

  // On a narrow screen it opens at the first step, and not at an empty corner.
  await click(eve, "Close");
  await eve.setViewportSize({ width: 375, height: 740 });
  await click(eve, "Enlarge the diagram");
  await expect.poll(async () => (await diagram.locator("rect").first().boundingBox()).x).toBeLessThan(200);
});
