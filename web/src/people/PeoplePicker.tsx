import { X } from "lucide-react";
import { useState } from "react";
import { Person } from "../ui/Avatar";
import { asId, couldBeId, usePerson, type Allowed } from "./candidates";
import { SearchBox, type BoxProps } from "./SearchBox";
import "../styles/people.css";

interface Props extends Allowed, BoxProps {
  /** The name under which the form has each id. */
  name?: string;
  defaultValue?: string[];
  onChange?: (ids: string[]) => void;
}

/** The ids in a text that has commas between them. There are none if any part can only be a search. */
function idsIn(text: string): string[] {
  const parts = text.split(",").map(asId).filter(Boolean);
  return parts.every(couldBeId) ? parts : [];
}

/**
 * Chooses several people, as `PersonPicker` chooses one. Whole ids that are left in the box count too, so a list with
 * commas can be pasted.
 *
 *     <Field label="Members">
 *       <PeoplePicker name="members" defaultValue={ids} />
 *     </Field>
 *
 * Read it with `textsOf(form, "members")`, or listen with `onChange`.
 */
export function PeoplePicker({ name, defaultValue, onChange, groups, among, except, inactive, ...box }: Props) {
  const [{ chosen, text }, setState] = useState({ chosen: defaultValue ?? [], text: "" });
  const all = (ids: string[], typed: string) => [...new Set([...ids, ...idsIn(typed)])];

  function change(ids: string[], typed: string) {
    setState({ chosen: ids, text: typed });
    onChange?.(all(ids, typed));
  }
  // "Lee, Ana" could be one name, so the people whom it would add are shown.
  const isList = idsIn(text).length > 1;
  const remove = (id: string) => change(chosen.toSpliced(chosen.indexOf(id), 1), text);

  return (
    <div role="group">
      {name && all(chosen, text).map((id) => <input key={id} type="hidden" name={name} value={id} />)}
      <ul className="picked" aria-label="Chosen" aria-live="polite">
        {all(chosen, isList ? text : "").map((id) => (
          <Chosen key={id} id={id} locked={box.readOnly === true || !chosen.includes(id)} onRemove={() => remove(id)} />
        ))}
      </ul>
      <SearchBox
        {...box}
        required={box.required && chosen.length === 0}
        allowed={{ groups, among, inactive, except: [...(except ?? []), ...chosen] }}
        text={text}
        search={text}
        noMatch={isList ? "This is read as a list of ids." : undefined}
        problem={text.trim() && idsIn(text).length === 0 ? "Choose someone from the list, or empty this box." : ""}
        onType={(typed) => change(chosen, typed)}
        onChoose={(id) => change([...chosen, id], "")}
      />
    </div>
  );
}

function Chosen({ id, locked, onRemove }: { id: string; locked: boolean; onRemove: () => void }) {
  const person = usePerson(id) ?? { id, name: id };
  return (
    <li>
      <Person person={person} />
      <button type="button" className="icon" aria-label={`Remove ${person.name}`} disabled={locked} onClick={onRemove}>
        <X />
      </button>
    </li>
  );
}
