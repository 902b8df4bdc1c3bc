import { isGroup, usePerson } from "../people/candidates";

/** The name of a seat's holder. Until it is known, or if there is no such actor, it is the id. */
export function useHolderName(holder: string): string {
  const person = usePerson(holder);
  return isGroup(holder) ? `the group ${holder.slice("group:".length)}` : (person?.name ?? holder);
}

export function Holder({ id }: { id: string }) {
  return <bdi title={id}>{useHolderName(id)}</bdi>;
}
