import type { ReactElement } from "react";
import { formatJson, plainText } from "../api/json";
import { Field, type ControlProps } from "../ui/forms";
import { capitalize } from "../ui/words";
import { DateBox } from "./DateBox";
import { numberTypes, type FieldEdit } from "./edits";
import type { DataField } from "./field";
import { FileInput } from "./FileInput";
import { NumberInput } from "./NumberInput";
import { PersonInput } from "./PersonInput";
import { TimeInput } from "./TimeInput";
import { toClockTime } from "./times";

interface Props {
  field: DataField;
  /** The stored value, or undefined. */
  value: unknown;
  edit?: FieldEdit;
  failure?: string;
  /** The number of the row, from 1, if the field is in a list. */
  row?: number;
  onChange: (edit: FieldEdit) => void;
}

/** The label, control and error of one value that is not a list. */
export function FieldInput(props: Props) {
  const { field, failure, row } = props;
  const hint = [field.description, field.type === "JSON" && "JSON"].filter(Boolean).join(" · ");
  return (
    <Field
      label={field.label}
      hint={row ? undefined : hint}
      optional={!field.required && field.default === null}
      error={failure && `${capitalize(field.label)} ${failure}.`}
    >
      {controlFor(props)}
    </Field>
  );
}

function storedText({ type }: DataField, value: unknown): string {
  if (value === undefined) return "";
  if (type === "TIME") return toClockTime(plainText(value));
  return type === "JSON" ? formatJson(value) : plainText(value);
}

function controlFor({ field, value, edit, row, onChange }: Props): ReactElement<ControlProps> {
  const stored = storedText(field, value);
  const typed = typeof edit?.[1] === "string" ? edit[1] : undefined;
  const text = typed ?? stored;
  const onType = (next: string, chosen?: string) => onChange([field.name, next, chosen]);
  // Not `required`, with which the browser would stop at the first empty field. The server lists all failures at once.
  const aria = { "aria-required": field.required, "aria-label": row ? `${field.label}, row ${row}` : undefined };
  const native = {
    ...aria,
    value: text,
    onChange: (event: { target: { value: string } }) => onType(event.target.value),
  };

  const choices = field.type === "BOOLEAN" ? ["true", "false"] : field.oneOf;
  if (choices) {
    return (
      <select {...native}>
        {[...new Set([...(field.default === null ? [""] : []), ...choices, text])].map((choice) => (
          <option key={choice} value={choice}>
            {choice || "Choose…"}
          </option>
        ))}
      </select>
    );
  }
  const number = numberTypes[field.type];
  if (number) {
    return (
      <NumberInput
        {...aria}
        text={text}
        // A stored number is exact already, so it is never asked about.
        readings={typed === undefined ? [stored].filter(Boolean) : number.read(typed)}
        chosen={edit?.[2]}
        expected={number.expected}
        signed={field.min === null || plainText(field.min).startsWith("-")}
        onType={onType}
      />
    );
  }
  if (field.type === "DATE") {
    const limit = (date: unknown) => (typeof date === "string" ? date : undefined);
    return <DateBox type="date" min={limit(field.min)} max={limit(field.max) ?? "9999-12-31"} {...native} />;
  }
  if (field.type === "TIME") {
    return <TimeInput {...aria} text={text} edited={typed !== undefined} chosen={edit?.[2]} onType={onType} />;
  }
  if (field.type === "URL") {
    return <input inputMode="url" autoCapitalize="none" spellCheck={false} placeholder="https://" {...native} />;
  }
  if (field.type === "ACTOR") return <PersonInput {...aria} text={text} onType={onType} />;
  if (field.type === "FILE") return <FileInput aria-label={aria["aria-label"]} text={text} onType={onType} />;
  if (field.type === "JSON" || stored.includes("\n")) {
    return <textarea className="mono" rows={3} spellCheck={false} {...native} />;
  }
  return <input autoComplete="off" {...native} />;
}
