import { Users } from "lucide-react";
import type { PersonFragment } from "../api/generated";

/** Initials on a colour that the id decides. It is decoration: put the name beside it. */
export function Avatar({ person }: { person: PersonFragment }) {
  if (person.id.startsWith("group:")) {
    return (
      <span className="avatar group" aria-hidden>
        <Users />
      </span>
    );
  }
  const hue = Array.from(person.id).reduce((sum, letter) => ((sum + letter.charCodeAt(0)) * 137) % 359, 0);
  const initials = person.name
    .split(/[\s-]+/, 2)
    .map((word) => Array.from(word)[0])
    .join("");
  return <span className="avatar" aria-hidden data-initials={initials} style={{ "--hue": hue } as object} />;
}

export function Person({ person }: { person: PersonFragment }) {
  return (
    <span className="person" title={person.id}>
      <Avatar person={person} />
      <bdi>{person.name}</bdi>
    </span>
  );
}
