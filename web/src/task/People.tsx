import { ArrowLeftRight, X } from "lucide-react";
import { useState } from "react";
import {
  RemoveSeatDocument,
  ReplaceSeatDocument,
  SetRunnerDocument,
  type PlaceFragment,
  type SeatDetailFragment,
} from "../api/generated";
import { PersonPicker } from "../people/PersonPicker";
import { Person } from "../ui/Avatar";
import { DialogButton } from "../ui/Dialog";
import { Field, textOf } from "../ui/forms";
import { capitalize, stepTitle } from "../ui/words";
import { AddSeat } from "./AddSeat";
import { useHolderName } from "./Holder";
import type { Task } from "./load";
import { helperRoles, useIsAuthor } from "./roles";
import { requireNoWarning, SeatWarning } from "./SeatWarning";
import { verdicts } from "./verdicts";

/** Shows who decides at this step, their decisions, and the task's own seats. */
export function People({ task }: { task: Task }) {
  const author = useIsAuthor(task);
  const manages = task.viewerCan.manage && !task.outcome;
  const { revise } = task.viewerCan;
  const stepWatchers = task.seats.filter((seat) => !seat.taskId && helperRoles.includes(seat.role));
  const seats = [...task.taskSeats.filter((seat) => seat.role !== "runner"), ...stepWatchers];
  const slate = task.outcome ? [] : task.slate;
  if (slate.length + seats.length === 0 && !task.runner && !manages && !revise) return null;
  return (
    <section>
      <h2>People</h2>
      {[...Map.groupBy(slate, (place) => place.role)].map(([role, places]) => (
        <div className="people" key={role}>
          <h3>{capitalize(role)}</h3>
          {places.map((place) => (
            <Voter key={place.actor.id} {...place} />
          ))}
        </div>
      ))}
      {task.runner && (
        <div className="people">
          <h3>Runner</h3>
          <Person person={task.runner} />
        </div>
      )}
      {seats.length > 0 && (
        <div className="people">
          <h3>Seats on this task</h3>
          {seats.map((seat) => (
            <Seat
              key={seat.id}
              task={task}
              seat={seat}
              replaceable={manages && seat.taskId !== null}
              removable={seat.taskId !== null && (manages || (revise && helperRoles.includes(seat.role)))}
            />
          ))}
        </div>
      )}
      {(manages || revise) && (
        <div className="row">
          <AddSeat task={task} />
          {(manages || author) && <SetRunner task={task} />}
        </div>
      )}
    </section>
  );
}

function Voter({ actor, decision }: PlaceFragment) {
  const verdict = decision && verdicts[decision.verdict];
  return (
    <div className="seat">
      <Person person={actor} />
      {!actor.active && <span className="badge">Inactive</span>}
      {verdict && (
        <span className={`verdict ${decision.counted ? verdict.tone : "muted"}`}>
          <verdict.Icon />
          {capitalize(verdict.past)}
          {decision.decider.id !== actor.id && ` by ${decision.decider.name}`}
          {!decision.counted && ", not counted"}
        </span>
      )}
    </div>
  );
}

interface SeatProps {
  task: Task;
  seat: SeatDetailFragment;
  replaceable: boolean;
  removable: boolean;
}

function Seat({ task, seat, replaceable, removable }: SeatProps) {
  const helper = helperRoles.includes(seat.role);
  const where = helper || seat.everyStep ? "" : ` at ${stepTitle(task.workflow, seat.step)}`;
  // A seat keeps its id when it is handed over, so the dialogs name the holder that they opened with.
  const [holder, setHolder] = useState(seat.holder);
  const [successor, setSuccessor] = useState("");
  const [name, nameBefore] = [useHolderName(seat.holder), useHolderName(holder)];
  const { step, role, required, everyStep } = seat;
  const replacement = { taskId: task.id, step, role, required, everyStep, holder: successor };
  const shown = { seatId: seat.id, expectedHolder: holder };
  const handedOver = holder !== seat.holder && (
    <p className="note warn" role="alert">
      <span className="grow">
        Someone else has given this seat from {nameBefore} to {name}.
      </span>
      <button type="button" onClick={() => setHolder(seat.holder)}>
        Go on
      </button>
    </p>
  );
  return (
    <div className="seat">
      <span className="grow">
        <bdi title={seat.holder}>{capitalize(name)}</bdi>{" "}
        <span className="muted">
          {helper || seat.required ? "" : "excused as "}
          {seat.role + where}
        </span>
      </span>
      {replaceable && (
        <DialogButton
          className="icon"
          label={<ArrowLeftRight />}
          title={`Replace ${name}`}
          onOpen={() => {
            setHolder(seat.holder);
            setSuccessor("");
          }}
          confirm="Replace"
          onSubmit={async (send, form) => {
            await requireNoWarning(send, replacement, form);
            await send(ReplaceSeatDocument, { input: { ...shown, holder: successor } });
          }}
        >
          {handedOver}
          <Field label="New holder">
            <PersonPicker groups required except={[seat.holder]} value={successor} onChange={setSuccessor} />
          </Field>
          <SeatWarning seat={replacement} canOverrule />
        </DialogButton>
      )}
      {removable && (
        <DialogButton
          className="icon"
          label={<X />}
          title={`Remove ${name}`}
          onOpen={() => setHolder(seat.holder)}
          confirm="Remove"
          danger
          onSubmit={(send) => send(RemoveSeatDocument, { input: shown })}
        >
          {handedOver}
          <p>
            They will no longer be {helper || seat.required ? "" : "excused as "}
            {seat.role + where}.
            {seat.required && " If the others have given enough approvals, the task moves on at once."}
          </p>
        </DialogButton>
      )}
    </div>
  );
}

function SetRunner({ task }: { task: Task }) {
  // The task may move, or get another runner, before the form is saved.
  const [{ step, runner }, setShown] = useState(task);
  return (
    <DialogButton
      label="Set runner"
      title="Set the runner"
      confirm="Save"
      onOpen={() => setShown(task)}
      onSubmit={async (send, form) => {
        const actor = textOf(form, "actor");
        if (actor === (runner?.id ?? "")) return;
        await send(SetRunnerDocument, { input: { taskId: task.id, step: step.name, actor: actor || null } });
      }}
    >
      <Field
        label="Runner"
        hint={`Who does the work at ${capitalize(step.title)}. Leave it empty to use the workflow's runner.`}
      >
        <PersonPicker name="actor" defaultValue={runner?.id} />
      </Field>
    </DialogButton>
  );
}
