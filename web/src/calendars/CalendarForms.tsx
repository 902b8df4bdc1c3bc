import { Plus, X } from "lucide-react";
import { useId, useState } from "react";
import { hasCode } from "../api/client";
import { SaveCalendarDocument } from "../api/generated";
import type { Send } from "../api/hooks";
import { localZone } from "../fields/times";
import { DialogButton } from "../ui/Dialog";
import { EditConflict } from "../ui/EditConflict";
import { Checkbox, Field, textOf } from "../ui/forms";
import { describeHours, shortDay, weekdays, type Calendar, type Hours } from "./calendar";

// A time input cannot hold 24:00, so the end of a day is shown as 00:00.
const [midnight, endOfDay] = ["00:00", "24:00"];

function hoursIn(form: FormData): Hours[] {
  return form.getAll("hours").map((_, row) => {
    const days = weekdays.filter((day) => form.has(`${day}-${row}`));
    if (days.length === 0) throw new Error(`Hours ${row + 1} have no day. Choose one, or remove them.`);
    const until = textOf(form, `until-${row}`);
    return { days, from: textOf(form, `from-${row}`), until: until === midnight ? endOfDay : until };
  });
}

/** Saves the zone and the hours. It leaves the closures out, so that it cannot remove one. */
async function save(send: Send, form: FormData, name: string, expectedVersion: number, conflict: string) {
  const input = { name, expectedVersion, zone: textOf(form, "zone"), hours: hoursIn(form) };
  try {
    await send(SaveCalendarDocument, { input });
  } catch (error) {
    throw hasCode(error, "CONFLICT") ? new Error(conflict) : error;
  }
}

export function NewCalendar() {
  return (
    <DialogButton
      needs="administer"
      label="New calendar"
      title="New calendar"
      className="primary"
      confirm="Create calendar"
      onSubmit={(send, form) => save(send, form, textOf(form, "name"), 0, "There is already a calendar of that name.")}
    >
      <Field label="Name" hint="Workflows use this name. A calendar cannot be renamed or deleted.">
        <input name="name" required autoComplete="off" autoCapitalize="none" />
      </Field>
      <ZoneAndHours zone={localZone()} hours={[]} />
    </DialogButton>
  );
}

export function EditHours({ calendar }: { calendar: Calendar }) {
  const [seen, setSeen] = useState(calendar.version);
  const acceptCurrent = () => setSeen(calendar.version);
  return (
    <DialogButton
      needs="administer"
      label="Edit hours"
      title={`Hours of ${calendar.name}`}
      confirm="Save"
      onOpen={acceptCurrent}
      onSubmit={async (send, form) => {
        await save(send, form, calendar.name, seen, "Nothing was saved, because the calendar had changed.");
        // The version that this save made is not someone else's change.
        setSeen(seen + 1);
      }}
    >
      <ZoneAndHours zone={calendar.zone} hours={calendar.hours} />
      {calendar.version > seen && (
        <EditConflict what="Someone has changed this calendar." onKeepMine={acceptCurrent}>
          <p>Its hours are: {describeHours(calendar)}. Saving keeps all of its closures.</p>
        </EditConflict>
      )}
    </DialogButton>
  );
}

function ZoneAndHours(stored: { zone: string; hours: Hours[] }) {
  const zones = useId();
  // The calendar may be read again while the form is open, but the form stays as it began.
  const [zone] = useState(stored.zone);
  const [rows, setRows] = useState(() => stored.hours.map((hours, key) => ({ key, hours })));
  function addRow() {
    const hours = { days: weekdays.slice(0, 5), from: "09:00", until: "17:00" };
    setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, hours }]);
  }
  return (
    <>
      <Field label="Time zone" hint="The hours, and closures of whole days, are in this zone.">
        <input name="zone" list={zones} required autoComplete="off" defaultValue={zone} />
      </Field>
      <datalist id={zones}>
        {[...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {rows.map(({ key, hours }, row) => (
        <HoursRow key={key} row={row} hours={hours} onRemove={() => setRows(rows.toSpliced(row, 1))} />
      ))}
      <div className="row">
        <button type="button" onClick={addRow}>
          <Plus />
          Add hours
        </button>
        <p className="hint">
          {rows.length === 0
            ? "With no hours, it is open at all hours."
            : "An end before the start is on the next day. A whole day is midnight to midnight."}
        </p>
      </div>
    </>
  );
}

function HoursRow({ row, hours, onRemove }: { row: number; hours: Hours; onRemove: () => void }) {
  const until = hours.until === endOfDay ? midnight : hours.until;
  return (
    <fieldset className="weekly-hours">
      <legend>Hours {row + 1}</legend>
      <input type="hidden" name="hours" />
      <div className="row days">
        {weekdays.map((day) => (
          <Checkbox key={day} label={shortDay(day)} name={`${day}-${row}`} defaultChecked={hours.days.includes(day)} />
        ))}
      </div>
      <div className="row">
        <input type="time" name={`from-${row}`} aria-label="From" required defaultValue={hours.from} />
        to
        <input type="time" name={`until-${row}`} aria-label="Until" required defaultValue={until} />
        <button type="button" className="icon" aria-label={`Remove hours ${row + 1}`} onClick={onRemove}>
          <X />
        </button>
      </div>
    </fieldset>
  );
}
