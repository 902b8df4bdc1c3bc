import { ArrowRight, Bell, CornerUpLeft, Flag, MessageSquare, Pencil, Plus } from "lucide-react";
import type { EntryCause } from "../../api/generated";
import { outcomeTone } from "../../ui/Status";
import { Holder } from "../Holder";
import { titleOf, type Context, type EventOf, type Line } from "./line";

const moveCauses: Partial<Record<EntryCause, string>> = {
  REVISED: " after the revision",
  TIMER: " when time ran out",
  JOB_FAILED: " because a job failed",
};

function describeRevision({ revision, amendment, actor }: EventOf<"TaskEvent">, { history, record }: Context) {
  const made = `made revision ${revision ?? ""}`;
  if (record.intervention === "migrateTask") return { text: `filled in a newer version's defaults, which ${made}` };
  if (!amendment) return { text: made };
  const { role, onBehalfOf, note, comment } = amendment;
  const text = `amended the task as ${role}${onBehalfOf ? `, for ${onBehalfOf.name}` : ""}, which ${made}`;
  // An approval that was recorded with the amendment has the same note and comment.
  const repeated = history.some(
    (other) =>
      other.__typename === "DecisionEvent" &&
      other.decision.revision === revision &&
      other.decision.decider.id === actor?.id &&
      other.decision.note === note &&
      other.decision.comment === comment,
  );
  return repeated ? { text } : { text, reason: note, comment };
}

function describeManualMove(step: string, { record, before }: Context): string {
  const moved = before.closed ? `reopened the task at ${step}` : `moved the task by hand to ${step}`;
  if (record.workflow !== before.workflow) {
    return `changed the workflow from ${before.workflow ?? ""} to ${record.workflow ?? ""}, and ${moved}`;
  }
  if (record.version !== before.version) {
    return `changed the workflow from version ${before.version ?? ""} to version ${record.version ?? ""}, and ${moved}`;
  }
  return moved;
}

function describeMove({ cause, step, actor: by, reason }: EventOf<"TaskEvent">, context: Context): Line {
  const to = titleOf(step, context);
  if (cause === "SUBMITTED") return { Icon: ArrowRight, by, text: `submitted it to ${to}` };
  if (cause === "MANUAL") return { Icon: ArrowRight, tone: "warn", by, text: describeManualMove(to, context), reason };
  const why = moveCauses[cause ?? "GATE"] ?? "";
  if (context.record.rework && cause !== "REVISED") {
    return { Icon: CornerUpLeft, tone: "warn", text: `The task was sent back to ${to}${why}` };
  }
  return { Icon: ArrowRight, text: `The task moved to ${to}${why}` };
}

export function describeTaskEvent(event: EventOf<"TaskEvent">, context: Context): Line | undefined {
  const { actor: by, outcome } = event;
  const { requestedFor } = context.record;
  switch (event.type) {
    case "TASK_CREATED": {
      const whose = requestedFor && [" for ", <Holder key="for" id={requestedFor} />];
      return { Icon: Plus, by, text: <>created the task{whose}</> };
    }
    case "TASK_REVISED":
      return { Icon: Pencil, by, ...describeRevision(event, context) };
    case "TASK_COMMENTED":
      return { Icon: MessageSquare, by, text: "commented", comment: event.comment };
    case "TASK_REMINDED":
      return { Icon: Bell, text: `A reminder was due at ${titleOf(event.step, context)}` };
    case "TASK_CLOSED":
      return outcome === "CANCELLED"
        ? { Icon: Flag, by, text: "cancelled the task", reason: event.reason }
        : { Icon: Flag, tone: outcomeTone(outcome), text: `The task closed as ${outcome?.toLowerCase() ?? ""}` };
    case "TASK_MOVED":
      return describeMove(event, context);
    // A TaskEvent never has one of these types.
    case "TASK_DELETED":
    case "SEAT_ADDED":
    case "SEAT_UPDATED":
    case "SEAT_REMOVED":
    case "DECISION_RECORDED":
    case "DECISION_SUPERSEDED":
    case "DECISION_CLEARED":
    case "QUORUM_CHANGED":
    case "MARKER_CHANGED":
    case "WORKFLOW_APPLIED":
    case "WORKFLOW_ARCHIVED":
    case "STEP_SEAT_CHANGED":
    case "ACTOR_CHANGED":
    case "GROUP_CHANGED":
    case "TOKEN_CHANGED":
    case "WEBHOOK_CHANGED":
    case "CALENDAR_CHANGED":
    case "KEY_CHANGED":
    case "SPACE_CHANGED":
      return undefined;
  }
}
