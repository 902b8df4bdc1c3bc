import { AddDelegationDocument, RemoveDelegationDocument } from "../api/generated";
import type { Send } from "../api/hooks";
import { useViewer } from "../auth/viewer";
import { DialogButton } from "../ui/Dialog";
import { ActorInput, Field, textOf, WorkflowOptions } from "../ui/forms";
import { DateTime, useNow } from "../ui/Time";
import { Rows, Section } from "./Section";

function add(send: Send, form: FormData) {
  const from = textOf(form, "from");
  return send(AddDelegationDocument, {
    input: {
      delegate: textOf(form, "delegate"),
      workflow: textOf(form, "workflow") || null,
      from: from ? new Date(from).toISOString() : null,
      until: new Date(textOf(form, "until")).toISOString(),
    },
  });
}

export function Delegations() {
  const viewer = useViewer();
  const now = useNow();
  return (
    <Section
      title="Delegations"
      about="While you are away, a delegate decides in your place. The history names you both."
      action={
        <DialogButton
          label="New delegation"
          title="New delegation"
          className="primary"
          confirm="Delegate"
          onSubmit={add}
        >
          <Field label="Delegate">
            <ActorInput name="delegate" required />
          </Field>
          <Field label="Workflow">
            <select name="workflow">
              <option value="">Every workflow</option>
              <WorkflowOptions />
            </select>
          </Field>
          <Field label="From" optional hint="Now, if left empty.">
            <input name="from" type="datetime-local" />
          </Field>
          <Field label="Until">
            <input name="until" type="datetime-local" required />
          </Field>
        </DialogButton>
      }
    >
      <Rows none="Nobody stands in for you, and you stand in for nobody.">
        {viewer.delegations.map(({ id, holder, delegate, workflow, from, until }) => {
          const given = holder.id === viewer.id;
          return (
            <li key={id}>
              <div className="grow">
                <strong>{given ? `${delegate.name} stands in for you` : `You stand in for ${holder.name}`}</strong>
                <p className="muted">
                  <DateTime at={from} /> to <DateTime at={until} /> · {workflow ?? "every workflow"}
                </p>
              </div>
              {Date.parse(until) < now && <span className="badge">Ended</span>}
              {(given || viewer.admin) && (
                <DialogButton
                  label="Remove"
                  title="Remove this delegation"
                  confirm="Remove"
                  danger
                  onSubmit={(send) => send(RemoveDelegationDocument, { input: { delegationId: id } })}
                >
                  <p>Decisions that {delegate.name} has already made still count.</p>
                </DialogButton>
              )}
            </li>
          );
        })}
      </Rows>
    </Section>
  );
}
