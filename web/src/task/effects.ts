import type { EffectFragment } from "../api/generated";
import { capitalize } from "../ui/words";

/** Whether a verdict closes the task, or may. Such a verdict is confirmed before it is sent. */
export const isFinal = (effect?: EffectFragment) => effect?.kind === "CLOSES" || effect?.kind === "MAY_CLOSE";

/** What a verdict would do, in words that can follow "This". */
export function describeEffect({ kind, step, outcome }: EffectFragment): string {
  const to = capitalize(step?.title ?? "");
  switch (kind) {
    case "RECORDED":
      return "is only recorded";
    case "HELD":
      return "is recorded, and the task waits for its window";
    case "MOVES":
      return `moves the task to ${to}`;
    case "MAY_CLOSE":
      return `moves the task to ${to}, where it may close at once`;
    case "SENDS_BACK":
      return `sends the task back to ${to}`;
    case "CLOSES":
      return `closes the task as ${outcome?.toLowerCase() ?? ""}`;
  }
}
