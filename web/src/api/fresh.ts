import { useEffect, useEffectEvent, useState } from "react";
import { useViewer } from "../auth/viewer";
import { EventsAfterDocument, LogHeadDocument, type EventType } from "./generated";
import { useChanges, useConnection } from "./hooks";

/**
 * Keeps every read of a query fresh while the component is on the screen, whichever hook made the read.
 *
 *     const groups = usePages(GroupsDocument, {}, (result) => result.groups);
 *     useFresh(GroupsDocument, ["GROUP_CHANGED", "ACTOR_CHANGED"]);
 *
 * `types` are the events that change the answer; a delegation's is ACTOR_CHANGED. Only admins and auditors may follow
 * those, so for others the query is read again every `every` milliseconds while the tab is visible. Leave `types` out
 * for what changes without an event, such as deliveries: then it is read that often for everyone.
 */
export function useFresh(query: { toString(): string }, types?: EventType[], every = 5000) {
  const { send, readAgain } = useConnection();
  const { admin, auditor } = useViewer();
  const mayFollow = types !== undefined && (admin || auditor);
  const [after, setAfter] = useState<string>();
  const follows = mayFollow && after !== undefined;
  const key = query.toString();

  // The subscription starts at a cursor and the query is read after that cursor, so no change falls between them.
  const catchUp = useEffectEvent(async () => {
    // Without a cursor, polling goes on, and the next round asks again.
    if (mayFollow) setAfter((await send(LogHeadDocument, {}).catch(() => undefined))?.cursor);
    await readAgain(key);
  });
  useChanges(EventsAfterDocument, follows ? { types, after } : null, () => readAgain(key));

  useEffect(() => {
    if (follows) return;
    let stopped = false;
    let timer = window.setTimeout(() => void poll(), mayFollow ? 0 : every);
    async function poll() {
      // A tab that becomes visible reads its queries by itself.
      if (!document.hidden) await catchUp();
      if (!stopped) timer = window.setTimeout(() => void poll(), every);
    }
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [follows, mayFollow, every]);
}
