import { useSearchParams } from "wouter";
import { useFresh } from "../api/fresh";
import {
  AddDelegationDocument,
  DelegationsDocument,
  RemoveDelegationDocument,
  type DelegationFragment,
  type PersonFragment,
} from "../api/generated";
import { useGraph, type Send } from "../api/hooks";
import { ScopeNote } from "../auth/rights";
import { useViewer } from "../auth/viewer";
import { PersonPicker } from "../people/PersonPicker";
import { DialogButton } from "../ui/Dialog";
import { Field, textOf, WorkflowOptions } from "../ui/forms";
import { Loaded } from "../ui/states";
import { DateTime, useNow } from "../ui/Time";
import { Rows, Section } from "./Section";

function add(send: Send, form: FormData, holder: string) {
  const from = textOf(form, "from");
  return send(AddDelegationDocument, {
    input: {
      holder,
      delegate: textOf(form, "delegate"),
      workflow: textOf(form, "workflow") || null,
      from: from ? new Date(from).toISOString() : null,
      until: new Date(textOf(form, "until")).toISOString(),
    },
  });
}

/** The viewer's delegations or, for an admin, those of the actor that the URL names. */
export function Delegations() {
  const viewer = useViewer();
  const [params, setParams] = useSearchParams();
  const actor = (viewer.admin && params.get("actor")) || viewer.id;
  const query = useGraph(DelegationsDocument, { actor });
  useFresh(DelegationsDocument, ["ACTOR_CHANGED"]);
  const holder = query.data?.actor;
  const own = actor === viewer.id;
  return (
    <Section
      title={own ? "Delegations" : `Delegations of ${holder?.name ?? actor}`}
      about="While someone is away, a delegate decides in their place. The history names them both."
      action={holder && <NewDelegation key={holder.id} holder={holder} />}
    >
      <ScopeNote needs="account" />
      {viewer.admin && (
        <div className="field-grid">
          <Field label="Show those of">
            <PersonPicker key={actor} defaultValue={actor} inactive onChoose={(id) => setParams({ actor: id })} />
          </Field>
        </div>
      )}
      <Loaded query={query}>
        {(result) => (
          <DelegationRows
            delegations={result.actor?.delegations ?? []}
            none={own ? "Nobody stands in for you, and you stand in for nobody." : "They have given and received none."}
          />
        )}
      </Loaded>
    </Section>
  );
}

export function NewDelegation({ holder }: { holder: PersonFragment }) {
  const own = useViewer().id === holder.id;
  return (
    <DialogButton
      label="New delegation"
      title={own ? "New delegation" : `New delegation for ${holder.name}`}
      className="primary"
      confirm="Delegate"
      needs={own ? "account" : "administer"}
      onSubmit={(send, form) => add(send, form, holder.id)}
    >
      <Field label="Delegate" hint={`Who decides in ${own ? "your place" : `the place of ${holder.name}`}.`}>
        <PersonPicker name="delegate" except={[holder.id]} required />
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
  );
}

export function DelegationRows({ delegations, none }: { delegations: DelegationFragment[]; none: string }) {
  const viewer = useViewer();
  const now = useNow();
  return (
    <Rows none={none}>
      {delegations.map(({ id, holder, delegate, workflow, from, until, uselessBecause }) => {
        const given = holder.id === viewer.id;
        const received = delegate.id === viewer.id;
        const verb = received ? "Decline" : "Remove";
        // It may have ended since it was read.
        const useless = uselessBecause ?? (Date.parse(until) < now ? "it has ended" : null);
        return (
          <li key={id}>
            <div className="grow">
              <strong>
                {received ? "You stand" : `${delegate.name} stands`} in for {given ? "you" : holder.name}
              </strong>
              <p className="muted">
                <DateTime at={from} /> to <DateTime at={until} /> · {workflow ?? "every workflow"}
              </p>
              {useless && <p className="note warn">Useless: {useless}.</p>}
            </div>
            <DialogButton
              label={verb}
              title={`${verb} this delegation`}
              confirm={verb}
              needs={given || received ? "account" : "administer"}
              danger
              onSubmit={(send) => send(RemoveDelegationDocument, { input: { delegationId: id } })}
            >
              {received ? (
                <p>
                  You will stop standing in for {holder.name}, who gets no message about this. Decisions that you have
                  already made still count.
                </p>
              ) : (
                <p>Decisions that {delegate.name} has already made still count.</p>
              )}
            </DialogButton>
          </li>
        );
      })}
    </Rows>
  );
}
