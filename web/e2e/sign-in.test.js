import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { clientId, startProvider } from "./provider.js";
import { button, click, fillDialog, inspect, see, useConsole } from "./support.js";

describe("a server with single sign-on", () => {
  let provider;
  const app = useConsole(async () => {
    provider = await startProvider();
    app.origins.push(provider.issuer);
    return { args: ["--oidc-issuer", provider.issuer, "--oidc-audience", clientId] };
  });
  beforeAll(() => provider.register(app.server.origin));
  afterAll(() => provider?.close());

  test("returns from the provider to the page that was asked for", async () => {
    provider.claims = { sub: "1", email: "kim@example.com", email_verified: true, name: "Kim Olsen" };
    const page = await app.visit("/tasks?status=open");
    await click(page, "Continue with single sign-on");
    await see(page, "Kim Olsen");
    await see(page, "No task matches");
    expect(page.url()).toBe(`${app.server.origin}/tasks?status=open`);
    await app.command("admin", "createTask", {
      workflow: "release",
      title: "Seen live",
      seats: [{ role: "watcher", holder: "kim@example.com" }],
    });
    await see(page, "Seen live");
  });

  test("signs in as the actor that an admin bound the identity to", async () => {
    const admin = await app.open("admin", "/settings/actors");
    const row = admin.getByRole("listitem").filter({ hasText: "Sam Reyes" });
    await fillDialog(row, "Edit", { "Single sign-on subject": "2" }, "Save");
    provider.claims = { sub: "2", email: "s.reyes@example.com", email_verified: true };
    const page = await app.visit("/");
    await click(page, "Continue with single sign-on");
    await see(page.locator(".account"), "Sam Reyes");
  });

  test("makes no actor if the identity is taken, and never changes one who exists", async () => {
    const binding = `{identity: {issuer: "${provider.issuer}", subject: "taken"}}`;
    await app.server.request(`mutation { saveActor(input: {id: "cy", binding: ${binding}}) { __typename } }`);
    const admin = await app.open("admin", "/settings/actors");
    await click(admin, "New actor");
    await admin.getByLabel("Id", { exact: true }).fill("noor");
    await admin.getByLabel("Name").fill("Noor Haddad");
    await admin.getByLabel("Single sign-on subject").fill("taken");
    await click(admin, "Create actor");
    await see(admin.getByRole("dialog"), 'bound to "cy"');
    await admin.getByLabel("Id", { exact: true }).fill("Ana");
    await admin.getByLabel("Single sign-on subject").fill("free");
    await click(admin, "Create actor");
    await see(admin.getByRole("dialog"), "already an actor");
    const stored = await app.server.request(`{ noor: actor(id: "noor") { id } ana: actor(id: "ana") { name } }`);
    expect(stored).toEqual({ noor: null, ana: { name: "Ana Silva" } });
    await admin.getByLabel("Id", { exact: true }).fill("noor");
    await click(admin, "Create actor");
    await see(admin.getByRole("main"), "Noor Haddad");
  });

  test("says so when the provider refuses", async () => {
    provider.claims = null;
    const page = await app.visit("/");
    await click(page, "Continue with single sign-on");
    await see(page, "Single sign-on failed: access_denied");
  });

  test("leaves the form for tokens usable while the provider hangs", async () => {
    onTestFinished(() => void (provider.hangs = false));
    provider.claims = { sub: "1" };
    provider.hangs = true;
    const page = await app.visit("/");
    await Promise.all([page.waitForRequest("**/sso/finish"), click(page, "Continue with single sign-on")]);
    await page.getByLabel("Token").fill(app.tokens.bob);
    expect(await button(page, "Continue with single sign-on").isDisabled()).toBe(true);
    expect(await button(page, "Sign in").isEnabled()).toBe(true);
    await click(page, "Sign in");
    await see(page.locator(".account"), "Bob Okafor");
  });

  test("refuses a callback that this tab did not ask for", async () => {
    await see(await app.visit("/callback?code=1&state=1"), "This sign-in did not begin in this tab.");
  });

  test("refuses a wrong token, and offers no people to switch to", async () => {
    app.tolerate(/401/);
    const page = await app.visit("/");
    await page.getByLabel("Token").fill("not-a-token");
    await click(page, "Sign in");
    await page.getByRole("alert").waitFor();
    expect(await (await app.open("ana")).getByRole("group", { name: "Demo" }).count()).toBe(0);
  });

  test("remembers a token only when asked, and signs every tab out", async () => {
    const first = await app.open("ana");
    const second = await first.context().newPage();
    await second.goto("/");
    await second.getByLabel("Token").fill(app.tokens.bob);
    await second.getByLabel("Stay signed in").check();
    await click(second, "Sign in");
    await see(second, "Bob Okafor");
    const third = await first.context().newPage();
    await third.goto("/");
    await click(third, "Sign out");
    await see(second, "Sign in to Quorate");
    await see(first, "Ana Silva");
  });
});

