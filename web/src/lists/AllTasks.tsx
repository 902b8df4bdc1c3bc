import { CheckCheck, Columns3, ListChecks, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link, Redirect, useLocation, useSearchParams } from "wouter";
import { ListWorkflowDocument, type ListWorkflowFragment } from "../api/generated";
import { useGraph } from "../api/hooks";
import { useViewer } from "../auth/viewer";
import "../styles/fields.css";
import "../styles/finding.css";
import { useWorkflows } from "../ui/forms";
import { Page } from "../ui/Page";
import { Empty, Failure, Loaded, MorePages, Skeleton } from "../ui/states";
import { useDebounced } from "../ui/store";
import { fromOlderAddress, readAddress, withChanges, type ListQuery } from "./address";
import { Board } from "./Board";
import { Download } from "./Download";
import { Filters } from "./Filters";
import { useKeptPlace } from "./place";
import { countOfTasks, useLiveTasks } from "./rows";
import { TaskList } from "./TaskList";
import { TaskTable, useFitsTable } from "./TaskTable";

/** Every task the viewer may see, or with `stuck` those that waiting will not help. The URL says which, and how. */
export default function AllTasks({ stuck }: { stuck?: boolean }) {
  const viewer = useViewer();
  const [path] = useLocation();
  const [params, setParams] = useSearchParams();
  const name = params.get("workflow");
  const found = useGraph(ListWorkflowDocument, name ? { name } : null);
  const workflow = found.data?.workflow ?? undefined;
  const change = (changes: Record<string, string>) => setParams(withChanges(params, changes), { replace: true });
  const words = useDebounced(params.get("q") ?? "", 150);
  const clear = <button onClick={() => setParams({})}>Clear the filters</button>;
  useKeptPlace();

  const rewritten = fromOlderAddress(params, viewer.id);
  if (rewritten) return <Redirect to={`${path}?${rewritten}`} replace />;

  function read(): ListQuery | Error {
    if (name && !workflow) return new Error(`There is no workflow called "${name}".`);
    try {
      const { filter, sort } = readAddress(withChanges(params, { q: words }), workflow?.fields ?? []);
      return { filter: stuck ? { ...filter, stuck: true } : filter, sort };
    } catch (error) {
      return error as Error;
    }
  }
  const list = read();

  function results() {
    if (name && !found.data)
      return found.error ? <Failure error={found.error} onRetry={found.refetch} /> : <Skeleton />;
    if (list instanceof Error) {
      return (
        <div role="alert">
          <Empty icon={SearchX} title="These filters cannot be used">
            <p>{list.message}</p>
            {clear}
          </Empty>
        </div>
      );
    }
    if (params.get("view") === "board") {
      if (!workflow) return <ChooseWorkflow onChoose={(chosen) => change({ workflow: chosen })} />;
      return <Board list={list} workflow={workflow} fieldNames={fieldsToShow(workflow, list)} />;
    }
    const filtered = [...params.keys()].some((param) => param !== "sort");
    const noMatch = (
      <Empty icon={SearchX} title="No task matches">
        {clear}
      </Empty>
    );
    return (
      <Rows
        list={list}
        workflow={workflow}
        stuck={stuck}
        empty={filtered ? noMatch : <NoTasks stuck={stuck} />}
        onSort={(sort) => change({ sort })}
      />
    );
  }

  return (
    <Page
      title={stuck ? "Stuck" : "All tasks"}
      actions={!(list instanceof Error) && <Download filter={list.filter} name={name || "tasks"} />}
    >
      <Filters params={params} workflow={workflow} stuck={stuck} onChange={change} />
      {results()}
    </Page>
  );
}

/** A workflow's summary fields, and then those that the list is filtered or sorted on. */
function fieldsToShow(workflow: ListWorkflowFragment, { filter, sort }: ListQuery): string[] {
  const used = [...(filter.data ?? []), sort].flatMap(({ field }) => field ?? []);
  return [...new Set([...workflow.summary, ...used])];
}

interface RowsProps {
  list: ListQuery;
  workflow?: ListWorkflowFragment;
  stuck?: boolean;
  empty: ReactNode;
  onSort: (sort: string) => void;
}

function Rows({ list, workflow, stuck, empty, onSort }: RowsProps) {
  const { query, paging } = useLiveTasks({ name: "tasks", pageSize: 50 }, list);
  const fitsTable = useFitsTable();
  const fieldNames = workflow && fieldsToShow(workflow, list);
  const columns = fieldNames?.flatMap((name) => workflow?.fields.find((field) => field.name === name) ?? []) ?? [];
  return (
    <Loaded query={query}>
      {({ nodes, totalCount }) =>
        nodes.length === 0 ? (
          empty
        ) : (
          <div aria-busy={query.isPlaceholderData}>
            <p className="list-title">{countOfTasks(totalCount)}</p>
            {columns.length > 0 && fitsTable && !stuck ? (
              <TaskTable tasks={nodes} fields={columns} sort={list.sort} onSort={onSort} />
            ) : (
              <TaskList tasks={nodes} waiting={stuck} fieldNames={fieldNames} />
            )}
            <MorePages query={paging} />
          </div>
        )
      }
    </Loaded>
  );
}

function NoTasks({ stuck }: { stuck?: boolean }) {
  return stuck ? (
    <Empty icon={CheckCheck} title="Nothing is stuck">
      <p>A task appears here when waiting will not help, together with what to fix.</p>
    </Empty>
  ) : (
    <Empty icon={ListChecks} title="No tasks yet">
      <p>Tasks that you ask for, decide on or watch appear here.</p>
      <Link href="/new" className="button primary">
        Create a task
      </Link>
    </Empty>
  );
}

function ChooseWorkflow({ onChoose }: { onChoose: (name: string) => void }) {
  return (
    <Loaded query={useWorkflows()}>
      {(workflows) => (
        <Empty icon={Columns3} title="Choose a workflow">
          <p>A board has a column for each step of one workflow.</p>
          {workflows.map(({ name, title }) => (
            <button key={name} className="wraps" onClick={() => onChoose(name)}>
              {title}
            </button>
          ))}
        </Empty>
      )}
    </Loaded>
  );
}
