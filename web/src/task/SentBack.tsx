import { CornerUpLeft } from "lucide-react";
import { Person } from "../ui/Avatar";
import { Ago } from "../ui/Time";
import { capitalize, stepTitle } from "../ui/words";
import { actionName } from "./actions";
import type { Task, TaskWithHistory } from "./load";
import { Markdown } from "./Markdown";
import { verdicts } from "./verdicts";

/** Whether the task was sent back and has not been revised since. Revising it is then the thing to do. */
export const awaitsRevision = ({ sentBack, revision }: Task) => sentBack?.revision === revision;

/** Why the task came back, above its content. With `onRevise`, it has the page's button for revising. */
export function SentBack({ task, history, onRevise }: TaskWithHistory & { onRevise?: () => void }) {
  if (!task.sentBack) return null;
  const { from, cause, objections, by, reason, at } = task.sentBack;
  const failure = history
    .filter((event) => event.__typename === "MarkerEvent")
    .findLast(({ marker }) => marker.state === "FAILED")?.marker;
  return (
    <section className="card sent-back" aria-labelledby="sent-back">
      <header>
        <CornerUpLeft className="warn" />
        <div className="grow">
          <h2 id="sent-back">Sent back from {stepTitle(task.workflow, from)}</h2>
          <p className="muted">
            <Ago at={at} />
            {!awaitsRevision(task) && " · revised since"}
          </p>
        </div>
        {onRevise && (
          <button className={awaitsRevision(task) ? "primary" : ""} onClick={onRevise}>
            Revise
          </button>
        )}
      </header>
      {by && (
        <div>
          <p className="byline">
            <Person person={by} /> <span className="muted">moved it back by hand</span>
          </p>
          <p className="reason">{reason}</p>
        </div>
      )}
      {cause === "TIMER" && <p>Time ran out.</p>}
      {cause === "JOB_FAILED" && failure && (
        <div>
          <p>{capitalize(actionName(failure))} failed.</p>
          <p className="reason">{failure.error}</p>
        </div>
      )}
      {objections.map(({ id, decider, onBehalfOf, verdict, role, note, comment }) => (
        <div key={id}>
          <p className="byline">
            <Person person={decider} />
            <span className="muted">
              {verdicts[verdict].past} as {role}
              {onBehalfOf && `, for ${onBehalfOf.name}`}
              {!note && !comment && ", and gave no reason"}
            </span>
          </p>
          {note && <p className="reason">{note}</p>}
          {comment && (
            <div className="reason objection">
              <Markdown>{comment}</Markdown>
            </div>
          )}
        </div>
      ))}
    </section>
  );
}
