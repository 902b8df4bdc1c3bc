import { mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { findChromium } from "../../e2e/support/chromium.mjs";
import { adminToken, startServer } from "../../e2e/support/server.mjs";

// A page reads the minified file in much less time.
const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const people = {
  ana: { name: "Ana Silva" },
  bob: { name: "Bob Okafor" },
  cy: { name: "Cy Tanaka" },
  sam: { name: "Sam Reyes" },
  fay: { name: "Fay Lindqvist" },
  lee: { name: "Lee Novak", attributes: { limit: 10000 } },
  eve: { name: "Eve Martin", attributes: { manager: "lee" } },
  "deploy-bot": { name: "Deploy bot", kind: "SERVICE" },
};
const groups = { ops: ["ana", "bob", "cy"], security: ["sam"], finance: ["fay"], leads: ["lee"], "on-call": ["ana"] };

const unwanted = [
  // Each window would spend a second of CPU on an address bar that nobody sees.
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
  // This list replaces Playwright's own, so it repeats those that turn off background requests or features that disturb automation.
  "AimEnabled,AutofillServerCommunication,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter",
  "NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,SkipListAccountsWithoutGaiaCookies,Translate",
  "AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding",
];

const launchChromium = () =>
  chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic", `--disable-features=${unwanted.join()}`],
  });

/**
 * Gives a test file a server with people and the example workflows, and a browser.
 * A test fails if a page logs an error that it did not `tolerate`, or asks another host for anything.
 */
export function useConsole(serverOptions = () => ({}), launch = launchChromium) {
  let browser;
  let errors = [];
  let tolerated = [];
  const app = {
    tokens: { admin: adminToken },
    origins: [],
    tolerate: (pattern) => tolerated.push(pattern),

    /** A new browser profile at `path`, signed out. */
    async visit(path, options) {
      const context = await browser.newContext({
        baseURL: app.server.origin,
        viewport: { width: 1280, height: 800 },
        ...options,
      });
      context.setDefaultTimeout(30_000);
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(error.error().stack));
      context.on("request", (request) => {
        if (!app.origins.includes(new URL(request.url()).origin)) errors.push(`asked for ${request.url()}`);
      });
      const page = await context.newPage();
      await page.goto(path);
      return page;
    },

    /** A new browser profile at `path`, signed in through the form. */
    async open(id, path = "/", options) {
      const page = await app.visit(path, options);
      await page.getByLabel("Token").fill(app.tokens[id]);
      await click(page, "Sign in");
      await page.getByRole("navigation", { name: "Main" }).waitFor();
      return page;
    },

    /** Sends a mutation as an actor and returns the task it leaves. */
    async command(id, name, input) {
      const type = `${name[0].toUpperCase()}${name.slice(1)}Input`;
      const query = `mutation ($input: ${type}!) { ${name}(input: $input) { task { id entry { id } } } }`;
      const { task } = (await app.server.request(query, { input }, app.tokens[id]))[name];
      return { id: task.id, entryId: task.entry.id, path: `/tasks/${task.id}` };
    },

    /** A task that Eve has created and submitted. */
    async submitted(input) {
      const { entryId } = await app.command("eve", "createTask", input);
      return app.command("eve", "submitTask", { entryId });
    },
  };

  beforeAll(async () => {
    const options = await serverOptions();
    app.server = await startServer(options);
    app.origins.push(app.server.origin);
    browser = await launch();
    if (options.demo || options.empty) return;
    for (const [id, fields] of Object.entries(people)) app.tokens[id] = await app.server.addActor(id, fields);
    for (const [name, members] of Object.entries(groups)) await app.server.setGroup(name, members);
    for (const name of ["release", "expense", "agent-action"]) await app.server.applyExample(name);
  });
  afterEach(async () => {
    const unexpected = errors.filter((text) => !tolerated.some((pattern) => pattern.test(text)));
    await Promise.all(browser.contexts().map((context) => context.close()));
    errors = [];
    tolerated = [];
    expect(unexpected).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await app.server?.close();
  });
  return app;
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const click = (scope, name) => button(scope, name).click();
export const follow = (scope, name) => scope.getByRole("link", { name }).first().click();
export const see = (scope, text) => scope.getByText(text).first().waitFor();
export const progress = (page) => page.getByRole("region", { name: "Progress" });
export const headline = (page, name) => progress(page).getByRole("heading", { name, exact: true }).waitFor();

/** Gives a verdict that closes the task, or may, and answers the question about it. */
export async function decideFinally(page, verdict) {
  await click(progress(page), verdict);
  await click(page.getByRole("dialog"), verdict);
}

/** Opens a dialog, fills its fields by label, confirms, and waits for it to close. */
export async function fillDialog(scope, opener, fields, confirm) {
  const page = scope.page?.() ?? scope;
  await button(scope, opener).first().click();
  const dialog = page.getByRole("dialog");
  const element = await dialog.elementHandle();
  for (const [label, value] of Object.entries(fields)) {
    const control = dialog.getByLabel(label, { exact: true });
    if (await control.evaluate((node) => node.tagName === "SELECT")) await control.selectOption(value);
    else await control.fill(value);
    // A picker's open list could cover the next control.
    await control.blur();
  }
  await click(dialog, confirm);
  await element.waitForElementState("hidden");
}

/** Keeps a page from hearing of changes, by websocket or by polling, from its next load on. */
export async function missChanges(page) {
  await page.routeWebSocket("**/graphql", () => {});
  await page.route("**/graphql", (route) => route.request().postData()?.includes("query LogHead") || route.fallback());
}

/** Replaces the text in the workflow editor. */
export async function paste(page, text) {
  const editor = page.getByRole("textbox", { name: "Workflow file" });
  await editor.press("ControlOrMeta+a");
  await editor.evaluate((node, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    node.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** Checks a page against axe-core's rules and for horizontal overflow. With SCREENSHOTS set to a folder, it leaves a picture there. */
export async function inspect(page, name) {
  await page.locator(".skeleton").first().waitFor({ state: "detached" });
  if (process.env.SCREENSHOTS) {
    mkdirSync(process.env.SCREENSHOTS, { recursive: true });
    await page.screenshot({
      path: join(process.env.SCREENSHOTS, `${name}.png`),
      fullPage: (await page.getByRole("dialog").count()) === 0,
    });
  }
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axeSource);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect.soft(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${name}: ${id}: ${node.html}`))).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect.soft(overflow, `${name} scrolls sideways`).toBeLessThanOrEqual(0);
}

/** Inspects a desktop page at a phone's width too. */
export async function inspectBothWidths(page, name) {
  const desktop = page.viewportSize();
  await page.setViewportSize({ width: 375, height: 740 });
  await inspect(page, `${name}-phone`);
  await page.setViewportSize(desktop);
  await inspect(page, name);
}
