import { Minus } from "lucide-react";
import { useViewer } from "../auth/viewer";
import { statusOf } from "../ui/Status";
import { Ago, Deadline, Waiting } from "../ui/Time";
import { capitalize, listOf, requester, stepTitle } from "../ui/words";
import { actionName } from "./actions";
import { ballotsOf } from "./Ballots";
import { Blockers } from "./Blockers";
import { Composer } from "./Composer";
import { EntryActions } from "./EntryActions";
import { Gates } from "./Gates";
import type { Task } from "./load";
import { NotCounted } from "./NotCounted";
import type { Reading } from "./reading";
import { awaitsRevision } from "./SentBack";
import { holdsOf, Timing } from "./Timing";
import { verdicts } from "./verdicts";

function headline(task: Task, asked: boolean): string {
  const unfinished = task.entry.markers.find((marker) => marker.state !== "DONE");
  if (task.outcome) return statusOf(task).label;
  if (task.quorum.status === "STUCK") return "Stuck: waiting will not help";
  if (asked) return "Your decision is needed";
  if (holdsOf(task).length > 0) return "Held until its window opens";
  if (unfinished) return `Waiting for ${actionName(unfinished)}`;
  if (awaitsRevision(task)) return "Sent back";
  if (task.viewerCan.submit) return "Ready to submit";
  if (task.quorum.status === "NO_GATES") return `With ${(task.runner ?? requester(task)).name}`;
  return task.waitingOn.length > 0 ? "Waiting for decisions" : "Waiting";
}

/** Where the task stands, what it still needs, and what the viewer can do about it. */
export function ProgressBox({ task, reading, revising }: { task: Task; reading: Reading; revising: boolean }) {
  const viewer = useViewer();
  const { Icon, tone } = statusOf(task);
  const asked = ballotsOf(task, viewer).some(
    ({ holder, decision }) => !decision && task.waitingOn.some(({ id }) => id === holder.id),
  );
  return (
    <section className={`card progress-box ${asked ? "asked" : ""}`} aria-label="Progress">
      <header>
        <span className={`emblem ${tone}`}>
          <Icon />
        </span>
        <div className="grow">
          <h2 aria-live="polite">{headline(task, asked)}</h2>
          <p className="muted">
            {task.closedAt ? (
              <>
                Closed <Ago at={task.closedAt} />
              </>
            ) : (
              <>
                {capitalize(task.step.title)}
                {task.entry.sequence > 1 && `, round ${task.entry.sequence}`} · <Waiting since={task.entry.createdAt} />
              </>
            )}
          </p>
        </div>
        {!task.outcome && task.entry.deadline && <Deadline at={task.entry.deadline} />}
      </header>
      <EarlierDecisions task={task} />
      {!task.outcome && <Blockers task={task} reading={reading} />}
      {!task.outcome && <Timing task={task} />}
      <EntryActions task={task} />
      {!task.outcome && <Gates task={task} />}
      <Composer task={task} reading={reading} revising={revising} />
    </section>
  );
}

/**
 * The decisions that brought the task here, with one line for each step and verdict. Active decisions that do not
 * count get their own lines, even at the current step, because the gates do not show them.
 */
function EarlierDecisions({ task }: { task: Task }) {
  const shown = task.decisions.nodes.filter(({ entryId, counted }) => entryId !== task.entry.id || !counted);
  const lines = Map.groupBy(shown, ({ step, verdict, counted }) => `${step} ${verdict} ${String(counted)}`);
  return [...lines].map(([key, decisions]) => {
    const [first] = decisions;
    if (!first) return null;
    const { Icon, tone, past } = verdicts[first.verdict];
    const names = decisions.map(
      ({ decider, onBehalfOf }) => decider.name + (onBehalfOf ? ` (for ${onBehalfOf.name})` : ""),
    );
    return (
      <div className="line" key={key}>
        {first.counted ? <Icon className={tone} /> : <Minus className="quiet" />}
        <div className="grow">
          {listOf([...new Set(names)], "and")}{" "}
          <span className="muted">
            {past} at {stepTitle(task.workflow, first.step)}
          </span>{" "}
          {!first.counted && <NotCounted />}
        </div>
      </div>
    );
  });
}
