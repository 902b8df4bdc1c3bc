import { setTimeout as sleep } from "node:timers/promises";

const patience = 60_000;

/** Polls until `check` gives something truthy, and returns that. */
export async function until(what, check) {
  const deadline = Date.now() + patience;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`);
    await sleep(20);
  }
}
