import { Link } from "wouter";
import { StepsInUseDocument, type ListWorkflowFragment, type TaskRowFragment } from "../api/generated";
import { useGraph } from "../api/hooks";
import { Person } from "../ui/Avatar";
import { ErrorNote, Loaded, MorePages, Skeleton } from "../ui/states";
import { isStuck, StatusBadge } from "../ui/Status";
import { Ago, Deadline, Waiting } from "../ui/Time";
import { requester, stepTitle, taskPath } from "../ui/words";
import type { ListQuery } from "./address";
import { countLimit, useLiveTasks, useLiveTotals } from "./rows";
import { RowTiming } from "./RowTiming";
import { Summary } from "./Summary";

interface Props {
  list: ListQuery;
  workflow: ListWorkflowFragment;
  fieldNames: string[];
}

/** A column for each step. Cards cannot be dragged, because only decisions and the workflow's rules move a task. */
export function Board({ list, workflow, fieldNames }: Props) {
  // A task of an older version may be at a step that the newest one lacks.
  const hasVersions = workflow.version > 1;
  const inUse = useGraph(StepsInUseDocument, hasVersions ? { workflow: workflow.name } : null);
  useLiveTotals(StepsInUseDocument, hasVersions ? workflow.name : null);
  if (inUse.isLoading) return <Skeleton />;

  const declared = workflow.steps.filter(({ outcome }) => !(outcome && list.filter.open)).map(({ name }) => name);
  const used = inUse.data?.taskStats.flatMap(({ key }) => key ?? []) ?? [];
  const older = used.filter((step) => !workflow.steps.some(({ name }) => name === step));
  return (
    <>
      <ErrorNote error={inUse.error && new Error(`Steps of older versions may be missing: ${inUse.error.message}`)} />
      <div className="board sideways" role="group" aria-label="Board" tabIndex={0}>
        {(list.filter.step ?? [...declared, ...older]).map((step) => (
          <Column
            key={`${workflow.name} ${step}`}
            step={step}
            list={list}
            workflow={workflow}
            fieldNames={fieldNames}
          />
        ))}
      </div>
    </>
  );
}

function Column({ step, list, workflow, fieldNames }: Props & { step: string }) {
  const filter = { ...list.filter, step: [step] };
  const { query, paging } = useLiveTasks({ name: `step ${step}`, pageSize: 20 }, { filter, sort: list.sort });
  const title = stepTitle(workflow, step);
  const count = query.data?.totalCount;
  return (
    <section aria-label={title} aria-busy={query.isPlaceholderData} className={count === 0 ? "vacant" : undefined}>
      <h2>
        {title}{" "}
        <span className="muted">
          {count?.toLocaleString("en")}
          {count === countLimit && "+"}
        </span>
      </h2>
      {!workflow.steps.some(({ name }) => name === step) && <p className="hint">Not in the newest version</p>}
      <Loaded query={query}>
        {({ nodes }) => (
          <ul data-tasks>
            {nodes.map((task) => (
              <Card key={task.id} task={task} fieldNames={fieldNames} />
            ))}
          </ul>
        )}
      </Loaded>
      <MorePages query={paging} />
    </section>
  );
}

function Card({ task, fieldNames }: { task: TaskRowFragment; fieldNames: string[] }) {
  const deadline = !task.outcome && task.entry.deadline;
  // The column already names the step, but not whether a task there is cancelled, stuck or sent back.
  const isNotable = task.outcome === "CANCELLED" || isStuck(task) || task.sentBack !== null;
  return (
    <li>
      <Link href={taskPath(task.id)} className="card">
        <bdi className="title">{task.title}</bdi>
        {task.ref && <bdi className="muted">{task.ref}</bdi>}
        <Summary task={task} names={fieldNames} />
        {(isNotable || deadline) && (
          <span className="row">
            {isNotable && <StatusBadge task={task} />}
            {deadline && <Deadline at={deadline} />}
          </span>
        )}
        <RowTiming task={task} />
        <span className="facts muted">
          <Person person={requester(task)} />
          {task.closedAt ? <Ago at={task.closedAt} /> : <Waiting since={task.entry.createdAt} />}
        </span>
      </Link>
    </li>
  );
}
