import { TriangleAlert } from "lucide-react";
import { CheckSeatDocument, type AddSeatInput, type SeatWarning as Warning } from "../api/generated";
import { useGraph, type Send } from "../api/hooks";
import { asId, couldBeId } from "../people/candidates";
import { Checkbox } from "../ui/forms";
import { useDebounced } from "../ui/store";
import { capitalize } from "../ui/words";
import { useHolderName } from "./Holder";

/** Each continues a sentence that starts with the holder's name. */
const warnings: Record<Warning, string> = {
  CONTRIBUTOR: "asked for this task or contributed to it, so their decision would not count.",
  PRIOR_APPROVER: "approved at an earlier step, so their decision would not count at this one.",
  INACTIVE: "is inactive and cannot decide. Seating them can raise the number of approvals that are needed.",
  NOBODY_ELIGIBLE: "has no member who could decide on this task.",
  ALREADY_SEATED: "is seated there already, so this adds nobody.",
  ROLE_NOT_COUNTED: "would have a role that this step does not ask for, so their decision would not count.",
};

const answerTo = (warning: Warning, holder: string) => `${warning} ${asId(holder)}`;

interface Props {
  seat: AddSeatInput;
  /** Offers a box with which a manager goes on in spite of the warning. */
  canOverrule?: boolean;
}

/** Tells a manager, while they choose, why a seat would not help. */
export function SeatWarning({ seat, canOverrule }: Props) {
  const holder = useDebounced(seat.holder, 200);
  const settled = holder === seat.holder && holder !== "" && couldBeId(holder);
  // The picker itself says when nobody has the id, so an error here needs no words.
  const warning = useGraph(CheckSeatDocument, settled ? { input: seat } : null).data?.checkSeat.warning;
  const name = useHolderName(asId(holder));
  if (!warning) return null;
  const answer = answerTo(warning, holder);
  return (
    <>
      <p className="note warn" role="alert">
        <TriangleAlert />
        {capitalize(name)} {warnings[warning]}
      </p>
      {canOverrule && <Checkbox key={answer} name="anyway" value={answer} label="Seat them anyway" required />}
    </>
  );
}

/** Throws if the seat has a warning that was not overruled in the form, which can be sent before the warning shows. */
export async function requireNoWarning(send: Send, seat: AddSeatInput, form: FormData) {
  const { warning } = (await send(CheckSeatDocument, { input: seat })).checkSeat;
  if (warning && form.get("anyway") !== answerTo(warning, seat.holder)) {
    throw new Error("Nothing was changed. Read the warning, and then choose someone else or seat them anyway.");
  }
}
