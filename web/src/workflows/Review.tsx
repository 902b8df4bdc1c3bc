import { useId, type ReactNode } from "react";
import { capitalize } from "../ui/words";
import { changesNothing, type Comparison } from "./apply";
import { FileChanges } from "./FileChanges";

interface Props {
  comparison: Comparison;
  /** The workflow that the editor was opened on, if any. */
  editing?: { name: string; source: string };
  busy: boolean;
  onBack: () => void;
  onApply: () => void;
  /** Why applying failed. */
  children: ReactNode;
}

const takeFocus = (element: HTMLElement | null) => element?.focus();

/** What applying a file would do. The button that applies it comes last, below all that it would change. */
export function Review({ comparison, editing, busy, onBack, onApply, children }: Props) {
  const { name, newest, changes, source } = comparison;
  const unchanged = changesNothing(comparison);
  // Every new workflow is reported with its cheapest way, but it has no earlier bar to lower.
  const lowering = changes.filter(({ risk }) => newest && risk);
  const others = changes.filter((change) => !lowering.includes(change));
  const before = newest?.source ?? editing?.source ?? "";
  const words = describe(comparison);
  return (
    <div className="column stack wide">
      <h2 tabIndex={-1} ref={takeFocus}>
        {words.heading}
      </h2>
      {unchanged && <Unchanged version={newest?.version} sameText={before === source} />}
      {editing && editing.name !== name && <RenameNote from={editing.name} to={name} />}
      {newest && <SeatResetNote seatChanges={newest.seatChanges} />}
      <ChangeList title="May lower the bar" changes={lowering} tone="warn" />
      <ChangeList title={newest ? "Harmless or stricter" : "What it needs"} changes={others} />
      {before !== source && (
        <section className="stack tight">
          <h3>The file</h3>
          <FileChanges before={before} after={source} />
        </section>
      )}
      {children}
      <div className="actions">
        <button onClick={onBack}>Back to the file</button>
        {!unchanged && (
          <button className={lowering.length > 0 ? "danger" : "primary"} disabled={busy} onClick={onApply}>
            {words.confirm}
          </button>
        )}
      </div>
    </div>
  );
}

function describe(comparison: Comparison) {
  const { name, newest } = comparison;
  if (!newest) return { heading: `A new workflow, ${name}`, confirm: "Create workflow" };
  if (changesNothing(comparison)) return { heading: "There is nothing to apply" };
  return { heading: `Changes from version ${newest.version}`, confirm: `Apply as version ${newest.version + 1}` };
}

function Unchanged({ version, sameText }: { version?: number; sameText: boolean }) {
  if (sameText) return <p>The file is the same as version {version}.</p>;
  return (
    <p className="note warn">
      This edit cannot be saved by itself. The file means the same as version {version}, and a new version is stored
      only when the meaning changes, not for comments or layout. Your text stays in the editor, and is saved with your
      next change to the workflow from this tab.
    </p>
  );
}

export function RenameNote({ from, to }: { from: string; to: string }) {
  return (
    <p className="note warn">
      A workflow cannot be renamed. This file makes a second workflow, “{to}”, and “{from}” keeps its tasks and takes
      new ones until you archive it. To change only what people see, change the title.
    </p>
  );
}

export function SeatResetNote({ seatChanges }: { seatChanges: string[] }) {
  if (seatChanges.length === 0) return null;
  return (
    <p className="note warn">
      These seats differ from the file. Applying resets them, so put those that you want to keep in the file:
      {seatChanges.map((change) => `\n• ${change}`)}
    </p>
  );
}

function ChangeList({ title, changes, tone }: { title: string; changes: Comparison["changes"]; tone?: "warn" }) {
  const id = useId();
  if (changes.length === 0) return null;
  return (
    <section className="stack tight" aria-labelledby={id}>
      <h3 id={id} className={tone}>
        {title}
      </h3>
      <ul className="card rows">
        {changes.map(({ what, risk }, index) => (
          <li key={index}>
            <div className="grow">
              <p>{capitalize(what)}</p>
              {risk && <p className="warn">{capitalize(risk)}</p>}
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
