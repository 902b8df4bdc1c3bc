import { expect, test } from "vitest";
import {
  button,
  click,
  decideFinally,
  follow,
  headline,
  inspect,
  missChanges,
  progress,
  see,
  useConsole,
} from "./support.js";

const app = useConsole();

test("one person approves and the other's page moves, also after a restart", async () => {
  const bob = await app.open("bob");
  await see(bob, "Nothing waits on you");
  await bob.evaluate(() => (window.neverReloaded = true));
  const task = await app.submitted({ workflow: "release", title: "Ship 4.2" });
  await expect.poll(() => bob.title()).toBe("(1) Inbox · Quorate");
  await follow(bob, "Ship 4.2");
  await see(bob, "0 of 2 approvals");

  const ana = await app.open("ana", task.path);
  await click(ana, "Approve");
  await see(bob, "1 of 2 approvals, waiting on you or Cy Tanaka");

  app.tolerate(/WebSocket connection|ERR_CONNECTION|ERR_EMPTY_RESPONSE/);
  await app.server.stop("SIGKILL");
  await see(bob, "Offline");
  await app.server.start();
  await app.command("sam", "recordDecision", { entryId: task.entryId, verdict: "APPROVE" });
  await see(bob, "1 of 1 approval");
  for (const page of [ana, bob]) await page.getByText("Offline").waitFor({ state: "detached" });

  await click(bob, "Approve");
  await headline(ana, "Waiting for the deploy job");
  await expect.poll(() => bob.title()).toBe("Ship 4.2 · Quorate");
  expect(await bob.evaluate(() => window.neverReloaded)).toBe(true);
});

test("a revision made while I read must be looked at before I decide, and my text is kept", async () => {
  const task = await app.submitted({ workflow: "expense", title: "Train fare", data: { amount: 120 } });
  const lee = await app.open("lee", task.path);
  await lee.getByLabel("Your comment").fill("Fine by me");
  await app.command("eve", "reviseTask", { taskId: task.id, data: { amount: 920 } });

  await see(lee, "This task was revised while you were reading.");
  expect(await button(lee, "Approve").isDisabled()).toBe(true);
  await inspect(lee, "task-overtaken");
  await click(lee, "Show what changed");
  const changes = lee.getByRole("region", { name: "Changed since you read revision 1" });
  expect(await changes.locator("del, ins").allTextContents()).toEqual(["120", "920"]);
  await decideFinally(lee, "Approve");
  await headline(lee, "Approved");
  await see(lee.getByRole("region", { name: "History" }), "Fine by me");
});

test("a decision from a page that missed a revision is refused, and my text is kept", async () => {
  const task = await app.submitted({ workflow: "expense", title: "Hotel", data: { amount: 200 } });
  const lee = await app.open("lee");
  await missChanges(lee);
  await lee.goto(task.path);
  await lee.getByLabel("Your comment").fill("Looks right");
  await app.command("eve", "reviseTask", { taskId: task.id, data: { amount: 900 } });

  await decideFinally(lee, "Approve");
  await progress(lee).getByRole("alert").waitFor();
  await see(lee, "This task was revised while you were reading.");
  await lee.reload();
  await headline(lee, "Your decision is needed");
  expect(await lee.getByLabel("Your comment").inputValue()).toBe("Looks right");
});

test("offline, a comment fails with its text kept, and the page catches up afterwards", async () => {
  const task = await app.submitted({ workflow: "release", title: "Ship 4.3" });
  const cy = await app.open("cy", task.path);
  await cy.getByRole("img", { name: /^Steps/ }).waitFor();
  app.tolerate(/ERR_INTERNET_DISCONNECTED/);
  await cy.context().setOffline(true);
  await see(cy, "Offline");
  await cy.getByLabel("Your comment").fill("Is the migration reversible?");
  await click(cy, "Comment");
  await see(cy, "The server did not answer.");
  await inspect(cy, "task-offline");
  await app.command("eve", "addComment", { taskId: task.id, comment: "Said meanwhile" });

  await cy.context().setOffline(false);
  await see(cy, "Said meanwhile");
  await click(cy, "Comment");
  await see(cy.getByRole("region", { name: "History" }), "Is the migration reversible?");
});

test("my revision keeps what someone else changed in another field meanwhile", async () => {
  const task = await app.command("eve", "createTask", { workflow: "expense", title: "Lunch", data: { amount: 60 } });
  const eve = await app.open("eve", task.path);
  await click(eve, "Revise");
  await eve.getByLabel("Title").fill("Team lunch");
  await app.command("admin", "reviseTask", { taskId: task.id, data: { amount: 65 } });
  await click(eve, "Show what changed");
  await click(eve, "Save revision");
  await eve.getByRole("heading", { name: "Team lunch" }).waitFor();
  const stored = await app.server.request(`{ task(id: "${task.id}") { title data } }`);
  expect(stored.task).toEqual({ title: "Team lunch", data: { amount: 65, currency: "EUR" } });
});
