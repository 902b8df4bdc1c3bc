import { createStore } from "../ui/store";
import { hasCode } from "./client";

const whileVisible = 2000;
const whileHidden = 30_000;
/** Some things change with time alone, as when a delegation begins, so this long without an event counts as a change. */
const longestQuiet = 30_000;

/**
 * Stands in for the websocket while that does not work. It asks for the head of the log, and counts a round in
 * `changes` whenever that has moved. Short requests pass a proxy that would buffer server-sent events, and hold none
 * of the six connections that all of a browser's tabs share on HTTP/1.1.
 */
export function createPolling(readHead: () => Promise<string>, onReachable: (reachable: boolean) => void) {
  const changes = createStore(0);
  let running: AbortController | undefined;

  async function poll(signal: AbortSignal) {
    let seen = { head: "", at: 0 };
    while (!signal.aborted) {
      const { head, reachable } = await readHead().then(
        (head) => ({ head, reachable: true }),
        (error: unknown) => ({ head: "", reachable: !hasCode(error, "NETWORK", "UNAVAILABLE") }),
      );
      if (running?.signal !== signal) return;
      onReachable(reachable);
      if (head && (head !== seen.head || Date.now() - seen.at > longestQuiet)) {
        seen = { head, at: Date.now() };
        changes.set(changes.get() + 1);
      }
      await wait(document.hidden ? whileHidden : whileVisible);
    }
  }

  return {
    changes,
    /** Starts after a delay, unless it has been started already. */
    start(delay: number) {
      if (running) return;
      const { signal } = (running = new AbortController());
      void wait(delay).then(() => poll(signal));
    },
    stop() {
      running?.abort();
      running = undefined;
    },
  };
}

/** Waits for a time, or until the tab is shown or hidden. */
function wait(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(done, milliseconds);
    document.addEventListener("visibilitychange", done);
    function done() {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", done);
      resolve();
    }
  });
}
