import { keepPreviousData, skipToken, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { use, useEffect, useEffectEvent, useRef, useState } from "react";
import { pause } from "../ui/store";
import type { Operation } from "./client";
import { ConnectionContext } from "./connection";
import { parseJson } from "./json";

export function useConnection() {
  const connection = use(ConnectionContext);
  if (!connection) throw new Error("Nobody is signed in.");
  return connection;
}

/** Reads a query. With null for the variables it reads nothing. */
export function useGraph<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables> | null,
) {
  const { send } = useConnection();
  return useQuery({
    queryKey: [operation.toString(), variables],
    queryFn: variables === null ? skipToken : () => send(operation, variables),
  });
}

interface Page {
  nodes: unknown[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

const nextCursor = (page?: Page) => (page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : null);

/** Reads a connection a page at a time. `data` is the first page with the nodes of all that were read. */
export function usePages<Result, Variables, P extends Page>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  pick: (result: Result) => P,
) {
  const { send } = useConnection();
  return useInfiniteQuery({
    queryKey: [operation.toString(), variables, "pages"],
    queryFn: async ({ pageParam }) => send(operation, { ...variables, after: pageParam }),
    initialPageParam: null as string | null,
    getNextPageParam: (result) => nextCursor(pick(result)),
    placeholderData: keepPreviousData,
    select({ pages }) {
      const picked = pages.map(pick);
      return { ...picked[0], nodes: picked.flatMap((page) => page.nodes) } as P;
    },
  });
}

/** Reads every page of a connection before it answers. With null for the variables it reads nothing. */
export function useAll<Result, Variables, P extends Page>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables> | null,
  pick: (result: Result) => P | undefined,
) {
  const { send } = useConnection();
  return useQuery({
    queryKey: [operation.toString(), variables, "all"],
    gcTime: 0,
    enabled: variables !== null,
    async queryFn() {
      const nodes: P["nodes"][number][] = [];
      let after: string | null = null;
      do {
        const page: P | undefined = pick(await send(operation, { ...variables, after } as Variables));
        nodes.push(...(page?.nodes ?? []));
        after = nextCursor(page);
      } while (after);
      return nodes;
    },
  });
}

/**
 * Calls `onChange` with a subscription's latest message, one call at a time, so
 * that a burst costs one more read and not one each. When the stream ends it
 * calls `onChange` without a message and subscribes again. While polling stands in
 * for the socket, it calls `onChange` without a message after any change on the
 * server. With null for the variables it does not subscribe.
 */
export function useChanges<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables> | null,
  onChange: (message?: Result) => Promise<unknown>,
) {
  const { socket, polled } = useConnection();
  const notify = useEffectEvent(onChange);
  const encoded = JSON.stringify(variables);

  useEffect(() => {
    if (encoded === "null") return;
    const payload = { query: operation.toString(), variables: parseJson(encoded) as Record<string, unknown> };
    let waiting: { message?: Result } | undefined;
    let busy = false;
    let stopped = false;
    let retry: number | undefined;

    async function deliver(message?: Result) {
      waiting = { message };
      if (busy) return;
      busy = true;
      while (waiting && !stopped) {
        const next = waiting;
        waiting = undefined;
        // A read that fails here is made again after the next change, or when the connection is back.
        await notify(next.message).catch(() => undefined);
        await pause(300);
      }
      busy = false;
    }
    function ended() {
      if (stopped) return;
      void deliver();
      retry = window.setTimeout(() => (unsubscribe = subscribe()), 3000);
    }
    const subscribe = () =>
      socket.subscribe<Result>(payload, {
        next: ({ data }) => void deliver(data ?? undefined),
        error: ended,
        complete: ended,
      });

    let unsubscribe = subscribe();
    const stopListening = polled.subscribe(() => void deliver());
    return () => {
      stopListening();
      stopped = true;
      clearTimeout(retry);
      unsubscribe();
    };
  }, [socket, polled, operation, encoded]);
}

export type Send = ReturnType<typeof useConnection>["send"];

/** How long after an error's refresh its form may vanish before anyone could have read the error. */
const timeToRead = 1000;
let lostErrorCount = 0;

/**
 * Runs a mutation and keeps its error. Afterwards everything on the screen is fetched again, because an error often
 * means that the page was out of date. `run` resolves to whether the work succeeded.
 *
 * Show `error` with `ErrorNote`. If the component is gone when the error arrives, or goes with that refresh, the
 * error is shown over the page instead, under the name `action`.
 */
export function useCommand(action?: string) {
  const { send, refresh, lostErrors } = useConnection();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error | null>(null);
  const mounted = useRef(false);
  const unread = useRef<Error>(null);

  function showOverPage(lost: Error) {
    lostErrors.set([...lostErrors.get(), { id: ++lostErrorCount, action, error: lost }]);
  }
  const onUnmount = useEffectEvent(() => unread.current && showOverPage(unread.current));
  useEffect(() => {
    mounted.current = true;
    return () => {
      mounted.current = false;
      onUnmount();
    };
  }, []);

  function clearError() {
    unread.current = null;
    setError(null);
  }
  async function fail(cause: Error) {
    if (!mounted.current) showOverPage(cause);
    unread.current = cause;
    setError(cause);
    await refresh();
    await pause(timeToRead);
    if (unread.current === cause) unread.current = null;
  }
  async function run(work: (send: Send) => Promise<unknown>): Promise<boolean> {
    setBusy(true);
    clearError();
    try {
      await work(send);
      await refresh();
      return true;
    } catch (cause) {
      void fail(cause as Error);
      return false;
    } finally {
      setBusy(false);
    }
  }
  return { run, busy, error, clearError };
}
