import { useState } from "react";
import { CalendarsDocument, SaveCalendarDocument } from "../api/generated";
import type { Send } from "../api/hooks";
import { TimeInput } from "../fields/TimeInput";
import { timesOf } from "../fields/times";
import { DialogButton } from "../ui/Dialog";
import { Field, textOf } from "../ui/forms";
import { useNow } from "../ui/Time";
import { plural } from "../ui/words";
import { describeClosure, isOver, type Calendar, type Closure } from "./calendar";

/**
 * Changes the closures that the server has, which may be newer than those on the page. The API replaces the whole
 * list, so the version that was read goes with it, and nobody else's freeze can be lost.
 */
async function changeClosures(send: Send, name: string, change: (closures: Closure[]) => Closure[]) {
  const current = (await send(CalendarsDocument, {})).calendars.find((calendar) => calendar.name === name);
  if (!current) throw new Error(`There is no calendar called ${name}.`);
  const input = { name, expectedVersion: current.version, closures: change(current.closures) };
  return (await send(SaveCalendarDocument, { input })).saveCalendar?.calendar;
}

function without(closures: Closure[], { from, until, reason }: Closure): Closure[] {
  const at = closures.findIndex((other) => other.from === from && other.until === until && other.reason === reason);
  if (at < 0) throw new Error("Nothing was removed, because someone has changed this closure. Look at it again.");
  return closures.toSpliced(at, 1);
}

/** A freeze starts this many milliseconds ago, in case the browser's clock is ahead of the server's. */
const clockMargin = 60_000;

async function freeze(send: Send, name: string, form: FormData) {
  const until = textOf(form, "until");
  if (!until) throw new Error("Choose an end that happens exactly once in your time zone.");
  if (Date.parse(until) <= Date.now()) throw new Error("The end of a freeze must be in the future.");
  const closure = { from: new Date(Date.now() - clockMargin).toISOString(), until, reason: textOf(form, "reason") };
  const saved = await changeClosures(send, name, (closures) => [...closures, closure]);
  if (saved?.open) throw new Error("The closure was saved, but the calendar is still open. Check this device's clock.");
}

export function Freeze({ calendar: { name } }: { calendar: Calendar }) {
  return (
    <DialogButton
      needs="administer"
      label="Freeze"
      title={`Freeze ${name}`}
      confirm="Freeze now"
      danger
      onSubmit={(send, form) => freeze(send, name, form)}
    >
      <p>Gates that use this calendar are held from now on. A job that is already ready can still run.</p>
      <EndOfFreeze />
      <ReasonField required />
    </DialogButton>
  );
}

function EndOfFreeze() {
  const [typed, setTyped] = useState<{ text: string; chosen?: string }>({ text: "" });
  const times = timesOf(typed.text);
  return (
    <>
      <input type="hidden" name="until" value={(times.length === 1 ? times[0] : typed.chosen) ?? ""} />
      <Field label="Until">
        <TimeInput {...typed} edited aria-required onType={(text, chosen) => setTyped({ text, chosen })} />
      </Field>
    </>
  );
}

function ReasonField({ required }: { required?: boolean }) {
  return (
    <Field label="Reason" optional={!required} hint="Held tasks show it, and everyone can read it.">
      <input name="reason" required={required} autoComplete="off" />
    </Field>
  );
}

export function AddClosure({ calendar: { name, zone } }: { calendar: Calendar }) {
  function add(send: Send, form: FormData) {
    const closure = { from: textOf(form, "from"), until: textOf(form, "until"), reason: textOf(form, "reason") };
    if (closure.until < closure.from) throw new Error("The last day is before the first day.");
    return changeClosures(send, name, (closures) => [...closures, closure]);
  }
  return (
    <DialogButton
      needs="administer"
      label="Add closure"
      title={`Close ${name} for whole days`}
      confirm="Add"
      onSubmit={add}
    >
      <div className="field-grid">
        <Field label="First day" hint={`In ${zone}.`}>
          <input name="from" type="date" max="9999-12-31" required />
        </Field>
        <Field label="Last day" hint="It is closed on this day too.">
          <input name="until" type="date" max="9999-12-31" required />
        </Field>
      </div>
      <ReasonField />
    </DialogButton>
  );
}

/** A calendar's closures by their start. Those that are over are folded away. */
export function Closures({ calendar }: { calendar: Calendar }) {
  const now = useNow();
  const sorted = calendar.closures.toSorted((a, b) => Date.parse(a.from) - Date.parse(b.from));
  const { current, past } = Object.groupBy(sorted, (closure) => (isOver(closure, now) ? "past" : "current"));
  const rows = (closures: Closure[]) => (
    <ul className="rows">
      {closures.map((closure, index) => (
        <ClosureRow key={index} name={calendar.name} closure={closure} />
      ))}
    </ul>
  );
  return (
    <>
      {current && rows(current)}
      {past && (
        <details>
          <summary>{plural(past.length, "past closure")}</summary>
          {rows(past)}
        </details>
      )}
    </>
  );
}

function ClosureRow({ name, closure }: { name: string; closure: Closure }) {
  // The row may come to show another closure while the dialog is open. The dialog keeps the one that was chosen.
  const [chosen, choose] = useState(closure);
  return (
    <li>
      <ClosureText closure={closure} />
      <DialogButton
        needs="administer"
        label="Remove"
        title={`Remove this closure of ${name}`}
        confirm="Remove"
        danger
        onOpen={() => choose(closure)}
        onSubmit={(send) => changeClosures(send, name, (closures) => without(closures, chosen))}
      >
        <ClosureText closure={chosen} />
        <p>If that opens the calendar, the tasks that it holds move on at once.</p>
      </DialogButton>
    </li>
  );
}

function ClosureText({ closure }: { closure: Closure }) {
  return (
    <div className="grow">
      <bdi>{closure.reason ?? "Closed"}</bdi>
      <p className="muted">{describeClosure(closure)}</p>
    </div>
  );
}
