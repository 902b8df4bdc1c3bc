import { CreateTokenDocument, SaveActorDocument } from "../api/generated";
import type { Send } from "../api/hooks";
import { chosenExpiry, TokenExpiry } from "../settings/TokenExpiry";
import { DialogButton } from "../ui/Dialog";
import { Field, textOf } from "../ui/forms";
import type { Actor } from "./progress";

export interface NewToken {
  name: string;
  secret: string;
}

interface Props {
  /** Someone who exists already, and lacks only a token. */
  person?: Actor;
  onToken: (token: NewToken) => void;
}

/** Adds a person and makes their token. If only the token fails, sending the form again makes just that. */
export function AddColleague({ person, onToken }: Props) {
  async function add(send: Send, form: FormData) {
    const expiresAt = chosenExpiry(form);
    const { id, name } = person ?? (await createPerson(send, textOf(form, "id"), textOf(form, "name")));
    const { createToken } = await send(CreateTokenDocument, { input: { actor: id, label: "Console", expiresAt } });
    if (createToken) onToken({ name, secret: createToken.secret });
  }
  return (
    <DialogButton
      label={person ? "Create their token" : "Add a person"}
      title={person ? `A token for ${person.name}` : "Add a person"}
      className="primary"
      confirm={person ? "Create token" : "Add and create token"}
      onSubmit={add}
    >
      {!person && (
        <>
          <Field label="Name">
            <input name="name" required autoComplete="off" />
          </Field>
          <Field label="Id" hint="A short name in lower case, or their mail address. Workflows name them by it.">
            <input name="id" required autoComplete="off" autoCapitalize="none" />
          </Field>
        </>
      )}
      <TokenExpiry />
    </DialogButton>
  );
}

async function createPerson(send: Send, id: string, name: string) {
  await send(SaveActorDocument, { input: { id, name, createOnly: true } });
  return { id, name };
}
