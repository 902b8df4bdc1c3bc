import { Eye, TriangleAlert } from "lucide-react";
import { lazy, Suspense, useRef } from "react";
import { flushSync } from "react-dom";
import { TaskChangedDocument } from "../api/generated";
import { useChanges, useConnection } from "../api/hooks";
import { useDraft } from "../auth/viewer";
import { Person } from "../ui/Avatar";
import { NotFound, Page } from "../ui/Page";
import { Loaded, Skeleton } from "../ui/states";
import { StatusBadge } from "../ui/Status";
import { Ago } from "../ui/Time";
import { capitalize, requester, stepTitle } from "../ui/words";
import { Changes } from "./Changes";
import { Content } from "./Content";
import type { Edits } from "./edits";
import { taskKey, useTask, type Task, type TaskWithHistory } from "./load";
import { CancelTask } from "./Manage";
import { ProgressBox } from "./ProgressBox";
import { useReading, type Reading } from "./reading";
import { SentBack } from "./SentBack";
import { Sidebar } from "./Sidebar";
import { Timeline } from "./Timeline";

const Revise = lazy(() => import("./Revise"));

export default function TaskPage({ id }: { id: string }) {
  return (
    <Loaded query={useTask(id)}>
      {(loaded) =>
        loaded ? <TaskView {...loaded} /> : <NotFound>There is no such task, or you may not see it.</NotFound>
      }
    </Loaded>
  );
}

function TaskView({ task, history }: TaskWithHistory) {
  const { refresh } = useConnection();
  const reading = useReading(task);
  const [edits, setEdits, discardEdits] = useDraft<Edits | null>(`revise.${task.id}`, null);
  const top = useRef<HTMLDivElement>(null);
  useChanges(TaskChangedDocument, { id: task.id }, () => refresh(...taskKey(task.id)));

  function startRevising() {
    // This button is under the objection, so whoever uses it has seen that the task was sent back.
    if (task.sentBack && reading.seen.revision === task.revision) reading.markSeen();
    setEdits({ revision: task.revision, data: {} });
  }
  const revise = task.viewerCan.revise && !edits ? startRevising : undefined;

  function look() {
    flushSync(reading.markSeen);
    scrollTo(0, 0);
    top.current?.focus({ preventScroll: true });
  }

  return (
    <Page
      title={task.title}
      parent={{ href: "/tasks", title: "All tasks" }}
      crumb={task.ref ?? task.workflow.title}
      actions={
        <>
          {revise && !task.sentBack && <button onClick={revise}>Revise</button>}
          {task.viewerCan.cancel && <CancelTask task={task} />}
        </>
      }
    >
      {reading.changedByOthers && !task.outcome && <ChangeNotice task={task} reading={reading} onLook={look} />}
      <div className="split">
        <div className="stack wide" ref={top} tabIndex={-1}>
          <Heading task={task} history={history} />
          <SentBack task={task} history={history} onRevise={revise} />
          <Changes task={task} history={history} readRevision={reading.readRevision} />
          {edits ? (
            <Suspense fallback={<Skeleton />}>
              <Revise
                task={task}
                history={history}
                reading={reading}
                edits={edits}
                onChange={setEdits}
                onClose={discardEdits}
              />
            </Suspense>
          ) : (
            <Content task={task} />
          )}
          <ProgressBox task={task} reading={reading} revising={edits !== null} />
          <Timeline task={task} history={history} />
        </div>
        <Sidebar task={task} reading={reading} />
      </div>
    </Page>
  );
}

function Heading({ task, history }: TaskWithHistory) {
  return (
    <div className="heading">
      <h1 dir="auto">{task.title}</h1>
      <p className="byline">
        <StatusBadge task={task} />
        <Person person={requester(task)} />
        <span className="muted">
          asked <Ago at={task.createdAt} />
          {task.requestedFor && <> through {task.author.name}</>}
          {task.revision > 1 && <> · revision {task.revision}</>}
        </span>
      </p>
      {task.overridden && <Override task={task} history={history} />}
    </div>
  );
}

/** Names the manager's move that marked the task as overridden. The task may have gone on normally since. */
function Override({ task, history }: TaskWithHistory) {
  const move = history
    .filter((event) => event.__typename === "TaskEvent")
    .findLast(({ type, cause }) => type === "TASK_MOVED" && cause === "MANUAL");
  if (!move) return null;
  return (
    <p className="note warn">
      <TriangleAlert />
      {move.actor?.name} moved this task by hand to {stepTitle(task.workflow, move.step ?? "")}, so it may have skipped
      approvals before that step.
    </p>
  );
}

function ChangeNotice({ task, reading, onLook }: { task: Task; reading: Reading; onLook: () => void }) {
  const revised = task.revision !== reading.seen.revision;
  return (
    <div className="note warn change-notice" role="alert">
      <Eye />
      <span>
        This task {revised ? "was revised" : `moved to ${capitalize(task.step.title)}`} while you were reading.
      </span>
      <button onClick={onLook}>{revised ? "Show what changed" : "Look again"}</button>
    </div>
  );
}
