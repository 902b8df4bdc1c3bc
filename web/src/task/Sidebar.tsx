import { Download } from "lucide-react";
import { Link } from "wouter";
import { CopyButton } from "../ui/Dialog";
import { LazyDiagram } from "../workflows/LazyDiagram";
import type { Task } from "./load";
import { ClearDecisions, DeleteTask, MoveTask, SupersedeDecisions } from "./Manage";
import { People } from "./People";
import type { Reading } from "./reading";

export function Sidebar({ task, reading }: { task: Task; reading: Reading }) {
  const { workflow } = task;
  return (
    <aside aria-label="Details">
      <section>
        <h2>Workflow</h2>
        <p>
          <Link href={`/workflows/${workflow.name}?version=${workflow.version}`}>{workflow.title}</Link>{" "}
          <span className="muted">version {workflow.version}</span>
        </p>
        <LazyDiagram steps={workflow.steps} current={task.step.name} />
      </section>
      <People task={task} />
      {task.receipt && (
        <section>
          <h2>Receipt</h2>
          <p className="muted">A signed statement of this task's content, outcome and deciders.</p>
          <div className="row">
            <a className="button" download={`receipt-${task.id}.jws`} href={`data:application/jose,${task.receipt}`}>
              <Download />
              Download
            </a>
            <CopyButton text={task.receipt} />
          </div>
        </section>
      )}
      {task.viewerCan.manage && (
        <section>
          <h2>Manage</h2>
          <div className="row">
            <MoveTask task={task} reading={reading} />
            <DeleteTask task={task} />
            {!task.outcome && task.decisions.nodes.length > 0 && <SupersedeDecisions task={task} />}
            {!task.outcome && <ClearDecisions task={task} />}
          </div>
        </section>
      )}
    </aside>
  );
}
