import { PersonPicker } from "../people/PersonPicker";
import type { ControlProps } from "../ui/forms";

interface Props extends ControlProps {
  /** An actor's id, or a search that has not led to one yet. */
  text: string;
  onType: (text: string) => void;
}

/** The control for a field whose value is an actor. */
export function PersonInput({ text, onType, ...control }: Props) {
  return <PersonPicker {...control} value={text} onChange={onType} />;
}
