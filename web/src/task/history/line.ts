import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { HistoryEventFragment, MarkerDetailFragment } from "../../api/generated";
import { capitalize, stepTitle } from "../../ui/words";
import type { Task } from "../load";

export type EventOf<Name> = Extract<HistoryEventFragment, { __typename: Name }>;

/** An event in words. With `by`, the text continues a sentence that starts with that person's name. */
export interface Line {
  Icon: LucideIcon;
  tone?: string;
  by?: { id: string; name: string } | null;
  text: ReactNode;
  reason?: string | null;
  comment?: string | null;
  notCounted?: boolean;
}

/** The parts of an event's `record` that have no field of their own in the API. */
export interface EventRecord {
  workflow?: string;
  version?: number;
  /** The mutation, on the first event of each use of a manager's rights. */
  intervention?: string;
  rework?: boolean;
  requestedFor?: string;
}

/** What is known when an event is reached: its own record, and how the events before it left the task. */
export interface Context {
  task: Task;
  history: HistoryEventFragment[];
  record: EventRecord;
  before: {
    workflow?: string;
    version?: number;
    closed: boolean;
    seats: Map<string, EventOf<"SeatEvent">["seat"]>;
    lastFailure?: MarkerDetailFragment;
  };
}

/** A step's title. For a workflow that the task has left, only the step's name is known. */
export function titleOf(step: string | null, { task, record }: Context): string {
  return record.workflow === task.workflow.name ? stepTitle(task.workflow, step ?? "") : capitalize(step ?? "");
}
