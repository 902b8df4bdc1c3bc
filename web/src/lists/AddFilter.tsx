import { useState } from "react";
import { FieldsError } from "../api/client";
import type { ListWorkflowFragment } from "../api/generated";
import { members, plainText } from "../api/json";
import { applyEdits, type FieldEdit } from "../fields/edits";
import { FieldInput } from "../fields/FieldInput";
import { asId } from "../people/candidates";
import { PersonPicker } from "../people/PersonPicker";
import { Field } from "../ui/forms";
import { capitalize } from "../ui/words";
import { days, fieldSubjects, people, step, type Subject } from "./address";

interface Props {
  workflow?: ListWorkflowFragment;
  /** Gets the new value for the URL, or nothing if the form was closed. */
  onDone: (changes?: Record<string, string>) => void;
}

interface Form {
  subject?: string;
  param?: string;
  edit?: FieldEdit;
  failure?: string;
}

/** A form for one more filter. It reads numbers and times as a task's form does, so it never guesses either. */
export function AddFilter({ workflow, onDone }: Props) {
  const steps = workflow && { ...step, field: { ...step.field, oneOf: workflow.steps.map(({ name }) => name) } };
  const groups: [string, Subject[]][] = [
    ["This workflow", steps ? [...fieldSubjects(workflow.fields), steps] : []],
    ["People", people],
    ["Dates", days],
  ];
  const subjects = groups.flatMap(([, group]) => group);
  const [form, setForm] = useState<Form>({});
  const subject = subjects.find(({ key }) => key === form.subject) ?? subjects[0];
  const comparison = subject?.comparisons.find(({ param }) => param === form.param) ?? subject?.comparisons[0];
  if (!subject || !comparison) return null;
  const field = { ...subject.field, name: "value", label: days.includes(subject) ? "Day (UTC)" : "Value" };
  const edit = (typed: FieldEdit) => setForm({ ...form, edit: typed, failure: undefined });

  function apply(param: string) {
    try {
      const value = members(applyEdits([field], {}, { fields: form.edit && [form.edit] })).get(field.name);
      if (value === undefined) setForm({ ...form, failure: "is required" });
      else onDone({ [param]: plainText(value) });
    } catch (error) {
      if (!(error instanceof FieldsError)) throw error;
      setForm({ ...form, failure: error.failures[0]?.message });
    }
  }

  return (
    <form
      className="add-filter"
      aria-label="New filter"
      onSubmit={(event) => {
        event.preventDefault();
        apply(comparison.param);
      }}
    >
      <Field label="Filter on" hint={!workflow && "Choose a workflow to filter on its fields."}>
        <select autoFocus value={subject.key} onChange={(event) => setForm({ subject: event.target.value })}>
          {groups
            .filter(([, group]) => group.length > 0)
            .map(([label, group]) => (
              <optgroup key={label} label={label}>
                {group.map((option) => (
                  <option key={option.key} value={option.key}>
                    {capitalize(option.field.label)}
                  </option>
                ))}
              </optgroup>
            ))}
        </select>
      </Field>
      {comparison.words && (
        <Field label="Comparison">
          <select value={comparison.param} onChange={(event) => setForm({ ...form, param: event.target.value })}>
            {subject.comparisons.map(({ param, words }) => (
              <option key={param} value={param}>
                {words}
              </option>
            ))}
          </select>
        </Field>
      )}
      {field.type === "ACTOR" ? (
        <Field key={subject.key} label="Person" error={form.failure && `A person ${form.failure}.`}>
          <PersonPicker inactive onChange={(id) => edit([field.name, asId(id)])} />
        </Field>
      ) : (
        <FieldInput
          key={subject.key}
          field={field}
          value={undefined}
          edit={form.edit}
          failure={form.failure}
          onChange={edit}
        />
      )}
      <div className="row">
        <button className="primary">Apply</button>
        <button type="button" onClick={() => onDone()}>
          Close
        </button>
      </div>
    </form>
  );
}
