import type { WorkflowDetailFragment } from "../api/generated";
import { formatJson, members, parseJson, parseTyped, plainText } from "../api/json";
import { Field } from "../ui/forms";

type DataField = WorkflowDetailFragment["fields"][number];

/** What was typed over a task's data. What was not touched is sent back exactly as it came. */
export interface DataEdits {
  /** Pairs, not an object, since a field may be called `constructor`. */
  fields?: [name: string, text: string][];
  /** The whole object, where the workflow declares no fields. */
  json?: string;
}

const patterns: Partial<Record<DataField["type"], RegExp>> = {
  NUMBER: /^-?\d+(\.\d+)?([eE][+-]?\d+)?$/,
  INTEGER: /^-?\d+$/,
};

function readField({ name, type }: DataField, text: string): unknown {
  if (type === "STRING") return text;
  const pattern = patterns[type];
  if (!pattern) return parseTyped(name, text);
  if (!pattern.test(text.trim())) {
    throw new Error(
      `${name} must be ${type === "INTEGER" ? "a whole number, such as 1200" : "a number, such as 1200.50"}.`,
    );
  }
  return parseJson(text.trim().replace(/^(-?)0+(?=\d)/, "$1"));
}

/** The data with the edits applied; an emptied field is left out. Throws an error that names what cannot be read. */
export function applyEdits(fields: DataField[], data: unknown, edits: DataEdits): unknown {
  if (edits.json !== undefined) return parseTyped("Data", edits.json.trim() || "{}");
  const values = members(data);
  const typed = new Map(edits.fields);
  for (const field of fields) {
    const text = typed.get(field.name);
    if (text?.trim()) values.set(field.name, readField(field, text));
    else if (text !== undefined) values.delete(field.name);
  }
  return Object.fromEntries(values);
}

interface Props {
  fields: DataField[];
  data: unknown;
  edits: DataEdits;
  onChange: (edits: DataEdits) => void;
}

export function DataFields({ fields, data, edits, onChange }: Props) {
  const values = members(data);
  if (fields.length === 0) {
    return (
      <Field label="Data" optional hint="A JSON object.">
        <textarea
          className="mono"
          rows={2}
          spellCheck={false}
          placeholder="{}"
          value={edits.json ?? (values.size > 0 ? formatJson(data) : "")}
          onChange={(event) => onChange({ json: event.target.value })}
        />
      </Field>
    );
  }
  const typed = new Map(edits.fields);
  return (
    <div className="field-grid">
      {fields.map((field) => {
        const value = values.has(field.name) ? values.get(field.name) : (field.default ?? undefined);
        const stored = value === undefined ? "" : (field.type === "JSON" ? formatJson : plainText)(value);
        return (
          <DataInput
            key={field.name}
            field={field}
            value={typed.get(field.name) ?? stored}
            multiline={field.type === "JSON" || stored.includes("\n")}
            onChange={(text) => onChange({ fields: [...new Map(typed).set(field.name, text)] })}
          />
        );
      })}
    </div>
  );
}

interface InputProps {
  field: DataField;
  value: string;
  multiline: boolean;
  onChange: (text: string) => void;
}

function DataInput({ field, value, multiline, onChange }: InputProps) {
  const choices = field.type === "BOOLEAN" ? ["true", "false"] : field.oneOf;
  const control = {
    value,
    required: field.required,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const hint = [field.description, field.type === "JSON" && "JSON"].filter(Boolean).join(" · ");
  return (
    <Field label={field.name} hint={hint} optional={!field.required && field.default === null}>
      {choices ? (
        <select {...control}>
          {[...new Set([...(field.default === null ? [""] : []), ...choices, value])].map((choice) => (
            <option key={choice} value={choice}>
              {choice || "Choose…"}
            </option>
          ))}
        </select>
      ) : multiline ? (
        <textarea className="mono" rows={3} spellCheck={false} {...control} />
      ) : (
        // Not type="number", which may respell the digits and changes them on a scroll.
        <input inputMode={field.type in patterns ? "decimal" : "text"} autoComplete="off" {...control} />
      )}
    </Field>
  );
}
