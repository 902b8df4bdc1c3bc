import { Workflow } from "lucide-react";
import { Link } from "wouter";
import { WorkflowsDocument, type WorkflowsQuery } from "../api/generated";
import { useMay } from "../auth/rights";
import { useWorkflows } from "../ui/forms";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Ago } from "../ui/Time";
import { useFreshWorkflows } from "./fresh";

export default function WorkflowList() {
  const mayEdit = useMay("administer");
  useFreshWorkflows(WorkflowsDocument);
  return (
    <Page
      title="Workflows"
      actions={
        mayEdit && (
          <Link href="/editor" className="button primary">
            New workflow
          </Link>
        )
      }
    >
      <Loaded query={useWorkflows()}>
        {(workflows) =>
          workflows.length > 0 ? (
            <WorkflowCards
              workflows={[...workflows].sort((a, b) => Number(a.archived) - Number(b.archived))}
              base="/workflows"
            />
          ) : (
            <Empty icon={Workflow} title="No workflows yet">
              <p>A workflow says who must approve what, and in which order. Admins write them.</p>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

interface Props {
  workflows: WorkflowsQuery["workflows"]["nodes"];
  base: string;
  lead?: string;
}

export function WorkflowCards({ workflows, base, lead }: Props) {
  return (
    <div className="column stack">
      {lead && <h2>{lead}</h2>}
      <ul className="cards">
        {workflows.map(({ name, title, description, version, createdAt, archived }) => (
          <li key={name}>
            <Link href={`${base}/${name}`} className="card">
              <strong>
                {title} {archived && <span className="badge">Archived</span>}
              </strong>
              <span className="muted grow">{description}</span>
              {!lead && (
                <span className="hint">
                  <code>{name}</code> · version {version} · <Ago at={createdAt} />
                </span>
              )}
            </Link>
          </li>
        ))}
      </ul>
    </div>
  );
}
