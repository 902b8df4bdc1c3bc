import { useState } from "react";
import { useSearchParams } from "wouter";
import { useFresh } from "../api/fresh";
import {
  CreateTokenDocument,
  RevokeTokenDocument,
  TokensDocument,
  type CreateTokenMutation,
  type Scope,
  type TokenDetailFragment,
  type TokensQuery,
} from "../api/generated";
import { useGraph, type Send } from "../api/hooks";
import { ScopeNote } from "../auth/rights";
import { useViewer } from "../auth/viewer";
import { DialogButton, SecretDialog } from "../ui/Dialog";
import { Checkbox, Field, textOf } from "../ui/forms";
import { Loaded } from "../ui/states";
import { Ago, DateTime, useNow } from "../ui/Time";
import { enumLabel } from "../ui/words";
import { Lockout } from "./Lockout";
import { Rows, Section } from "./Section";
import { chosenExpiry, TokenExpiry } from "./TokenExpiry";

const scopeLabels: Record<Scope, string> = {
  REQUEST: "Create, revise, submit and cancel tasks",
  DECIDE: "Decide",
  WORK: "Run jobs",
  MANAGE: "Manage tasks",
  DIRECTORY: "Manage actors and groups, for SCIM (alone, it reads nothing else)",
};

/** The viewer's tokens or, for an admin, those of the actor that the URL names. */
export function Tokens() {
  const viewer = useViewer();
  const [params] = useSearchParams();
  const actor = (viewer.admin && params.get("actor")) || viewer.id;
  const [created, setCreated] = useState<CreateTokenMutation["createToken"]>(null);
  const query = useGraph(TokensDocument, { actor });
  useFresh(TokensDocument, ["TOKEN_CHANGED"]);

  async function create(send: Send, form: FormData) {
    const { createToken } = await send(CreateTokenDocument, {
      input: {
        actor,
        label: textOf(form, "label"),
        expiresAt: chosenExpiry(form),
        scopes: form.has("limited") ? (form.getAll("scope") as Scope[]) : null,
        actAs: form.has("actAs"),
      },
    });
    setCreated(createToken);
  }

  return (
    <Section
      title={actor === viewer.id ? "Your tokens" : `Tokens of ${query.data?.actor?.name ?? actor}`}
      about="A token signs in to this console, the command line and the API."
      action={
        <DialogButton
          label="New token"
          title="New token"
          className="primary"
          confirm="Create token"
          needs="account"
          onSubmit={create}
        >
          <TokenFields />
        </DialogButton>
      }
    >
      <ScopeNote needs="account" />
      {created && (
        <SecretDialog title="The new token" secret={created.secret} onClose={() => setCreated(null)}>
          <p>
            {created.token.expiresAt ? (
              <>
                It expires <DateTime at={created.token.expiresAt} />.
              </>
            ) : (
              "It never expires."
            )}
          </p>
        </SecretDialog>
      )}
      <Loaded query={query}>
        {({ actor: owner, viewerTokenId }) => (
          <Rows none={owner ? "No tokens." : `There is no actor with the id ${actor}.`}>
            {owner?.tokens.map((token) => (
              <Token key={token.id} token={token} owner={owner} inUse={token.id === viewerTokenId} />
            )) ?? []}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

interface TokenProps {
  token: TokenDetailFragment;
  owner: NonNullable<TokensQuery["actor"]>;
  inUse: boolean;
}

function Token({ token, owner, inUse }: TokenProps) {
  const own = useViewer().id === owner.id;
  const now = useNow();
  const { id, label, scopes, actAs, createdAt, expiresAt } = token;
  const hasExpired = ({ expiresAt }: TokenDetailFragment) => expiresAt !== null && Date.parse(expiresAt) < now;
  // Only a token without scopes can make a new one. Someone who has single sign-on needs none.
  const usable = owner.tokens.filter((other) => !other.scopes && !hasExpired(other));
  const last = !owner.identity && usable.length === 1 && usable[0]?.id === id;
  return (
    <li>
      <div className="grow">
        <strong>{label || "Unnamed"}</strong>
        <p className="muted">
          Created <Ago at={createdAt} /> ·{" "}
          {expiresAt ? (
            <>
              {hasExpired(token) ? "expired" : "expires"} <DateTime at={expiresAt} />
            </>
          ) : (
            "never expires"
          )}
        </p>
      </div>
      {inUse && <span className="badge accent">In use here</span>}
      {actAs && <span className="badge warn">Acts as others</span>}
      <span className="badge">{describeRights(scopes)}</span>
      <div className="actions">
        <DialogButton
          label="Revoke"
          title={`Revoke ${label || "this token"}`}
          confirm="Revoke"
          needs="account"
          danger
          onSubmit={(send) => send(RevokeTokenDocument, { input: { tokenId: id } })}
        >
          <p>Whatever uses it is signed out within seconds.</p>
          {last && !own && <p className="note warn">It is the last token with all rights that {owner.name} has.</p>}
          <Lockout
            warnings={[
              inUse && "You are signed in with this token, so you will be signed out.",
              last && own && "It is your last token with all rights. Make a new one first, or you may not get back in.",
            ]}
          />
        </DialogButton>
      </div>
    </li>
  );
}

function describeRights(scopes: Scope[] | null) {
  if (!scopes) return "All rights";
  if (scopes.join() === "DIRECTORY") return "Directory";
  return ["Read", ...scopes.map(enumLabel)].join(", ");
}

function TokenFields() {
  const { admin } = useViewer();
  const [limited, setLimited] = useState(false);
  return (
    <>
      <Field label="Label" hint="What will use it.">
        <input name="label" required autoComplete="off" />
      </Field>
      <TokenExpiry />
      <Checkbox
        name="limited"
        label="Limit what it may do"
        checked={limited}
        onChange={(event) => setLimited(event.target.checked)}
      />
      {limited && (
        <fieldset className="stack tight">
          <legend>It may read, and also</legend>
          {Object.entries(scopeLabels)
            .filter(([scope]) => admin || scope !== "DIRECTORY")
            .map(([scope, label]) => (
              <Checkbox key={scope} name="scope" value={scope} label={label} />
            ))}
        </fieldset>
      )}
      {admin && <Checkbox name="actAs" label="Let it act as any actor (for an application's backend)" />}
    </>
  );
}
