import { useId } from "react";
import { describedBy, type ControlProps } from "../ui/forms";
import { DateBox } from "./DateBox";
import { Question } from "./Question";
import { describeTime, localZone, timesOf } from "./times";

interface Props extends ControlProps {
  text: string;
  /** False while the box shows a stored time, which is exact already. */
  edited: boolean;
  chosen?: string;
  onType: (text: string, chosen?: string) => void;
}

/** A picker for a time in the browser's zone. It names the zone, and asks about a time that happens twice. */
export function TimeInput({ text, edited, chosen, onType, ...control }: Props) {
  const zoneId = useId();
  const times = timesOf(text);
  const [only] = times.length === 1 ? times : [];
  return (
    <>
      <DateBox
        {...control}
        type="datetime-local"
        max="9999-12-31T23:59"
        step={text.length > "2027-03-09T14:30".length ? 1 : 60}
        aria-describedby={describedBy(zoneId, control["aria-describedby"])}
        value={text}
        onChange={(event) => onType(event.target.value)}
      />
      <div id={zoneId} className="reading" aria-live="polite">
        <p className="hint">
          Time zone: {localZone()}
          {only && ` (UTC${only.slice(-6)})`}
        </p>
        {edited && times.length > 1 && (
          <Question
            question="The clocks go back, so this time happens twice. Which do you mean?"
            readings={times}
            chosen={chosen}
            describe={describeTime}
            onChoose={(time) => onType(text, time)}
          />
        )}
      </div>
    </>
  );
}
