import { useState } from "react";
import { Link } from "wouter";
import {
  ReassignDocument,
  type ReassignMutation,
  type ReassignedFragment,
  type ReferencesFragment,
} from "../api/generated";
import { useCommand, type Send } from "../api/hooks";
import { PersonName } from "../fields/PersonName";
import { PersonPicker } from "../people/PersonPicker";
import { Field, textOf } from "../ui/forms";
import { ErrorNote } from "../ui/states";
import { plural, taskPath } from "../ui/words";
import { Rows } from "./Section";

interface Report {
  to: string;
  dryRun: boolean;
  tasks: ReassignedFragment[];
  remaining?: ReferencesFragment;
}

/** Gives an actor's task seats to someone else, after showing what that would do. */
export function Reassign({ from }: { from: string }) {
  const { run, busy, error } = useCommand("Reassign");
  const [report, setReport] = useState<Report>();

  // Each page is shown as it arrives, so that an error does not hide what has been changed.
  async function reassign(send: Send, to: string, dryRun: boolean) {
    let sum: Report = { to, dryRun, tasks: [] };
    let after: string | null = null;
    do {
      const first: boolean = after === null;
      const reply: ReassignMutation = await send(ReassignDocument, { input: { from, to, dryRun, after }, first });
      const page = reply.reassign;
      sum = { ...sum, tasks: [...sum.tasks, ...(page?.tasks ?? [])], remaining: sum.remaining ?? page?.remaining };
      setReport(sum);
      after = page?.next ?? null;
    } while (after);
  }

  const movable = report?.tasks.filter(({ refusal }) => !refusal).length ?? 0;
  return (
    <>
      <h3>Reassign their seats</h3>
      <form
        className="stack"
        onInput={() => setReport(undefined)}
        onSubmit={(event) => {
          event.preventDefault();
          const to = textOf(new FormData(event.currentTarget), "to");
          void run((send) => reassign(send, to, true));
        }}
      >
        <Field label="Who takes over" hint="They get this actor's own seats on open tasks. You see the list first.">
          <PersonPicker name="to" except={[from]} required readOnly={busy} />
        </Field>
        <ErrorNote error={error} />
        <div className="actions">
          <button disabled={busy}>Preview</button>
          {report?.dryRun && movable > 0 && (
            <button
              type="button"
              className="primary"
              disabled={busy}
              onClick={() => void run((send) => reassign(send, report.to, false))}
            >
              Reassign {plural(movable, "task")}
            </button>
          )}
        </div>
      </form>
      {report && (
        <>
          <p role="status">
            <PersonName id={report.to} /> {report.dryRun ? "would take" : "took"} over on {plural(movable, "task")}.
          </p>
          <Tasks tasks={report.tasks} />
          <h3>What still names them</h3>
          {report.remaining && <References {...report.remaining} />}
        </>
      )}
    </>
  );
}

function Tasks({ tasks }: { tasks: ReassignedFragment[] }) {
  return (
    <Rows none="They have no seats of their own on open tasks.">
      {tasks.map(({ task, seats, refusal }) => (
        <li key={task.id}>
          <div className="grow">
            <Link href={taskPath(task.id)}>
              <bdi>{task.title}</bdi>
            </Link>
            <p className="muted">
              {seats.map(({ role, step, everyStep }) => `${role} at ${everyStep ? "every step" : step}`).join(", ")}
              {refusal && ` · ${refusal}`}
            </p>
          </div>
          {refusal && <span className="badge warn">Skipped</span>}
        </li>
      ))}
    </Rows>
  );
}

function References({ groups, stepSeats, attributes }: ReferencesFragment) {
  const rows = [
    ...groups.map((name) => ({ href: "/settings/groups", text: `The group ${name}` })),
    ...stepSeats.map(({ seat, version }) => ({
      href: `/workflows/${seat.workflow}?version=${version}`,
      text: `A step seat as ${seat.role} at ${seat.step}, in version ${version} of ${seat.workflow}`,
    })),
    ...attributes.map(({ actor, name }) => ({
      href: `/settings/actors?search=${encodeURIComponent(actor)}`,
      text: `The attribute “${name}” of ${actor}`,
    })),
  ];
  return (
    <Rows none="No group, step seat or attribute names them.">
      {rows.map(({ href, text }) => (
        <li key={text}>
          <Link className="grow" href={href}>
            {text}
          </Link>
        </li>
      ))}
    </Rows>
  );
}
