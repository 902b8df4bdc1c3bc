import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { SaveActorDocument, type ActorDetailFragment, type ActorKind } from "../api/generated";
import type { Send } from "../api/hooks";
import { formatJson, members, parseTyped } from "../api/json";
import { loadConfig } from "../auth/config";
import { useMay } from "../auth/rights";
import { useViewer } from "../auth/viewer";
import { DialogButton } from "../ui/Dialog";
import { EditConflict } from "../ui/EditConflict";
import { Checkbox, Field, ifChanged, textOf } from "../ui/forms";
import { enumLabel } from "../ui/words";
import { Lockout } from "./Lockout";

const builtInAdmin = "admin";
const kinds: ActorKind[] = ["HUMAN", "AGENT", "SERVICE"];

/** What the form shows for an actor that does not exist yet. */
const blank: ActorDetailFragment = {
  id: "",
  name: "",
  kind: "HUMAN",
  email: null,
  attributes: {},
  identity: null,
  admin: false,
  auditor: false,
  active: true,
  groups: [],
};

/**
 * Sends only what differs from the actor that the form showed, so that it undoes nobody else's change.
 * It is one command, so a refusal changes nothing.
 */
function save(send: Send, form: FormData, shown: ActorDetailFragment) {
  const id = textOf(form, "id");
  const shownAttributes = shown.attributes ?? {};
  const attributes = ifChanged(parseTyped("Attributes", textOf(form, "attributes") || "{}"), shownAttributes);
  const flag = (name: "active" | "admin" | "auditor") =>
    shown.id === builtInAdmin ? undefined : ifChanged(form.has(name), shown[name]);
  return send(SaveActorDocument, {
    input: {
      id,
      name: ifChanged(textOf(form, "name"), shown.name.trim()) || undefined,
      kind: ifChanged(textOf(form, "kind") as ActorKind, shown.kind),
      email: ifChanged(textOf(form, "email"), shown.email ?? ""),
      attributes,
      expectedAttributes: attributes === undefined ? undefined : shownAttributes,
      active: flag("active"),
      admin: flag("admin"),
      auditor: flag("auditor"),
      createOnly: shown === blank,
      binding: bindingIn(form, shown),
    },
  });
}

/** The change to the actor's single sign-on identity, if there is one. */
function bindingIn(form: FormData, shown: ActorDetailFragment) {
  const subject = textOf(form, "subject");
  if (!form.has("subject") || subject === (shown.identity?.subject ?? "")) return undefined;
  return { identity: subject ? { issuer: textOf(form, "issuer"), claim: textOf(form, "claim"), subject } : null };
}

export function NewActor() {
  return (
    <DialogButton
      label="New actor"
      title="New actor"
      className="primary"
      confirm="Create actor"
      needs="directory"
      onSubmit={(send, form) => save(send, form, blank)}
    >
      <ActorFields />
    </DialogButton>
  );
}

export function EditActor({ actor }: { actor: ActorDetailFragment }) {
  const [shown, setShown] = useState(actor);
  return (
    <DialogButton
      label="Edit"
      title={`Edit ${actor.name}`}
      confirm="Save"
      needs={actor.admin || actor.auditor ? "administer" : "directory"}
      onOpen={() => setShown(actor)}
      onSubmit={(send, form) => save(send, form, shown)}
    >
      <ActorFields actor={shown} />
      {formatJson(actor.attributes) !== formatJson(shown.attributes) && (
        <EditConflict
          what="Someone else has changed the attributes to these."
          onKeepMine={() => setShown({ ...shown, attributes: actor.attributes })}
        >
          <pre className="card source">{formatJson(actor.attributes ?? {})}</pre>
        </EditConflict>
      )}
    </DialogButton>
  );
}

function ActorFields({ actor }: { actor?: ActorDetailFragment }) {
  const mayAdminister = useMay("administer");
  return (
    <>
      <div className="field-grid">
        <Field label="Id">
          <input
            name="id"
            required
            readOnly={!!actor}
            defaultValue={actor?.id}
            autoComplete="off"
            autoCapitalize="none"
          />
        </Field>
        <Field label="Name">
          <input name="name" defaultValue={actor?.name} autoComplete="off" />
        </Field>
        <Field label="Kind">
          <select name="kind" defaultValue={actor?.kind}>
            {kinds.map((kind) => (
              <option key={kind} value={kind} disabled={actor && !mayAdminister && kind !== actor.kind}>
                {enumLabel(kind)}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Mail address" optional>
          <input name="email" type="email" defaultValue={actor?.email ?? ""} autoComplete="off" />
        </Field>
      </div>
      <Field label="Attributes" optional hint="A JSON object of values that workflows can read.">
        <textarea
          name="attributes"
          className="mono"
          rows={3}
          placeholder='{"manager": "ana"}'
          defaultValue={members(actor?.attributes).size > 0 ? formatJson(actor?.attributes) : ""}
        />
      </Field>
      <AccessFields actor={actor ?? blank} />
    </>
  );
}

/** The fields that say whether an actor may sign in, and with which rights. */
function AccessFields({ actor }: { actor: ActorDetailFragment }) {
  const oidc = useQuery({ queryKey: ["config"], queryFn: loadConfig }).data?.oidc;
  const mayAdminister = useMay("administer");
  const mayBind = useMay("operate");
  const isViewer = useViewer().id === actor.id;
  const boundTo = actor.identity?.subject ?? "";
  const [subject, setSubject] = useState(boundTo);
  const [active, setActive] = useState(actor.active);
  const [admin, setAdmin] = useState(actor.admin);
  if (actor.id === builtInAdmin) return <p className="hint">This built-in actor is always an active admin.</p>;
  return (
    <>
      {oidc && mayBind && (
        <>
          <input type="hidden" name="issuer" value={oidc.issuer} />
          <input type="hidden" name="claim" value={oidc.subjectClaim ?? "sub"} />
          <Field
            label="Single sign-on subject"
            optional
            hint={`To bind someone to this actor, enter their ${oidc.subjectClaim ?? "sub"} claim from the provider.`}
          >
            <input
              name="subject"
              value={subject}
              onChange={(event) => setSubject(event.target.value)}
              autoComplete="off"
              autoCapitalize="none"
            />
          </Field>
        </>
      )}
      <div className="stack tight">
        <Checkbox
          name="active"
          label="Active: may sign in and decide"
          checked={active}
          onChange={(event) => setActive(event.target.checked)}
        />
        {mayAdminister && (
          <>
            <Checkbox name="auditor" label="Auditor: may read every task and event" defaultChecked={actor.auditor} />
            <Checkbox
              name="admin"
              label="Admin: may change anything"
              checked={admin}
              onChange={(event) => setAdmin(event.target.checked)}
            />
          </>
        )}
      </div>
      {isViewer && (
        <Lockout
          warnings={[
            !active &&
              "You are deactivating yourself. You will be signed out, and all of your tokens will stop working.",
            !admin && "You are giving up your own admin right, and cannot take it back yourself.",
            boundTo !== "" &&
              subject.trim() !== boundTo &&
              "Your single sign-on account will stop signing in as you, and the tokens that it made may end.",
          ]}
        />
      )}
    </>
  );
}
