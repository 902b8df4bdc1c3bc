import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import {
  ActorsDocument,
  BindActorDocument,
  SaveActorDocument,
  TokensDocument,
  type ActorDetailFragment,
  type ActorKind,
} from "../api/generated";
import { usePages, type Send } from "../api/hooks";
import { formatJson, members, parseTyped } from "../api/json";
import { loadConfig } from "../auth/config";
import { Avatar } from "../ui/Avatar";
import { DialogButton } from "../ui/Dialog";
import { Checkbox, Field, textOf } from "../ui/forms";
import { Loaded, MorePages } from "../ui/states";
import { useSettled } from "../ui/store";
import { enumLabel } from "../ui/words";
import { Rows, Section } from "./Section";

const kinds: ActorKind[] = ["HUMAN", "AGENT", "SERVICE"];

async function save(send: Send, form: FormData, before?: ActorDetailFragment) {
  await send(SaveActorDocument, {
    input: {
      id: textOf(form, "id"),
      name: textOf(form, "name") || null,
      kind: textOf(form, "kind") as ActorKind,
      email: textOf(form, "email"),
      attributes: parseTyped("Attributes", textOf(form, "attributes") || "{}"),
      active: form.has("active"),
      admin: form.has("admin"),
      auditor: form.has("auditor"),
    },
  });
  const subject = textOf(form, "subject");
  if (form.has("subject") && subject !== (before?.identity?.subject ?? "")) {
    const identity = subject ? { issuer: textOf(form, "issuer"), subject } : null;
    await send(BindActorDocument, { input: { actor: textOf(form, "id"), identity } });
  }
}

/** The API saves over an actor of the same id, which nobody pressing "New" intends. */
async function create(send: Send, form: FormData) {
  const id = textOf(form, "id");
  if ((await send(TokensDocument, { actor: id })).actor)
    throw new Error(`There is already an actor with the id ${id}.`);
  return save(send, form);
}

export function Actors() {
  const [search, setSearch] = useState("");
  const actors = usePages(ActorsDocument, { search: useSettled(search, 150) || null }, (result) => result.actors);
  return (
    <Section
      title="Actors"
      about="The people, agents and services that can sign in."
      action={
        <DialogButton label="New actor" title="New actor" className="primary" confirm="Create actor" onSubmit={create}>
          <ActorFields />
        </DialogButton>
      }
    >
      <input
        type="search"
        aria-label="Search actors"
        placeholder="Search actors"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Loaded query={actors}>
        {({ nodes }) => (
          <Rows none="No actor matches.">
            {nodes.map((actor) => (
              <li key={actor.id}>
                <Avatar person={actor} />
                <div className="grow">
                  <strong>{actor.name}</strong>{" "}
                  <span className="muted">{[actor.id, actor.groups.join(", ")].filter(Boolean).join(" · ")}</span>
                </div>
                {actor.kind !== "HUMAN" && <span className="badge">{enumLabel(actor.kind)}</span>}
                {actor.admin && <span className="badge accent">Admin</span>}
                {actor.auditor && <span className="badge accent">Auditor</span>}
                {!actor.active && <span className="badge warn">Inactive</span>}
                <div className="actions">
                  <Link className="button" href={`/settings/tokens?actor=${encodeURIComponent(actor.id)}`}>
                    Tokens
                  </Link>
                  <DialogButton
                    label="Edit"
                    title={`Edit ${actor.name}`}
                    confirm="Save"
                    onSubmit={(send, form) => save(send, form, actor)}
                  >
                    <ActorFields actor={actor} />
                  </DialogButton>
                </div>
              </li>
            ))}
          </Rows>
        )}
      </Loaded>
      <MorePages query={actors} />
    </Section>
  );
}

function ActorFields({ actor }: { actor?: ActorDetailFragment }) {
  const oidc = useQuery({ queryKey: ["config"], queryFn: loadConfig }).data?.oidc;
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
              <option key={kind} value={kind}>
                {enumLabel(kind)}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Mail address" optional>
          <input name="email" type="email" defaultValue={actor?.email ?? ""} autoComplete="off" />
        </Field>
      </div>
      <Field label="Attributes" optional hint="A JSON object of facts that workflows can read.">
        <textarea
          name="attributes"
          className="mono"
          rows={3}
          placeholder='{"manager": "ana"}'
          defaultValue={members(actor?.attributes).size > 0 ? formatJson(actor?.attributes) : ""}
        />
      </Field>
      {oidc && (
        <>
          <input type="hidden" name="issuer" value={oidc.issuer} />
          <Field
            label="Single sign-on subject"
            optional
            hint="The provider's sub claim of whoever signs in as this actor."
          >
            <input name="subject" defaultValue={actor?.identity?.subject} autoComplete="off" autoCapitalize="none" />
          </Field>
        </>
      )}
      <div className="stack tight">
        <Checkbox name="active" label="Active: may sign in and decide" defaultChecked={actor?.active ?? true} />
        <Checkbox name="auditor" label="Auditor: may read every task and event" defaultChecked={actor?.auditor} />
        <Checkbox name="admin" label="Admin: may change anything" defaultChecked={actor?.admin} />
      </div>
    </>
  );
}
