import { QueryClient } from "@tanstack/react-query";
import { createClient, MessageType } from "graphql-ws";
import { createContext } from "react";
import { usableToken } from "../auth/renewal";
import { endSession, latest } from "../auth/session";
import { createStore, pause } from "../ui/store";
import { hasCode, request, type Operation } from "./client";
import { LogHeadDocument } from "./generated";
import { createPolling } from "./polling";

const pingEvery = 10_000;
const pongWithin = 10_000;
/** How long a new socket may take to send something before polling stands in for it. */
const firstMessageWithin = 3000;

/** The error of a command whose form is no longer on the screen. */
interface LostError {
  id: number;
  action?: string;
  error: Error;
}

/**
 * Connects one signed-in actor to the API. It has requests over HTTP, a cache of their responses, and a websocket
 * that signals when to fetch again. While the socket does not work, polling gives that signal. The socket reconnects
 * without limit, and after it reconnects everything on the screen is fetched again.
 */
export function connect(sessionId: string) {
  const online = createStore(true);
  const cache = new QueryClient({
    defaultOptions: {
      queries: {
        networkMode: "always",
        // Sharing copies objects, which would turn a raw number into an ordinary object.
        structuralSharing: false,
        retry: (failures, error) => failures < 1 && hasCode(error, "NETWORK", "UNAVAILABLE"),
        // Retry a failed read, because no other read may follow the change. When offline, the
        // reconnect does this.
        refetchInterval: ({ state }) => (state.error && state.data !== undefined && online.get() ? 5000 : false),
      },
    },
  });

  /**
   * Makes a request with the token. If the server refuses that, the request has had no effect, so it is made once more
   * with a renewed token. If there is none, or that is refused too, the session ends.
   */
  async function withToken<Result>(call: (token: string) => Promise<Result>) {
    try {
      const token = await usableToken(sessionId);
      return await call(token).catch(async (error: unknown) => {
        const renewed = hasCode(error, "UNAUTHENTICATED") ? await usableToken(sessionId, token) : token;
        if (renewed === token) throw error;
        return call(renewed);
      });
    } catch (error) {
      if (hasCode(error, "UNAUTHENTICATED")) endSession(sessionId);
      throw error;
    }
  }

  function send<Result, Variables>(operation: Operation<Result, Variables>, variables: Variables) {
    return withToken((token) => request(token, operation, variables));
  }

  /**
   * Refetches the queries under a key, or all of them. A running read is cancelled, because it may be older than
   * the change.
   */
  async function refresh(...queryKey: unknown[]) {
    await cache.cancelQueries({ queryKey });
    await cache.invalidateQueries({ queryKey });
  }

  /** Lets a running read finish, so that constant changes cannot keep a page from loading, and then reads again. */
  async function readAgain(...queryKey: unknown[]) {
    const read = () => cache.invalidateQueries({ queryKey }, { cancelRefetch: false });
    if (cache.isFetching({ queryKey })) await read();
    await read();
  }

  const polling = createPolling(
    // If the socket was refused for its token, this request confirms that and signs out.
    async () => (await send(LogHeadDocument, {})).cursor,
    (reachable) => {
      mayHaveMissed = true;
      if (reachable && !online.get()) void refresh();
      online.set(reachable);
    },
  );

  let pongTimer: number | undefined;
  let socketToken = "";
  let mayHaveMissed = false;
  let watching = false;
  const socket = createClient({
    url: `${location.origin.replace(/^http/, "ws")}/graphql`,
    async connectionParams() {
      // An error here would stop the socket for good. With the old token it is refused, and tries again.
      socketToken = await usableToken(sessionId).catch(() => socketToken);
      return { authorization: `Bearer ${socketToken}` };
    },
    keepAlive: pingEvery,
    retryAttempts: Infinity,
    shouldRetry: () => true,
    connectionAckWaitTimeout: pongWithin,
    // If requests get through although the socket does not, a proxy is in the way, and there is no hurry.
    retryWait: (retries) => pause(Math.min(250 * 2 ** retries, online.get() ? 30_000 : 4000) * (1 + Math.random() / 2)),
    on: {
      // Only a subscription's message proves that the socket works. The inbox always sends one at once.
      message({ type }) {
        if (type !== MessageType.Next) return;
        polling.stop();
        if (mayHaveMissed) void refresh();
        mayHaveMissed = false;
        online.set(true);
      },
      closed(event) {
        clearTimeout(pongTimer);
        mayHaveMissed = true;
        // When a token expires that has been renewed, the socket only has to connect with the new one.
        const renewed = (event as CloseEvent).code === 4403 && latest(sessionId)?.token !== socketToken;
        if (watching) polling.start(renewed ? firstMessageWithin : 0);
      },
      ping(received) {
        if (!received) pongTimer = window.setTimeout(() => socket.terminate(), pongWithin);
      },
      pong(received) {
        if (received) clearTimeout(pongTimer);
      },
    },
  });

  /** Watches the socket, and polls while it does not work. Returns a function that stops this. */
  function watch() {
    // A dead socket can look open for a while; the browser knows sooner.
    const drop = () => socket.terminate();
    addEventListener("offline", drop);
    watching = true;
    polling.start(firstMessageWithin);
    return () => {
      removeEventListener("offline", drop);
      watching = false;
      polling.stop();
    };
  }

  const lostErrors = createStore<LostError[]>([]);
  return { send, withToken, refresh, readAgain, watch, cache, socket, polled: polling.changes, online, lostErrors };
}

export const ConnectionContext = createContext<ReturnType<typeof connect> | null>(null);