describe("a server with a client secret and refresh tokens", () => {
  const secret = "a secret/with+odd:characters";
  const kim = { sub: "1", email: "kim@example.com", name: "Kim Olsen" };
  let provider;
  const app = useConsole(async () => {
    provider = await startProvider({ secret });
    app.origins.push(provider.issuer);
    const flags = `--oidc-issuer ${provider.issuer} --oidc-audience ${clientId} --oidc-trust-email
      --oidc-scopes openid,profile,email,offline_access --oidc-token-lifetime 10d`;
    return { args: flags.split(/\s+/), env: { QUORATE_OIDC_CLIENT_SECRET: secret } };
  });
  beforeAll(async () => {
    provider.register(app.server.origin);
    await app.server.addActor("kim", { name: "Kim at work", email: kim.email });
  });
  afterAll(() => provider?.close());

  async function signIn(lifetime, path) {
    Object.assign(provider, { claims: kim, lifetime, renewals: 0 });
    const page = await app.visit(path);
    await page.getByLabel("Stay signed in").check();
    await click(page, "Continue with single sign-on");
    await see(page.locator(".account"), "Kim at work");
    return page;
  }

  test("keeps two tabs signed in and live past the token's end, until the provider refuses", async () => {
    app.tolerate(/401/);
    const first = await signIn(4, "/settings");
    const second = await first.context().newPage();
    await second.goto("/tasks");
    await click(first, "New token");
    await first.getByLabel("Label").fill("Half typed");
    await expect.poll(() => provider.renewals).toBeGreaterThanOrEqual(3);
    const seats = [{ role: "watcher", holder: "kim" }];
    await app.command("admin", "createTask", { workflow: "release", title: "Seen after renewal", seats });
    await see(second, "Seen after renewal");
    expect(await first.getByLabel("Label").inputValue()).toBe("Half typed");

    provider.claims = null;
    for (const page of [first, second]) await see(page, "Your session has ended.");
  });

  test("makes a token that outlasts the session, and offers no lifetime that would be shortened", async () => {
    const page = await signIn(300, "/settings");
    await click(page, "New token");
    await page.getByLabel("Label").fill("Command line");
    await page.getByLabel("Expires").waitFor();
    const options = await page.getByRole("option").allTextContents();
    expect(options).toEqual(["In 1 day", "In 7 days", expect.stringMatching(/^On /)]);
    await inspect(page, "token-lifetimes");
    await click(page, "Create token");
    const token = await page.locator(".secret").textContent();
    await inspect(page, "token-created");
    const { viewer } = await app.server.request("{ viewer { tokens { expiresAt } } }", {}, token);
    expect((Date.parse(viewer.tokens.at(-1).expiresAt) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
  });
});

describe("the demo", () => {
  const app = useConsole(() => ({ demo: true }));

  test("switches between its people in one click", async () => {
    const { demo } = await (await fetch(`${app.server.origin}/config.json`)).json();
    const page = await app.visit("/");
    await button(page, demo[0].name).waitFor();
    await inspect(page, "demo-sign-in");
    for (const { name } of demo.slice(0, 3)) {
      await click(page, name);
      await see(page.locator(".account"), name);
    }
    await inspect(page, "demo-inbox");
  });
});
