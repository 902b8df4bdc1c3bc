import { beforeAll, expect, test } from "vitest";
import { click, inspect, see, useConsole } from "./support.js";

const app = useConsole();
const tasks = {};

beforeAll(async () => {
  const decide = (id, { entryId }, verdict, comment) =>
    app.command(id, "recordDecision", { entryId, verdict, comment });
  const first = await app.submitted({
    workflow: "release",
    title: "Release billing 4.2 to production",
    ref: "billing-4.2.0",
    body: "Moves invoices to the new tax engine.\n\n- [x] Migration tested on staging\n- [ ] Support told",
    data: { service: "billing", canary: 10 },
  });
  await decide("ana", first, "APPROVE");
  const draft = await decide("sam", first, "REQUEST_CHANGES", "Start with a **smaller** canary. See `runbook.md`.");
  await app.command("eve", "reviseTask", { taskId: first.id, data: { service: "billing", canary: 2 } });
  tasks.open = await app.command("eve", "submitTask", { entryId: draft.entryId });
  await decide("bob", tasks.open, "APPROVE", "The dashboards are ready.");

  const claim = await app.submitted({ workflow: "expense", title: "Train to Lyon", data: { amount: 184.2 } });
  tasks.closed = await decide("lee", claim, "APPROVE");
  const orphan = await app.command("ana", "createTask", {
    workflow: "expense",
    title: "Monitor",
    data: { amount: 320 },
  });
  tasks.stuck = await app.command("ana", "submitTask", { entryId: orphan.entryId });
  tasks.long = await app.command("eve", "createTask", {
    workflow: "agent-action",
    title: `Drop the table ${"orders_archive_".repeat(8)}2019`,
    body: `| Table | Rows |\n|---|--:|\n| orders | 120 |\n\n\`\`\`\n${"select 1; ".repeat(20)}\n\`\`\`\n\n> See [the plan](https://example.com).`,
    data: { tool: "sql", arguments: { statement: "drop table orders_archive", timeout: 30 } },
  });
  await app.command("ana", "createTask", { workflow: "expense", title: "Taxi from the airport", data: { amount: 62 } });
  await app.server.request(`mutation { saveActor(input: { id: "ana", admin: true }) { actor { id } } }`);
});

/** Each page, a text that shows it has loaded, and a button to press there. */
const pages = () => ({
  inbox: ["/", "Due in"],
  tasks: ["/tasks", "Train to Lyon"],
  "tasks-none": ["/tasks?q=nothing", "No task matches"],
  stuck: ["/stuck", "Monitor"],
  task: [tasks.open.path, "Changed since you decided"],
  "task-move": [tasks.open.path, "History", "Move"],
  "task-closed": [tasks.closed.path, "Receipt"],
  "task-stuck": [tasks.stuck.path, "History"],
  "task-long": [tasks.long.path, "History"],
  "task-revise": [tasks.long.path, "History", "Revise"],
  "task-missing": ["/tasks/no.such.task", "There is no such task"],
  new: ["/new", "Expense claim"],
  "new-form": ["/new/expense", "Invite people", "Watcher"],
  workflows: ["/workflows", "Expense claim"],
  workflow: ["/workflows/release", "Version 1"],
  editor: ["/editor/release", "Line "],
  tokens: ["/settings/tokens", "never expires"],
  delegations: ["/settings/delegations", "Nobody stands in"],
  actors: ["/settings/actors", "Sam Reyes"],
  groups: ["/settings/groups", "3 members"],
  calendars: ["/settings/calendars", "No calendars"],
  "webhook-new": ["/settings/webhooks", "No webhooks", "New webhook"],
  spaces: ["/settings/spaces", "You are here"],
  appearance: ["/settings/appearance", "Keyboard"],
});

const desktop = { width: 1280, height: 800 };
const phone = { width: 375, height: 740 };
const looks = [
  ["desktop", "light", desktop],
  ["phone", "dark", phone],
  ...(process.env.SCREENSHOTS
    ? [
        ["desktop", "dark", desktop],
        ["phone", "light", phone],
      ]
    : []),
];

test.each(looks)("every page passes axe-core and fits a %s in %s", async (device, colorScheme, viewport) => {
  const signedOut = await app.visit("/", { colorScheme, viewport });
  await see(signedOut, "Sign in to Quorate");
  await inspect(signedOut, `${device}-${colorScheme}-sign-in`);

  const page = await app.open("ana", "/", { colorScheme, viewport });
  for (const [name, [path, text, press]] of Object.entries(pages())) {
    await page.evaluate((to) => history.pushState(null, "", to), path);
    await page.getByRole("main").filter({ hasText: text }).waitFor();
    if (press) await click(page, press);
    await inspect(page, `${device}-${colorScheme}-${name}`);
  }
});

test("the first load of a task's link is under 200 KB, without the editor", async () => {
  const page = await app.open("bob", tasks.open.path);
  await page.getByRole("img", { name: /^Steps/ }).waitFor();
  const files = await page.evaluate(() =>
    performance
      .getEntries()
      .filter((entry) => entry.encodedBodySize && entry.initiatorType !== "fetch")
      .map(({ name, encodedBodySize }) => [name, encodedBodySize]),
  );
  const total = files.reduce((sum, [, size]) => sum + size, 0);
  expect(total).toBeGreaterThan(50_000);
  expect(total).toBeLessThan(200_000);
  expect(files.filter(([name]) => name.includes("EditWorkflow"))).toEqual([]);
});
