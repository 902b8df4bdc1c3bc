import { Lock, Plus, X } from "lucide-react";
import { Link, useLocation } from "wouter";
import { hasCode } from "../api/client";
import {
  CreateTaskDocument,
  WorkflowDocument,
  WorkflowsDocument,
  type NewSeat,
  type WorkflowDetailFragment,
} from "../api/generated";
import { useCommand, useGraph, type Send } from "../api/hooks";
import { ScopeNote, useMay } from "../auth/rights";
import { useDraft, useViewer } from "../auth/viewer";
import { applyEdits } from "../fields/edits";
import { FormError } from "../fields/failures";
import { PersonPicker } from "../people/PersonPicker";
import { Field, useWorkflows } from "../ui/forms";
import { NotFound, Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { capitalize, stepTitle, taskPath } from "../ui/words";
import { useFreshWorkflows } from "../workflows/fresh";
import { LazyDiagram } from "../workflows/LazyDiagram";
import { WorkflowCards } from "../workflows/WorkflowList";
import { ContentFields } from "./ContentFields";
import { newIdempotencyKey } from "./drafts";
import type { Edits } from "./edits";
import { WhoIsAsked } from "./WhoIsAsked";

export default function NewTask({ name }: { name?: string }) {
  if (!useMay("request")) {
    return (
      <Page title="New task">
        <Empty icon={Lock} title="Your token cannot create tasks">
          <ScopeNote needs="request" />
        </Empty>
      </Page>
    );
  }
  return name ? <WithWorkflow name={name} /> : <ChooseWorkflow />;
}

function ChooseWorkflow() {
  useFreshWorkflows(WorkflowsDocument);
  return (
    <Page title="New task">
      <Loaded query={useWorkflows()}>
        {(workflows) => {
          const offered = workflows.filter((workflow) => workflow.viewerCanCreate);
          return offered.length > 0 ? (
            <WorkflowCards workflows={offered} base="/new" lead="What do you need approved?" />
          ) : (
            <Empty icon={Lock} title="No workflow accepts your requests">
              <p>Every task follows a workflow. An admin can add one, or make you one of its requesters.</p>
              <Link href="/workflows" className="button">
                See the workflows
              </Link>
            </Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}

function WithWorkflow({ name }: { name: string }) {
  return (
    <Loaded query={useGraph(WorkflowDocument, { name })}>
      {({ workflow }) =>
        workflow ? (
          <Page title={workflow.title} parent={{ href: "/new", title: "New task" }}>
            <div className="split">
              <CreateForm workflow={workflow} />
              <aside aria-label="Workflow">
                <section>
                  <h2>What happens next</h2>
                  {workflow.description && <p className="muted">{workflow.description}</p>}
                  <LazyDiagram steps={workflow.steps} current={workflow.steps[0]?.name} />
                </section>
              </aside>
            </div>
          </Page>
        ) : (
          <NotFound>There is no such workflow.</NotFound>
        )
      }
    </Loaded>
  );
}

interface Draft {
  edits: Edits;
  ref: string;
  requestedFor: string;
  seats: NewSeat[];
  /** Kept while a request's result is unknown, so that sending it again makes no second task. */
  idempotencyKey?: string;
}

function CreateForm({ workflow }: { workflow: WorkflowDetailFragment }) {
  const [, navigate] = useLocation();
  const { run, busy, error } = useCommand();
  const [draft, setDraft, discard] = useDraft<Draft>(`new.${workflow.name}`, {
    edits: { data: {} },
    ref: "",
    requestedFor: "",
    seats: [],
  });

  function readInput() {
    return {
      workflow: workflow.name,
      title: draft.edits.title ?? "",
      body: draft.edits.body,
      data: applyEdits(workflow.fields, {}, draft.edits.data),
      ref: draft.ref.trim() || null,
      requestedFor: draft.requestedFor.trim() || null,
      seats: draft.seats.filter((seat) => seat.holder.trim()),
    };
  }

  async function create(send: Send) {
    const input = {
      ...readInput(),
      idempotencyKey: draft.idempotencyKey ?? newIdempotencyKey(),
    };
    setDraft({ ...draft, idempotencyKey: input.idempotencyKey });
    const { createTask } = await send(CreateTaskDocument, { input }).catch((cause: unknown) => {
      if (!draft.idempotencyKey || !hasCode(cause, "CONFLICT")) throw cause;
      setDraft({ ...draft, idempotencyKey: undefined });
      throw new Error("An earlier attempt already created a task: see All tasks. Send this again to create another.");
    });
    discard();
    if (createTask) navigate(taskPath(createTask.task.id));
  }

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void run(create);
      }}
    >
      <ContentFields
        workflow={workflow}
        edits={draft.edits}
        error={error}
        onChange={(edits) => setDraft({ ...draft, edits })}
      />
      <div className="field-grid">
        <Field label="Reference" optional hint="Your own name for it, such as an order number.">
          <input value={draft.ref} onChange={(event) => setDraft({ ...draft, ref: event.target.value })} />
        </Field>
        {workflow.viewerCanProxy && (
          <Field label="Requested for" optional hint="They get an author's rights and limits.">
            <PersonPicker
              value={draft.requestedFor}
              onChange={(requestedFor) => setDraft({ ...draft, requestedFor })}
            />
          </Field>
        )}
      </div>
      <Invitations workflow={workflow} seats={draft.seats} onChange={(seats) => setDraft({ ...draft, seats })} />
      {workflow.viewerCanCreate && <WhoIsAsked workflow={workflow} readInput={readInput} />}
      <FormError
        shown={{ data: workflow.fields }}
        error={workflow.viewerCanCreate ? error : new Error(whyNotOffered(workflow))}
      />
      <div className="actions">
        <button className="primary" disabled={busy || !workflow.viewerCanCreate}>
          Create task
        </button>
      </div>
    </form>
  );
}

function whyNotOffered({ archived }: WorkflowDetailFragment) {
  return archived
    ? "This workflow is archived and takes no new tasks."
    : "You are not among this workflow's requesters.";
}

interface InvitationsProps {
  workflow: WorkflowDetailFragment;
  seats: NewSeat[];
  onChange: (seats: NewSeat[]) => void;
}

function Invitations({ workflow, seats, onChange }: InvitationsProps) {
  const offers: { step?: string; role: string; from?: string }[] = [
    ...workflow.steps.flatMap((step) => step.invitations.map((invitation) => ({ step: step.name, ...invitation }))),
    { role: "watcher" },
    { role: "collaborator" },
  ];
  const viewer = useViewer();
  const invitable = (seat: NewSeat) =>
    offers.flatMap(({ step, role, from }) => (from && step === seat.step && role === seat.role ? [from] : []));
  const describe = ({ step, role }: Omit<NewSeat, "holder">) =>
    capitalize(step ? `${role} at ${stepTitle(workflow, step)}` : role);
  return (
    <fieldset className="stack tight">
      <legend>Invite people</legend>
      {seats.map((seat, index) => (
        <div className="invitation" key={index}>
          <Field label={describe(seat)}>
            <PersonPicker
              groups={!seat.step}
              among={seat.step ? invitable(seat) : undefined}
              except={[viewer.id]}
              value={seat.holder}
              onChange={(holder) => onChange(seats.with(index, { ...seat, holder }))}
            />
          </Field>
          <button
            type="button"
            className="icon"
            aria-label={`Remove ${describe(seat)}`}
            onClick={() => onChange(seats.toSpliced(index, 1))}
          >
            <X />
          </button>
        </div>
      ))}
      <div className="row">
        {offers.map(({ step, role }, index) => (
          <button type="button" key={index} onClick={() => onChange([...seats, { step, role, holder: "" }])}>
            <Plus />
            {describe({ step, role })}
          </button>
        ))}
      </div>
    </fieldset>
  );
}
