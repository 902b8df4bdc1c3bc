import { QueryClient } from "@tanstack/react-query";
import { createClient } from "graphql-ws";
import { createContext } from "react";
import { createStore, pause } from "../ui/store";
import { hasCode, request, type Operation } from "./client";
import { ViewerDocument } from "./generated";

const pingEvery = 10_000;
const pongWithin = 10_000;

/**
 * One signed-in actor's link to the API: requests over HTTP, a cache of their
 * answers, and a websocket that says when to ask again. The socket retries for
 * ever, and on its return everything on screen is read afresh.
 */
export function connect(token: string, onUnauthenticated: () => void) {
  const online = createStore(true);
  const cache = new QueryClient({
    defaultOptions: {
      queries: {
        networkMode: "always",
        // Sharing copies objects, which would turn a raw number into an ordinary object.
        structuralSharing: false,
        retry: (failures, error) => failures < 1 && hasCode(error, "NETWORK", "UNAVAILABLE"),
        // A read that failed may have been the only one to follow a change. Offline, reconnecting reads again.
        refetchInterval: ({ state }) => (state.error && state.data !== undefined && online.get() ? 5000 : false),
      },
    },
  });

  async function send<Result, Variables>(operation: Operation<Result, Variables>, variables: Variables) {
    try {
      return await request(token, operation, variables);
    } catch (error) {
      if (hasCode(error, "UNAUTHENTICATED")) onUnauthenticated();
      throw error;
    }
  }

  /** Reads again the queries under a key, or all of them. A read under way is dropped: it may predate the change. */
  async function refresh(...queryKey: unknown[]) {
    await cache.cancelQueries({ queryKey });
    await cache.invalidateQueries({ queryKey });
  }

  let pongTimer: number | undefined;
  const socket = createClient({
    url: `${location.origin.replace(/^http/, "ws")}/graphql`,
    connectionParams: { authorization: `Bearer ${token}` },
    keepAlive: pingEvery,
    retryAttempts: Infinity,
    shouldRetry: () => true,
    retryWait: (retries) => pause(Math.min(250 * 2 ** retries, 4000) * (1 + Math.random() / 2)),
    on: {
      connected() {
        if (!online.get()) void refresh();
        online.set(true);
      },
      closed(event) {
        clearTimeout(pongTimer);
        online.set(false);
        // The token was refused; a request confirms that and signs out.
        if ((event as CloseEvent).code === 4403) send(ViewerDocument, {}).catch(() => undefined);
      },
      ping(received) {
        if (!received) pongTimer = window.setTimeout(() => socket.terminate(), pongWithin);
      },
      pong(received) {
        if (received) clearTimeout(pongTimer);
      },
    },
  });

  return { send, refresh, cache, socket, online };
}

export const ConnectionContext = createContext<ReturnType<typeof connect> | null>(null);
