import { useState } from "react";
import { useFresh } from "../api/fresh";
import {
  CreateSpaceDocument,
  CreateSpaceTokenDocument,
  DeleteSpaceDocument,
  SpacesDocument,
  type SpaceTokenFragment,
} from "../api/generated";
import { usePages, type Send } from "../api/hooks";
import { defaultSpace } from "../auth/viewer";
import { DialogButton, SecretDialog } from "../ui/Dialog";
import { Field, textOf } from "../ui/forms";
import { Loaded, MorePages } from "../ui/states";
import { Rows, Section } from "./Section";

type ShowToken = (token: SpaceTokenFragment | null) => void;

export function Spaces() {
  const spaces = usePages(SpacesDocument, {}, (result) => result.spaces);
  const [token, setToken] = useState<SpaceTokenFragment | null>(null);
  useFresh(SpacesDocument, ["SPACE_CHANGED"]);
  return (
    <Section
      title="Spaces"
      about="A space has its own actors, workflows and tasks, and sees nothing of the others."
      action={<NewSpace onToken={setToken} />}
    >
      {token && (
        <SecretDialog
          title={`The admin token of ${token.space.name}`}
          secret={token.secret}
          onClose={() => setToken(null)}
        >
          <p>It signs in at {location.origin}, as that space's admin.</p>
        </SecretDialog>
      )}
      <Loaded query={spaces}>
        {({ nodes }) => (
          <Rows none="No spaces.">
            {nodes.map(({ name, database }) => (
              <li key={name}>
                <strong className="grow">{name}</strong>
                {database && <span className="badge">Database: {database}</span>}
                {name === defaultSpace ? (
                  <span className="badge accent">You are here</span>
                ) : (
                  <div className="actions">
                    <NewAdminToken name={name} onToken={setToken} />
                    <DeleteSpace name={name} />
                  </div>
                )}
              </li>
            ))}
          </Rows>
        )}
      </Loaded>
      <MorePages query={spaces} />
    </Section>
  );
}

function NewSpace({ onToken }: { onToken: ShowToken }) {
  async function create(send: Send, form: FormData) {
    const input = { name: textOf(form, "name"), database: textOf(form, "database") || null };
    onToken((await send(CreateSpaceDocument, { input })).createSpace);
  }
  return (
    <DialogButton label="New space" title="New space" className="primary" confirm="Create space" onSubmit={create}>
      <Field label="Name" hint="Up to 40 letters, digits, _ and -. It is no secret, and cannot be changed.">
        <input name="name" required autoComplete="off" autoCapitalize="none" />
      </Field>
      <Field label="Database" optional hint="A name from --space-db. Leave it empty for the server's own database.">
        <input name="database" autoComplete="off" autoCapitalize="none" />
      </Field>
    </DialogButton>
  );
}

function NewAdminToken({ name, onToken }: { name: string; onToken: ShowToken }) {
  return (
    <DialogButton
      label="New admin token"
      title={`A new admin token for ${name}`}
      confirm="Create token"
      onSubmit={async (send) => onToken((await send(CreateSpaceTokenDocument, { input: { name } })).createSpaceToken)}
    >
      <p>It can read and change everything in that space. The space's own log will show that you asked for it.</p>
    </DialogButton>
  );
}

function DeleteSpace({ name }: { name: string }) {
  async function remove(send: Send, form: FormData) {
    if (textOf(form, "name") !== name) throw new Error(`That is not this space's name. Type ${name} to delete it.`);
    await send(DeleteSpaceDocument, { input: { name } });
  }
  return (
    <DialogButton label="Delete" title={`Delete the space ${name}`} confirm="Delete space" danger onSubmit={remove}>
      <p className="note bad">
        This ends its tokens, and erases all of its actors, workflows, tasks, files and its log. It cannot be undone.
      </p>
      <Field label="Type the space's name to confirm">
        <input name="name" required autoComplete="off" autoCapitalize="none" />
      </Field>
    </DialogButton>
  );
}
