import { Ban, CircleAlert, CircleCheck, CircleDashed, CircleDot, CircleX, TimerOff, Undo2 } from "lucide-react";
import type { Outcome, QuorumStatus } from "../api/generated";
import { capitalize, enumLabel } from "./words";

const statusStyles = {
  APPROVED: { Icon: CircleCheck, tone: "good" },
  DONE: { Icon: CircleCheck, tone: "good" },
  REJECTED: { Icon: CircleX, tone: "bad" },
  EXPIRED: { Icon: TimerOff, tone: "quiet" },
  CANCELLED: { Icon: Ban, tone: "quiet" },
  NO_GATES: { Icon: CircleDashed, tone: "quiet" },
  WAITING: { Icon: CircleDot, tone: "accent" },
  MET: { Icon: CircleDot, tone: "accent" },
  STUCK: { Icon: CircleAlert, tone: "warn" },
};

interface TaskState {
  outcome: Outcome | null;
  quorum: { status: QuorumStatus };
  step: { title: string };
  sentBack?: object | null;
}

/** Whether someone has to step in. A closed task needs that if a job of its final step has failed. */
export const isStuck = ({ outcome, quorum }: TaskState) => quorum.status === "STUCK" && outcome !== "CANCELLED";

/** How a task's state is drawn and named, both in lists and on its page. */
export function statusOf(task: TaskState) {
  const { outcome, quorum } = task;
  const step = capitalize(task.step.title);
  if (isStuck(task)) {
    return { ...statusStyles.STUCK, label: outcome ? `${enumLabel(outcome)}, but a job failed` : `Stuck at ${step}` };
  }
  if (outcome) return { ...statusStyles[outcome], label: enumLabel(outcome) };
  if (task.sentBack) return { Icon: Undo2, tone: "warn", label: "Sent back" };
  return { ...statusStyles[quorum.status], label: step };
}

export function outcomeTone(outcome: Outcome | null): string {
  return outcome ? statusStyles[outcome].tone : "";
}

export function StatusBadge({ task }: { task: TaskState }) {
  const { Icon, tone, label } = statusOf(task);
  return (
    <span className={`badge ${tone}`}>
      <Icon />
      {label}
    </span>
  );
}
