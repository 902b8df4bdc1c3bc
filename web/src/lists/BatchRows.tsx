import type { ReactNode } from "react";
import { Link } from "wouter";
import type { TaskRowFragment } from "../api/generated";
import { StatusBadge } from "../ui/Status";
import { requester, taskPath } from "../ui/words";
import { ballotKey, ballotName, describeEffect, isFinal, type Plan, type Result } from "./batch";
import { Summary } from "./Summary";

/** A task as it was selected. If its workflow names no summary, all of its fields are shown. */
function Row({ task, children }: { task: TaskRowFragment; children: ReactNode }) {
  const { title, summary, fields } = task.workflow;
  return (
    <li>
      <div className="what">
        <Link href={taskPath(task.id)}>
          <bdi>{task.title}</bdi>
        </Link>
        <span className="muted">
          <bdi>{requester(task).name}</bdi> · {[title, task.ref].filter(Boolean).join(" · ")}
        </span>
        <Summary task={task} names={summary.length > 0 ? summary : fields.map(({ name }) => name)} />
      </div>
      <div className="effect">{children}</div>
    </li>
  );
}

/** What the verdict would do to one task, with a choice of role if the viewer has several. */
export function PlannedRow({ plan, onChoose }: { plan: Plan; onChoose: (key: string) => void }) {
  const { task, choices, ready, leftOut } = plan;
  return (
    <Row task={task}>
      {choices.length > 0 && (
        <select
          aria-label={`Role for ${task.title}`}
          value={ready ? ballotKey(ready.ballot) : ""}
          onChange={(event) => onChoose(event.target.value)}
        >
          <option value="">No role chosen</option>
          {choices.map((ballot) => (
            <option key={ballotKey(ballot)} value={ballotKey(ballot)}>
              {ballotName(ballot)}
            </option>
          ))}
        </select>
      )}
      {ready?.ballot.onBehalfOf && choices.length === 0 && <span>As {ballotName(ready.ballot)}</span>}
      {ready &&
        (isFinal(ready.effect) ? <strong>{describeEffect(ready.effect)}</strong> : describeEffect(ready.effect))}
      {leftOut && <span className="warn">Left out. {leftOut}</span>}
    </Row>
  );
}

/** What became of one task's decision. */
export function ResultRow({ plan, result, busy }: { plan: Plan; result?: Result; busy: boolean }) {
  function describe() {
    if (plan.leftOut) return <span className="warn">Left out. {plan.leftOut}</span>;
    switch (result?.state) {
      case undefined:
        return <span className={busy ? "muted" : "warn"}>{busy ? "Waiting" : "Not sent"}</span>;
      case "unknown":
        return <span className="bad">There was no reply, so it may have been recorded. Sending it again is safe.</span>;
      case "refused":
        return <span className="bad">Not decided. {result.why}</span>;
      case "recorded":
        return <span className="row">Recorded {result.task && <StatusBadge task={result.task} />}</span>;
    }
  }
  return <Row task={plan.task}>{describe()}</Row>;
}
