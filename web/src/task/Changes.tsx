import { FileDiff } from "lucide-react";
import { lazy, Suspense } from "react";
import type { HistoryEventFragment } from "../api/generated";
import { parseJson } from "../api/json";
import { useViewer } from "../auth/viewer";
import { Skeleton } from "../ui/states";
import type { DifferenceProps } from "./Difference";
import type { TaskWithHistory } from "./load";

const Difference = lazy(() => import("./Difference"));

export interface Revision {
  title: string;
  body: string;
  data: unknown;
  revision: number;
}

/** A revision as its event recorded it. */
export function findRevision(history: HistoryEventFragment[], revision: number): Revision | undefined {
  return history
    .flatMap((event) =>
      event.__typename === "TaskEvent" && (event.type === "TASK_CREATED" || event.type === "TASK_REVISED")
        ? [parseJson(event.record) as Revision]
        : [],
    )
    .find((record) => record.revision === revision);
}

/** What changed since the viewer last decided or, if they have not, since the revision they were reading. */
export function Changes({ task, history, readRevision }: TaskWithHistory & { readRevision?: number }) {
  const viewer = useViewer();
  const decided = history
    .filter((event) => event.__typename === "DecisionEvent")
    .findLast((event) => event.type === "DECISION_RECORDED" && event.decision.decider.id === viewer.id)
    ?.decision.revision;
  const since = decided ?? readRevision;
  const before = since !== undefined && since < task.revision && findRevision(history, since);
  if (!before) return null;
  return (
    <section className="card changes" aria-labelledby="changes">
      <h2 id="changes">
        <FileDiff />
        Changed since you {decided ? "decided on" : "read"} revision {since}
      </h2>
      <LazyDifference task={task} before={before} after={task} />
    </section>
  );
}

/** Loads the code that compares revisions only when a page needs it. */
export function LazyDifference(props: DifferenceProps) {
  return (
    <Suspense fallback={<Skeleton />}>
      <Difference {...props} />
    </Suspense>
  );
}
