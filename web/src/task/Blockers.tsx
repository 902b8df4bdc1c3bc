import { CircleAlert } from "lucide-react";
import { useState } from "react";
import { AddSeatDocument, type AddSeatInput } from "../api/generated";
import { isGroup, usePerson } from "../people/candidates";
import { PersonPicker } from "../people/PersonPicker";
import { Person } from "../ui/Avatar";
import { DialogButton } from "../ui/Dialog";
import { Field } from "../ui/forms";
import { capitalize } from "../ui/words";
import { AddSeat } from "./AddSeat";
import { useHolderName } from "./Holder";
import type { Task } from "./load";
import { MoveTask, SupersedeDecisions } from "./Manage";
import type { Reading } from "./reading";
import { SeatWarning } from "./SeatWarning";

/** Blockers that concern an entry action are shown with that action, and those that time will end by `Timing`. */
export function Blockers({ task, reading }: { task: Task; reading: Reading }) {
  return task.quorum.blockers
    .filter(({ position, until }) => position === null && until === null)
    .map(({ code, message, role, holders, canExcuse, needsMoreSeats }, index) => (
      <div className="line blocker" key={index}>
        <CircleAlert className="warn" />
        <div className="grow">
          <strong>{capitalize(message)}.</strong>
          {code === "TOO_FEW_SEATED" &&
            role &&
            holders.map((holder) => (
              // A dialog must not outlive the entry that it was opened for.
              <Absentee key={task.entry.id + holder} task={task} role={role} holder={holder} canExcuse={canExcuse} />
            ))}
        </div>
        {task.viewerCan.manage && (
          <>
            {needsMoreSeats && <AddSeat task={task} role={role} />}
            {code === "VETOED" && <SupersedeDecisions task={task} />}
            {["CONDITION_FAILED", "NO_GATE_APPLIES", "NOBODY_LEFT", "OUTSIDE_WINDOW"].includes(code) && (
              <MoveTask task={task} reading={reading} />
            )}
          </>
        )}
      </div>
    ));
}

interface AbsenteeProps {
  task: Task;
  role: string;
  holder: string;
  canExcuse: boolean;
}

/** A holder who is seated but cannot decide, with what a manager can do about them. */
function Absentee({ task, role, holder, canExcuse }: AbsenteeProps) {
  const person = usePerson(holder);
  const name = useHolderName(holder);
  const [substitute, setSubstitute] = useState("");
  const place = { taskId: task.id, step: task.step.name, role };
  const instead: AddSeatInput = { ...place, holder: substitute, insteadOf: holder };
  // A seat that was made at this step is changed itself, and so wherever it counts.
  const own = task.taskSeats.find((seat) => seat.step === place.step && seat.role === role && seat.holder === holder);
  const where = `as ${role} at ${own?.everyStep ? "every step" : capitalize(task.step.title)}`;
  // No seat can excuse an actor who does not exist.
  const manages = task.viewerCan.manage && person !== null;
  return (
    <div className="absentee" role="group" aria-label={name}>
      <Person person={{ id: holder, name: isGroup(holder) ? capitalize(name) : name }} />
      {person?.active === false && <span className="badge">Inactive</span>}
      <div className="row">
        {manages && canExcuse && (
          <DialogButton
            label="Excuse"
            title={`Excuse ${name}`}
            confirm="Excuse"
            onSubmit={(send) => send(AddSeatDocument, { input: { ...place, holder, required: false } })}
          >
            <p>
              Their decision {where} will not be needed. If the others have given enough approvals, the task moves on at
              once.
            </p>
          </DialogButton>
        )}
        {manages && (
          <DialogButton
            label="Replace"
            title={`Replace ${name}`}
            confirm="Replace"
            onOpen={() => setSubstitute("")}
            onSubmit={(send) => send(AddSeatDocument, { input: instead })}
          >
            <p>Someone else decides {where} in their place, on this task only.</p>
            <Field label="New holder">
              <PersonPicker groups={isGroup(holder)} value={substitute} onChange={setSubstitute} required />
            </Field>
            <SeatWarning seat={instead} />
          </DialogButton>
        )}
      </div>
    </div>
  );
}
