import { useState } from "react";
import { useFresh } from "../api/fresh";
import { MembersDocument, type PersonFragment } from "../api/generated";
import { useAll } from "../api/hooks";
import { PeoplePicker } from "../people/PeoplePicker";
import { Checkbox, Field } from "../ui/forms";
import { Loaded } from "../ui/states";
import { plural } from "../ui/words";

/** A group can have thousands of members, so only this many are listed at once. */
const mostListed = 30;

const fold = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Lets an admin change a group's members. The form gets their ids under `add` and `remove`. */
export function MemberFields({ group }: { group: string }) {
  const members = useAll(MembersDocument, { name: group }, (result) => result.group?.members);
  useFresh(MembersDocument, ["GROUP_CHANGED"]);
  return (
    <>
      <Field label="Add members" optional>
        <PeoplePicker name="add" except={members.data?.map(({ id }) => id)} />
      </Field>
      <Loaded query={members}>{(list) => list.length > 0 && <CurrentMembers members={list} />}</Loaded>
    </>
  );
}

function CurrentMembers({ members }: { members: PersonFragment[] }) {
  const [search, setSearch] = useState("");
  const [removed, setRemoved] = useState<string[]>([]);
  const matching = members.filter(({ id, name }) => fold(`${name} ${id}`).includes(fold(search.trim())));
  return (
    <fieldset className="stack tight">
      <legend>Members (untick to remove)</legend>
      {removed.map((id) => (
        <input key={id} type="hidden" name="remove" value={id} />
      ))}
      {(members.length > mostListed || search) && (
        <input
          type="search"
          aria-label="Search the members"
          placeholder="Search the members"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {matching.slice(0, mostListed).map(({ id, name }) => (
        <Checkbox
          key={id}
          label={name === id ? id : `${name} (${id})`}
          checked={!removed.includes(id)}
          onChange={(event) =>
            setRemoved(event.target.checked ? removed.filter((other) => other !== id) : [...removed, id])
          }
        />
      ))}
      {matching.length > mostListed && <p className="hint">Search to find the other {matching.length - mostListed}.</p>}
      {removed.length > 0 && <p className="hint">{plural(removed.length, "member")} will be removed.</p>}
    </fieldset>
  );
}
