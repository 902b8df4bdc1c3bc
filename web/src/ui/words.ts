import type { TaskRowFragment } from "../api/generated";

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** REQUEST_CHANGES as "Request changes". */
export function enumLabel(value: string): string {
  return capitalize(value.toLowerCase().replaceAll("_", " "));
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** "Ana, Bob or Cy", cut short after four. */
export function listOf(names: string[], joiner: "and" | "or"): string {
  const shown = names.length > 5 ? [...names.slice(0, 4), `${names.length - 4} others`] : names;
  return new Intl.ListFormat("en-GB", { type: joiner === "and" ? "conjunction" : "disjunction" }).format(shown);
}

export function stepTitle(workflow: { steps: { name: string; title: string }[] }, name: string): string {
  return capitalize(workflow.steps.find((step) => step.name === name)?.title ?? name);
}

export function requester(task: Pick<TaskRowFragment, "author" | "requestedFor">) {
  return task.requestedFor ?? task.author;
}

export function taskPath(id: string): string {
  return `/tasks/${encodeURIComponent(id)}`;
}
