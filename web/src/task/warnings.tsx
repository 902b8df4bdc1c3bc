import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { HistoryEventFragment, MarkerDetailFragment } from "../api/generated";
import { Checkbox } from "../ui/forms";
import { capitalize, listOf } from "../ui/words";
import { actionName } from "./actions";
import { useTask, type Task } from "./load";
import { verdicts } from "./verdicts";

/** A job goes on after its task has left the step, so only the history knows all that are running. */
function runningJobs(history: HistoryEventFragment[]): MarkerDetailFragment[] {
  const markers = history.flatMap((event) => (event.__typename === "MarkerEvent" ? [event.marker] : []));
  const latest = new Map(markers.map((marker) => [`${marker.entryId} ${marker.position}`, marker]));
  return [...latest.values()].filter(({ state }) => state === "IN_PROGRESS");
}

/** Warns that an action on the task does not stop its running jobs. `doing` is such as "Cancelling". */
export function RunningJobWarning({ task, doing }: { task: Task; doing: string }) {
  return runningJobs(useTask(task.id).data?.history ?? []).map((job) => (
    <p key={job.entryId} className="note warn" role="alert">
      <TriangleAlert />
      {capitalize(actionName(job))} is running{job.claimedBy && `, by ${job.claimedBy.name}`}. {doing} the task does not
      stop it or undo its work.
    </p>
  ));
}

/** Warns that an action on a closed task does not take back its receipt. `doing` is such as "Reopening". */
export function ReceiptWarning({ task, doing }: { task: Task; doing: string }) {
  if (!task.receipt) return null;
  return (
    <p className="note warn">
      <TriangleAlert />
      {doing} the task does not take back its receipt. Any copy stays valid, and still says that the task was{" "}
      {task.outcome?.toLowerCase()}.
    </p>
  );
}

/**
 * Holds a form back until the decisions that arrived after it opened have been noticed. Otherwise sending it, or
 * sending it again after a lost reply, could remove an objection that nobody has read.
 */
export function LaterDecisions({ task }: { task: Task }) {
  const [known] = useState(() => new Set(task.decisions.nodes.map(({ id }) => id)));
  const later = task.decisions.nodes.filter(({ id }) => !known.has(id));
  if (later.length === 0) return null;
  const told = later.map(({ decider, verdict }) => `${decider.name} ${verdicts[verdict].past}`);
  return (
    <>
      <p className="note warn" role="alert">
        <TriangleAlert />
        Since you opened this, {listOf(told, "and")}.
      </p>
      <Checkbox key={later.at(-1)?.id} label="Go on anyway" required />
    </>
  );
}
