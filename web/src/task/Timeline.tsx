import { memo, useState } from "react";
import { Values } from "../fields/Value";
import { Ago } from "../ui/Time";
import { plural } from "../ui/words";
import { Difference, findRevision } from "./Changes";
import { describeHistory } from "./history/describe";
import type { TaskWithHistory } from "./load";
import { Markdown } from "./Markdown";
import { NotCounted } from "./NotCounted";

const firstShown = 100;

/** The task's whole history, newest first. */
export const Timeline = memo(function Timeline({ task, history }: TaskWithHistory) {
  const [all, showAll] = useState(false);
  const items = describeHistory({ task, history }).toReversed();
  return (
    <section aria-labelledby="history">
      <h2 id="history" className="section-title">
        History
      </h2>
      <ol className="timeline">
        {items
          .slice(0, all ? undefined : firstShown)
          .map(({ key, event, Icon, tone, by, text, reason, comment, notCounted }) => (
            <li key={key}>
              <span className={`emblem ${tone ?? "quiet"}`}>
                <Icon />
              </span>
              <div className="grow">
                <p className="muted">
                  {by && <bdi title={by.id}>{by.name}</bdi>} {text}
                  {by && event.via && ` via ${event.via.name}`} · <Ago at={event.at} /> {notCounted && <NotCounted />}
                </p>
                {reason && <p className="reason">{reason}</p>}
                {comment && (
                  <div className="card comment">
                    <Markdown>{comment}</Markdown>
                  </div>
                )}
                {event.__typename === "TaskEvent" && event.type === "TASK_REVISED" && event.revision && (
                  <RevisionDetails
                    task={task}
                    history={history}
                    revision={event.revision}
                    amended={event.amendment !== null}
                  />
                )}
                {event.__typename === "DecisionEvent" && event.type === "DECISION_RECORDED" && (
                  <Values
                    fields={task.workflow.steps.find(({ name }) => name === event.decision.step)?.answers ?? []}
                    values={event.decision.answers}
                    taskId={task.id}
                  />
                )}
              </div>
            </li>
          ))}
      </ol>
      {!all && items.length > firstShown && (
        <button onClick={() => showAll(true)}>Show {plural(items.length - firstShown, "earlier event")}</button>
      )}
    </section>
  );
});

/** What a revision changed. For an amendment it is open from the start, because the author did not write it. */
function RevisionDetails({
  task,
  history,
  revision,
  amended,
}: TaskWithHistory & { revision: number; amended: boolean }) {
  const [open, setOpen] = useState(amended);
  const [before, after] = open ? [findRevision(history, revision - 1), findRevision(history, revision)] : [];
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>What changed</summary>
      {before && after && (
        <div className="card">
          <Difference task={task} before={before} after={after} />
        </div>
      )}
    </details>
  );
}
