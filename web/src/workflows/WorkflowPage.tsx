import { Link, useSearchParams } from "wouter";
import { WorkflowDocument, type WorkflowQuery } from "../api/generated";
import { useGraph } from "../api/hooks";
import { useMay } from "../auth/rights";
import { WorkflowCalendars } from "../calendars/WorkflowCalendars";
import { NotFound, Page } from "../ui/Page";
import { Loaded } from "../ui/states";
import { DateTime } from "../ui/Time";
import { capitalize } from "../ui/words";
import { ArchiveButton } from "./ArchiveButton";
import { Charts } from "./Charts";
import { useFreshWorkflows } from "./fresh";
import { LazyDiagram } from "./LazyDiagram";
import { Ways } from "./Ways";

type Workflow = NonNullable<WorkflowQuery["workflow"]>;

export default function WorkflowPage({ name }: { name: string }) {
  const [params] = useSearchParams();
  const version = Number.parseInt(params.get("version") ?? "") || null;
  useFreshWorkflows(WorkflowDocument);
  return (
    <Loaded query={useGraph(WorkflowDocument, { name, version })}>
      {({ workflow, newest }) =>
        workflow && newest ? (
          <Version workflow={workflow} newest={newest.version} />
        ) : (
          <NotFound>There is no such workflow or version.</NotFound>
        )
      }
    </Loaded>
  );
}

function Version({ workflow, newest }: { workflow: Workflow; newest: number }) {
  const mayEdit = useMay("administer");
  const [, setParams] = useSearchParams();
  const { name, version } = workflow;
  return (
    <Page
      title={workflow.title}
      crumb={name}
      parent={{ href: "/workflows", title: "Workflows" }}
      actions={
        <>
          <ArchiveButton name={name} archived={workflow.archived} />
          {mayEdit && (
            <Link
              href={version === newest ? `/editor/${name}` : `/editor/${name}?version=${version}`}
              className="button"
            >
              Edit
            </Link>
          )}
          {workflow.viewerCanCreate && (
            <Link href={`/new/${name}`} className="button primary">
              Start a task
            </Link>
          )}
        </>
      }
    >
      <div className="split">
        <div className="stack wide">
          <div className="heading">
            <h1>{workflow.title}</h1>
            {workflow.description && <p>{workflow.description}</p>}
            <p className="byline">
              {workflow.archived && <span className="badge">Archived: takes no new tasks</span>}
              <select
                aria-label="Version"
                value={version}
                onChange={(event) => setParams({ version: event.target.value })}
              >
                {Array.from({ length: newest }, (_, age) => (
                  <option key={age} value={newest - age}>
                    Version {newest - age}
                    {age === 0 && " (newest)"}
                  </option>
                ))}
              </select>
              <span className="muted">
                applied <DateTime at={workflow.createdAt} />
              </span>
              <Link href={`/tasks?workflow=${name}`}>See its tasks</Link>
            </p>
          </div>
          <Charts workflow={workflow} />
          <Ways workflow={workflow} />
          <pre className="card source">{workflow.source}</pre>
        </div>
        <aside aria-label="Steps and seats">
          <section>
            <h2>Steps</h2>
            <LazyDiagram steps={workflow.steps} />
          </section>
          <StepSeats steps={workflow.steps.filter((step) => step.seats.length > 0)} />
          <WorkflowCalendars name={name} version={version} />
        </aside>
      </div>
    </Page>
  );
}

/** The seats as they are now, which an admin may have changed since the file was applied. */
function StepSeats({ steps }: { steps: Workflow["steps"] }) {
  if (steps.length === 0) return null;
  return (
    <section>
      <h2>Seats</h2>
      {steps.map((step) => (
        <div className="people" key={step.name}>
          <h3>{capitalize(step.title)}</h3>
          {step.seats.map(({ holder, role, required }) => (
            <p key={`${role} ${holder}`}>
              {holder} <span className="muted">{required ? role : `${role}, does not decide`}</span>
            </p>
          ))}
        </div>
      ))}
    </section>
  );
}
