import { ArrowLeftRight, UserMinus, UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { Holder } from "../Holder";
import { helperRoles } from "../roles";
import { titleOf, type Context, type EventOf, type Line } from "./line";

export function describeSeatEvent({ type, seat, actor }: EventOf<"SeatEvent">, context: Context): Line | undefined {
  const was = context.before.seats.get(seat.seatId);
  const helper = helperRoles.includes(seat.role);
  const decides = !helper && seat.role !== "runner";
  const excused = decides && !seat.required;
  const step = seat.everyStep ? "every step" : titleOf(seat.step, context);
  const where = helper ? `as ${seat.role}` : `as ${seat.role} at ${step}`;
  const managed = ![undefined, "retryMarker"].includes(context.record.intervention);

  /** The actor of an event that the workflow caused only set it off, and chose nothing. */
  function line(Icon: Line["Icon"], byHand: boolean, verb: string, whom: ReactNode = <Holder id={seat.holder} />) {
    const text = (
      <>
        {byHand ? verb : `The workflow ${verb}`} {whom} {where}
      </>
    );
    return { Icon, by: byHand ? actor : null, text };
  }

  if (type === "SEAT_REMOVED") return line(UserMinus, managed || !decides, excused ? "stopped excusing" : "removed");
  if (was && was.holder !== seat.holder) {
    const both = (
      <>
        <Holder id={was.holder} /> with <Holder id={seat.holder} />
      </>
    );
    return line(ArrowLeftRight, true, "replaced", both);
  }
  if (!was && managed && seat.provenance === "AUTO") return line(UserPlus, true, "had the workflow choose");
  if (was?.required !== seat.required || was.everyStep !== seat.everyStep) {
    const byHand = managed || seat.provenance === "MANUAL";
    return excused ? line(UserMinus, byHand, "excused") : line(UserPlus, byHand, "seated");
  }
  // An assignment that only puts its seats in a new order is not worth a line.
  return managed ? line(UserPlus, true, "changed the seat of") : undefined;
}
