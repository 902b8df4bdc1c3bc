import { FieldsError, type FieldFailure, type FieldsOf } from "../api/client";
import { ErrorNote } from "../ui/states";
import { capitalize } from "../ui/words";
import type { DataField } from "./field";

/** What an error says about single fields of the data, or of the answers. */
export function failuresOf(error: Error | null, of: FieldsOf): FieldFailure[] {
  return error instanceof FieldsError && error.of === of ? error.failures : [];
}

/** Whether a form with these fields has a control for a path such as lines[2].price. */
function hasControl(fields: DataField[], path: string): boolean {
  const [, name, index, column] = /^([^[]*)(\[\d+\])?(?:\.(.*))?$/.exec(path) ?? [];
  const field = fields.find((candidate) => candidate.name === name);
  if (!field) return false;
  if (!index) return true;
  return column === undefined ? Boolean(field.of) : Boolean(field.fields?.some((other) => other.name === column));
}

/** A form's error. It only counts the failures that are shown at their fields, and spells out the rest. */
export function FormError({ error, shown }: { error: Error | null; shown: Partial<Record<FieldsOf, DataField[]>> }) {
  if (!(error instanceof FieldsError)) return <ErrorNote error={error} />;
  const others = error.failures.filter(({ path }) => !hasControl(shown[error.of] ?? [], path));
  const marked = error.failures.length - others.length;
  const lines = others.map(({ path, message }) => `${capitalize(path)} ${message}.`);
  const toCorrect = marked === 1 ? "the marked field" : `the ${marked} marked fields`;
  if (marked > 0) lines.unshift(`Nothing was saved. Correct ${toCorrect} and try again.`);
  // The first marked field takes the focus, and the page must stay there.
  return <ErrorNote error={new Error(lines.join("\n"))} quiet={marked > 0} />;
}
