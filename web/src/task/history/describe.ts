import { Cog, Eraser, RotateCw } from "lucide-react";
import type { HistoryEventFragment } from "../../api/generated";
import { capitalize } from "../../ui/words";
import { actionName } from "../actions";
import type { Task, TaskWithHistory } from "../load";
import { verdicts } from "../verdicts";
import type { Context, EventOf, EventRecord, Line } from "./line";
import { describeSeatEvent } from "./seats";
import { describeTaskEvent } from "./task";

function describeDecisionEvent(
  { type, decision, actor, reason }: EventOf<"DecisionEvent">,
  task: Task,
): Line | undefined {
  const { Icon, tone, past } = verdicts[decision.verdict];
  const { decider, role, onBehalfOf } = decision;
  const place = `as ${role}${onBehalfOf ? `, for ${onBehalfOf.name}` : ""}`;
  const whose = `${decider.name}'s decision ${place}`;
  if (type === "DECISION_RECORDED") {
    // The event cannot know whether the decision stopped counting later, so look at the task.
    const notCounted = task.decisions.nodes.some(({ id, counted }) => id === decision.decisionId && !counted);
    const line = { Icon, by: decider, text: `${past} ${place}`, reason: decision.note, comment: decision.comment };
    return notCounted ? { ...line, notCounted } : { ...line, tone };
  }
  if (type === "DECISION_CLEARED") {
    // A manager always gives a reason, and an entry action never does.
    if (reason) return { Icon: Eraser, tone: "warn", by: actor, text: `cleared ${whose}`, reason };
    return { Icon: Eraser, text: `The workflow cleared ${whose}` };
  }
  switch (decision.supersededBy) {
    case "WITHDRAWN":
      return { Icon: Eraser, by: decider, text: `withdrew their decision ${place}` };
    case "MANAGER":
      return { Icon: Eraser, tone: "warn", by: actor, text: `superseded ${whose}`, reason };
    case "REWORK":
      return { Icon: Eraser, text: `${whose} no longer counts` };
    case "REPLACED":
    case null:
      // The next event shows the decision that replaced this one.
      return undefined;
  }
}

function describeMarkerEvent({ marker, actor }: EventOf<"MarkerEvent">, { record }: Context): Line | undefined {
  const action = actionName(marker);
  const isJob = marker.kind === "JOB";
  if (marker.state === "FAILED" || (marker.state === "READY" && marker.error)) {
    const failed = `${action} failed${marker.state === "READY" ? ", and it will be tried again" : ""}`;
    // A job that ran out of time has no actor, and whoever set off a built-in action did not report on it.
    const words = isJob && actor ? { by: actor, text: `reported that ${failed}` } : { text: capitalize(failed) };
    return { Icon: Cog, tone: "bad", reason: marker.error, ...words };
  }
  if (!isJob || record.intervention === "retryMarker") return undefined;
  const by = marker.claimedBy;
  if (marker.state === "IN_PROGRESS") return { Icon: Cog, by, text: `started ${action}` };
  if (marker.state === "DONE" && by) return { Icon: Cog, tone: "good", by, text: `finished ${action}` };
  if (marker.state === "DONE") return { Icon: Cog, tone: "good", text: `${capitalize(action)} was done already` };
  return { Icon: Cog, text: `${capitalize(action)} ${marker.state === "SKIPPED" ? "was skipped" : "became ready"}` };
}

function describeEvent(event: HistoryEventFragment, context: Context): Line | undefined {
  switch (event.__typename) {
    case "TaskEvent":
      return describeTaskEvent(event, context);
    case "DecisionEvent":
      return describeDecisionEvent(event, context.task);
    case "SeatEvent":
      return describeSeatEvent(event, context);
    case "MarkerEvent":
      return describeMarkerEvent(event, context);
    case "QuorumEvent":
    case "AdminEvent":
      return undefined;
  }
}

/** A retry has no event of its own. It is noted on the first event that follows from it. */
function describeRetry({ actor }: HistoryEventFragment, { record, before }: Context): Line | undefined {
  if (record.intervention !== "retryMarker" || !before.lastFailure) return undefined;
  return { Icon: RotateCw, tone: "warn", by: actor, text: `retried ${actionName(before.lastFailure)}` };
}

function remember(event: HistoryEventFragment, { record, before }: Context) {
  if (event.__typename === "SeatEvent") before.seats.set(event.seat.seatId, event.seat);
  if (event.__typename === "MarkerEvent" && event.marker.state === "FAILED") before.lastFailure = event.marker;
  if (event.type === "TASK_CLOSED") before.closed = true;
  if (event.type === "TASK_CREATED" || event.type === "TASK_MOVED") {
    Object.assign(before, { closed: false, workflow: record.workflow, version: record.version });
  }
}

/** A task's history as lines that say who did what, oldest first. */
export function describeHistory({ task, history }: TaskWithHistory) {
  const before: Context["before"] = { closed: false, seats: new Map() };
  return history.flatMap((event) => {
    const record = "record" in event ? (JSON.parse(event.record) as EventRecord) : {};
    const context = { task, history, record, before };
    const lines = [describeRetry(event, context), describeEvent(event, context)];
    remember(event, context);
    return lines.flatMap((line, index) => (line ? [{ ...line, event, key: `${event.cursor} ${index}` }] : []));
  });
}
