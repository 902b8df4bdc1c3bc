import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { until } from "./wait.mjs";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const adminToken = "e2e-admin-token-0123456789";

let built;

/** The program under test: QUORATE_BIN, or else a build of this checkout. */
export function binary() {
  if (process.env.QUORATE_BIN) return process.env.QUORATE_BIN;
  if (!built) {
    // A fixed place, so that Go links it once for all test files.
    built = join(root, "e2e", "node_modules", ".cache", "quorate");
    execFileSync("go", ["build", "-o", built, "."], { cwd: root, stdio: "inherit" });
  }
  return built;
}

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/**
 * Starts `quorate serve` on a free port with a new SQLite database, or
 * `quorate demo` when `demo` is set. Call `close` when done.
 */
export async function startServer({ demo = false, args = [], env = {} } = {}) {
  const server = new Server(await freePort(), { demo, args, env });
  await server.start();
  return server;
}

class Server {
  /** All that the program has printed. */
  output = "";
  #process;
  #args;
  #env;

  constructor(port, { demo, args, env }) {
    this.directory = mkdtempSync(join(tmpdir(), "quorate-e2e-"));
    this.origin = `http://127.0.0.1:${port}`;
    this.url = `${this.origin}/graphql`;
    this.wsUrl = this.url.replace("http", "ws");
    const command = demo ? ["demo"] : ["serve", "--db", join(this.directory, "quorate.db")];
    this.#args = [...command, "--listen", `127.0.0.1:${port}`, ...args];
    this.#env = { ...process.env, QUORATE_ADMIN_TOKEN: adminToken, ...env };
  }

  get #running() {
    return this.#process.exitCode === null && this.#process.signalCode === null;
  }

  async start() {
    const child = spawn(binary(), this.#args, { cwd: this.directory, env: this.#env });
    this.#process = child;
    const kill = () => child.kill("SIGKILL");
    process.once("exit", kill);
    child.once("exit", () => process.off("exit", kill));
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => (this.output += text));
    }
    await until("the server to be ready", async () => {
      if (!this.#running) throw new Error(`the server ended:\n${this.output}`);
      const response = await fetch(`${this.origin}/readyz`).catch(() => undefined);
      await response?.text();
      return response?.ok;
    });
  }

  async stop(signal = "SIGTERM") {
    if (!this.#running) return;
    this.#process.kill(signal);
    await once(this.#process, "exit");
  }

  /** Starts again on the same port and database. */
  async restart(signal) {
    await this.stop(signal);
    await this.start();
  }

  async close() {
    await this.stop();
    rmSync(this.directory, { recursive: true, force: true });
  }

  /** Runs an operation by POST and returns its data. Any error is thrown, with its `code`. */
  async request(query, variables = {}, token = adminToken) {
    const response = await fetch(this.url, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = await response.json();
    if (errors) throw Object.assign(new Error(errors[0].message), { code: errors[0].extensions?.code });
    return data;
  }

  /** Creates an actor with the given fields of SaveActorInput, and returns a token's secret. */
  async addActor(id, fields = {}) {
    const { createToken } = await this.request(
      `mutation ($actor: SaveActorInput!, $id: ID!) {
        saveActor(input: $actor) { actor { id } }
        createToken(input: { actor: $id }) { secret }
      }`,
      { actor: { id, ...fields }, id },
    );
    return createToken.secret;
  }

  async setGroup(name, members) {
    await this.request(
      `mutation ($input: SetGroupMembersInput!) { setGroupMembers(input: $input) { group { name } } }`,
      { input: { name, members } },
    );
  }

  async applyWorkflow(source) {
    await this.request(`mutation ($source: String!) { applyWorkflow(input: { source: $source }) { changed } }`, { source });
  }

  /** Applies examples/NAME.yaml. */
  async applyExample(name) {
    await this.applyWorkflow(readFileSync(join(root, "examples", `${name}.yaml`), "utf8"));
  }
}
