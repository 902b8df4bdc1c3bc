import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleX, Lock, TriangleAlert } from "lucide-react";
import { useRef } from "react";
import { useLocation } from "wouter";
import { ApplyWorkflowDocument, CheckWorkflowDocument, WorkflowDocument } from "../api/generated";
import { useCommand, useConnection, useGraph, type Send } from "../api/hooks";
import { useDraft, useViewer } from "../auth/viewer";
import { NotFound, Page } from "../ui/Page";
import { Empty, ErrorNote, Loaded } from "../ui/states";
import { useSettled } from "../ui/store";
import { capitalize } from "../ui/words";
import { CodeEditor, type EditorHandle } from "./CodeEditor";

const starter = (approver: string) => `name: my-workflow
title: My workflow
steps:
  - name: review
    seats:
      approver: [${JSON.stringify(approver)}]
    gates:
      - to: rejected
        need: [{role: approver, rejections: 1}]
      - to: approved
        need: [{role: approver, approvals: 1}]
  - name: approved
    outcome: approved
  - name: rejected
    outcome: rejected
`;

export default function EditWorkflow({ name }: { name?: string }) {
  const viewer = useViewer();
  if (!viewer.admin) {
    return (
      <Page title="Workflow editor">
        <Empty icon={Lock} title="Only admins edit workflows" />
      </Page>
    );
  }
  return name ? <Existing name={name} /> : <Editor stored={starter(viewer.id)} />;
}

function Existing({ name }: { name: string }) {
  return (
    <Loaded query={useGraph(WorkflowDocument, { name })}>
      {({ workflow }) =>
        workflow ? <Editor name={name} stored={workflow.source} /> : <NotFound>There is no such workflow.</NotFound>
      }
    </Loaded>
  );
}

function Editor({ name, stored }: { name?: string; stored: string }) {
  const [, navigate] = useLocation();
  const { send } = useConnection();
  const { run, busy, error } = useCommand();
  const editor = useRef<EditorHandle>(null);
  const [draft, setDraft, discard] = useDraft<{ source: string; base: string } | null>(`workflow.${name ?? ""}`, null);
  const source = draft?.source ?? stored;
  const settled = useSettled(source, 250);
  const check = useQuery({
    queryKey: ["check", settled],
    queryFn: async () => (await send(CheckWorkflowDocument, { source: settled })).checkWorkflow,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const problems = check.data?.problems;

  async function apply(send: Send) {
    const { applyWorkflow } = await send(ApplyWorkflowDocument, { input: { source } });
    discard();
    if (applyWorkflow) navigate(`/workflows/${applyWorkflow.workflow.name}`);
  }

  return (
    <Page
      title={name ? `Edit ${name}` : "New workflow"}
      parent={{ href: "/workflows", title: "Workflows" }}
      actions={
        <>
          {draft && <button onClick={discard}>Discard</button>}
          <button className="primary" disabled={busy || check.data?.ok === false} onClick={() => void run(apply)}>
            Apply
          </button>
        </>
      }
    >
      <div className="split">
        <div className="stack">
          {draft && draft.base !== stored && (
            <p className="note warn" role="alert">
              A newer version was applied after you began. Applying yours would undo its changes.
            </p>
          )}
          <ErrorNote error={error} />
          <CodeEditor
            ref={editor}
            source={source}
            problems={problems}
            onChange={(text) => setDraft({ source: text, base: draft?.base ?? stored })}
          />
        </div>
        <aside aria-label="Problems">
          <section aria-live="polite">
            <h2>Problems</h2>
            <ErrorNote error={check.error} />
            {problems?.length === 0 && (
              <p className="row good">
                <CircleCheck /> None found
              </p>
            )}
            {problems?.map((problem, index) => (
              <button className="problem" key={index} onClick={() => editor.current?.goTo(problem)}>
                {problem.severity === "ERROR" ? <CircleX className="bad" /> : <TriangleAlert className="warn" />}
                <span>
                  <span className="muted">Line {problem.line}:</span> {capitalize(problem.message)}
                </span>
              </button>
            ))}
          </section>
          <p className="hint">
            Applying makes the next version of the workflow that the file names. Running tasks keep theirs.
          </p>
        </aside>
      </div>
    </Page>
  );
}
