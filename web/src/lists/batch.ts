// What deciding several tasks together would do to each of them, and what it did.

import { hasCode } from "../api/client";
import {
  BallotsInEntryDocument,
  DecideSelectedDocument,
  type BallotsInEntryQuery,
  type RecordDecisionInput,
  type TaskRowFragment,
  type TaskStatusFragment,
  type Verdict,
} from "../api/generated";
import type { Send } from "../api/hooks";
import { capitalize, enumLabel } from "../ui/words";

type Asked = NonNullable<BallotsInEntryQuery["entry"]>["task"];
export type Ballot = Asked["viewerCan"]["ballots"][number];
type Effect = Ballot["effects"][number];

/** Reads what each task asks of the viewer, by the id of its selected entry. A task that is out of sight is left out. */
export async function readBallots(send: Send, tasks: TaskRowFragment[]) {
  const found = new Map<string, Asked>();
  const waiting = tasks.map(({ entry }) => entry.id);
  async function readRest() {
    for (let entryId = waiting.pop(); entryId; entryId = waiting.pop()) {
      const { entry } = await send(BallotsInEntryDocument, { entryId });
      if (entry) found.set(entryId, entry.task);
    }
  }
  // A few at a time leave the browser connections for the rest of the page.
  await Promise.all([readRest(), readRest(), readRest()]);
  return found;
}

export const ballotName = ({ role, onBehalfOf }: Ballot) => (onBehalfOf ? `${role}, for ${onBehalfOf.name}` : role);
export const ballotKey = ({ role, onBehalfOf }: Ballot) => `${role} ${onBehalfOf?.id ?? ""}`;

export interface Plan {
  /** The task as it was selected. */
  task: TaskRowFragment;
  /** The places among which the viewer has to choose. It is empty if there is no choice to make. */
  choices: Ballot[];
  /** Set if the task will be decided. */
  ready?: { ballot: Ballot; effect: Effect; needsNote: boolean };
  /** Otherwise, why not. */
  leftOut?: string;
}

const changed = "It has changed since you selected it. Open it to see how.";

/** Works out what a verdict would do to one selected task. `chosen` is the key of the ballot that the viewer chose. */
export function planFor(task: TaskRowFragment, now: Asked | undefined, verdict: Verdict, chosen?: string): Plan {
  const leaveOut = (leftOut: string, choices: Ballot[] = []) => ({ task, choices, leftOut });
  if (now?.entry.id !== task.entry.id) return leaveOut(changed);
  const { ballots } = now.viewerCan;
  if (ballots.length === 0) return leaveOut("It does not need your decision any more.");
  // A default would be recorded as the viewer's answer, although they have not seen it.
  if (verdict === "APPROVE" && now.step.answers.some((field) => field.required || field.default !== null)) {
    return leaveOut("An approval needs your answers. Open it to give them.");
  }
  const choices = ballots.length > 1 ? ballots : [];
  const ballot = choices.length > 0 ? choices.find((choice) => ballotKey(choice) === chosen) : ballots[0];
  if (!ballot) return leaveOut("Choose in which role you decide.", choices);
  const effect = ballot.effects.find((candidate) => candidate.verdict === verdict);
  if (!effect) return leaveOut("It is about to leave this step.");
  return { task, choices, ready: { ballot, effect, needsNote: now.step.requireNote.includes(verdict) } };
}

export const isFinal = ({ kind }: Effect) => kind === "CLOSES" || kind === "MAY_CLOSE";

export function describeEffect({ kind, step, outcome }: Effect): string {
  const title = capitalize(step?.title ?? "");
  switch (kind) {
    case "RECORDED":
      return "Stays at this step";
    case "HELD":
      return "Waits for its calendar to open";
    case "MOVES":
      return `Moves on to ${title}`;
    case "MAY_CLOSE":
      return `Moves on to ${title}, and may close at once`;
    case "SENDS_BACK":
      return `Goes back to ${title}`;
    case "CLOSES":
      return `Closes as ${enumLabel(outcome ?? "").toLowerCase()}`;
  }
}

export type Result =
  | { state: "recorded"; task: TaskStatusFragment | undefined }
  | { state: "refused"; why: string }
  /** There was no clear reply, so the decision may or may not have been recorded. */
  | { state: "unknown" };

/** Sends one decision. The server records it only in the entry that it names, and only once however often it is sent. */
export async function decide(send: Send, input: RecordDecisionInput): Promise<Result> {
  try {
    const { recordDecision } = await send(DecideSelectedDocument, { input });
    return { state: "recorded", task: recordDecision?.task };
  } catch (error) {
    if (hasCode(error, "NETWORK", "UNAVAILABLE", "INTERNAL")) return { state: "unknown" };
    return { state: "refused", why: hasCode(error, "STALE_ENTRY") ? changed : capitalize((error as Error).message) };
  }
}
