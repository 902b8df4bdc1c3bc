import { useId, useState } from "react";
import { describedBy } from "../ui/forms";
import { useDebounced } from "../ui/store";
import { asId, couldBeId, isAllowed, isGroup, usePerson, type Allowed } from "./candidates";
import { detailsOf, SearchBox, type BoxProps } from "./SearchBox";
import "../styles/people.css";

interface Props extends Allowed, BoxProps {
  /** The name under which the form has the id. */
  name?: string;
  value?: string;
  defaultValue?: string;
  /** Gets the id that was chosen, or the text while someone types, since that may be a whole id. */
  onChange?: (id: string) => void;
  /** Gets only ids that were chosen from the list. Use it where each change is costly, as in a filter. */
  onChoose?: (id: string) => void;
}

/**
 * Chooses one person by name, id or (for admins) address. `Allowed` says who is offered. A whole id can always be
 * typed, which is the only way where the directory is private. For several people, use `PeoplePicker`.
 *
 *     <Field label="Delegate">
 *       <PersonPicker name="delegate" except={[viewer.id]} required />
 *     </Field>
 *
 * Read it with `textOf(form, "delegate")`, or control it with `value` and `onChange`.
 */
export function PersonPicker(props: Props) {
  const { name, value, defaultValue, onChange, onChoose, groups, among, except, inactive, ...box } = props;
  const allowed = { groups, among, except, inactive };
  const whoId = useId();
  const [ownValue, setOwnValue] = useState(defaultValue ?? "");
  const [lastTyped, setLastTyped] = useState<string>();
  const id = value ?? ownValue;
  const typed = lastTyped?.trim() === id.trim() ? lastTyped : undefined;
  const settled = useDebounced(id, 150) === id || typed === undefined;
  const person = usePerson(settled ? asId(id) : "");

  function change(next: string, text?: string) {
    setOwnValue(next);
    setLastTyped(text);
    onChange?.(next);
  }

  return (
    <div>
      {name && <input type="hidden" name={name} value={id} />}
      <SearchBox
        {...box}
        aria-describedby={describedBy(whoId, box["aria-describedby"])}
        allowed={allowed}
        text={typed ?? person?.name ?? id}
        search={typed ?? ""}
        problem={couldBeId(id) ? "" : "Choose someone from the list, or type their whole id."}
        onType={(text) => change(text.trim(), text)}
        onChoose={(chosen) => {
          change(chosen);
          onChoose?.(chosen);
        }}
      />
      <p id={whoId} className="picker-who hint" hidden={!id || isGroup(id)}>
        {person === null && "Nobody has this id."}
        {person && <bdi>{typed === undefined ? detailsOf(person) : person.name}</bdi>}
        {person && typed !== undefined && !person.active && " is inactive."}
        {person?.active && typed !== undefined && !isAllowed(person, allowed) && " is not among those offered here."}
      </p>
    </div>
  );
}
