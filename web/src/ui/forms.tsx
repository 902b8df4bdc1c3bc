import { cloneElement, useId, type InputHTMLAttributes, type ReactElement, type ReactNode } from "react";
import { WorkflowsDocument } from "../api/generated";
import { useAll } from "../api/hooks";

type InputProps = InputHTMLAttributes<HTMLInputElement>;

/** What ties a control to its label, hint and error. A control that is a component passes these on to its input. */
export type ControlProps = Pick<
  InputProps,
  "id" | "aria-label" | "aria-describedby" | "aria-invalid" | "aria-required"
>;

/** The value of `aria-describedby` for those of the ids that are set. */
export function describedBy(...ids: (string | undefined)[]): string | undefined {
  return ids.filter(Boolean).join(" ") || undefined;
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  optional?: boolean;
  error?: string;
  children: ReactElement<ControlProps>;
}

/** A label, a hint and an error, tied to the one control inside. */
export function Field({ label, hint, optional, error, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <div className="field-label">
        <label htmlFor={id}>{label}</label>
        {optional && <span className="muted">optional</span>}
      </div>
      {cloneElement(children, {
        id,
        "aria-describedby": describedBy(error && `${id}-error`, hint ? `${id}-hint` : undefined),
        "aria-invalid": error ? true : undefined,
      })}
      {error && (
        <p id={`${id}-error`} className="field-error">
          {error}
        </p>
      )}
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Checkbox({ label, ...input }: { label: string } & InputProps) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}

/** A form's trimmed text under a name. */
export function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value.trim() : "";
}

/** All of a form's texts under a name. */
export function textsOf(form: FormData, name: string): string[] {
  return form.getAll(name).filter((value) => typeof value === "string");
}

/** The value if the person changed it. Otherwise undefined, which leaves what is stored alone. */
export function ifChanged<T>(value: T, shown: T): T | undefined {
  return JSON.stringify(value) === JSON.stringify(shown) ? undefined : value;
}

export function useWorkflows() {
  return useAll(WorkflowsDocument, {}, (result) => result.workflows);
}

/** The options of a `select` of workflows. `chosen` is among them even before they load. */
export function WorkflowOptions({ chosen }: { chosen?: string | null }) {
  const titles = new Map(useWorkflows().data?.map(({ name, title }) => [name, title]));
  if (chosen && !titles.has(chosen)) titles.set(chosen, chosen);
  return [...titles].map(([name, title]) => (
    <option key={name} value={name}>
      {title}
    </option>
  ));
}
