import { useState } from "react";
import {
  ChangeWebhookDocument,
  RotateWebhookSecretDocument,
  SaveWebhookDocument,
  type EventType,
  type WebhookDetailFragment,
  type WebhookFormat,
} from "../api/generated";
import type { Send } from "../api/hooks";
import { DialogButton, SecretDialog } from "../ui/Dialog";
import { EditConflict } from "../ui/EditConflict";
import { Checkbox, Field, ifChanged, textOf, WorkflowOptions } from "../ui/forms";
import { enumLabel } from "../ui/words";

// This is a record so that the compiler reports any event type that is added to the schema.
const eventTypes = Object.keys({
  TASK_CREATED: 0,
  TASK_REVISED: 0,
  TASK_MOVED: 0,
  TASK_CLOSED: 0,
  TASK_COMMENTED: 0,
  TASK_REMINDED: 0,
  TASK_DELETED: 0,
  SEAT_ADDED: 0,
  SEAT_UPDATED: 0,
  SEAT_REMOVED: 0,
  DECISION_RECORDED: 0,
  DECISION_SUPERSEDED: 0,
  DECISION_CLEARED: 0,
  QUORUM_CHANGED: 0,
  MARKER_CHANGED: 0,
  WORKFLOW_APPLIED: 0,
  WORKFLOW_ARCHIVED: 0,
  STEP_SEAT_CHANGED: 0,
  ACTOR_CHANGED: 0,
  GROUP_CHANGED: 0,
  TOKEN_CHANGED: 0,
  WEBHOOK_CHANGED: 0,
  CALENDAR_CHANGED: 0,
  KEY_CHANGED: 0,
  SPACE_CHANGED: 0,
} satisfies Record<EventType, 0>) as EventType[];

/** What the API gives in place of a secret in a URL, and accepts for that secret. */
const mask = "********";

function settingsIn(form: FormData) {
  return {
    url: textOf(form, "url"),
    format: textOf(form, "format") as WebhookFormat,
    workflow: textOf(form, "workflow"),
    types: form.getAll("type") as EventType[],
    enabled: form.has("enabled"),
  };
}

/** Sends only what differs from the webhook that the form showed, so that it undoes nobody else's change. */
function change(send: Send, form: FormData, shown: WebhookDetailFragment) {
  const typed = settingsIn(form);
  const types = ifChanged(typed.types.toSorted(), shown.types.toSorted());
  return send(ChangeWebhookDocument, {
    input: {
      webhookId: shown.id,
      url: ifChanged(typed.url, shown.maskedUrl),
      format: ifChanged(typed.format, shown.format),
      workflow: ifChanged(typed.workflow, shown.workflow ?? ""),
      types,
      expectedTypes: types && shown.types,
      enabled: ifChanged(typed.enabled, shown.enabled),
    },
  });
}

export function NewWebhook() {
  const [secret, setSecret] = useState<string | null>();
  async function create(send: Send, form: FormData) {
    const typed = settingsIn(form);
    const { saveWebhook } = await send(SaveWebhookDocument, { input: { ...typed, workflow: typed.workflow || null } });
    setSecret(saveWebhook?.secret);
  }
  return (
    <>
      <DialogButton
        label="New webhook"
        title="New webhook"
        className="primary"
        confirm="Create webhook"
        onSubmit={create}
      >
        <WebhookFields />
      </DialogButton>
      {secret && <SecretDialog title="The signing secret" secret={secret} onClose={() => setSecret(null)} />}
    </>
  );
}

export function RotateSecret({ webhookId }: { webhookId: string }) {
  const [secret, setSecret] = useState<string | null>();
  async function rotate(send: Send) {
    const { rotateWebhookSecret } = await send(RotateWebhookSecretDocument, { input: { webhookId } });
    setSecret(rotateWebhookSecret?.secret);
  }
  return (
    <>
      <DialogButton label="Rotate secret" title="Make a new signing secret" confirm="Rotate" onSubmit={rotate}>
        <p>
          For one day, deliveries are signed with both the current secret and the new one. Give the receiver the new one
          in that time.
        </p>
      </DialogButton>
      {secret && <SecretDialog title="The new signing secret" secret={secret} onClose={() => setSecret(null)} />}
    </>
  );
}

export function EditWebhook({ webhook }: { webhook: WebhookDetailFragment }) {
  const [shown, setShown] = useState(webhook);
  return (
    <DialogButton
      label="Edit"
      title="Edit this webhook"
      confirm="Save"
      onOpen={() => setShown(webhook)}
      onSubmit={(send, form) => change(send, form, shown)}
    >
      <WebhookFields webhook={shown} />
      {ifChanged(webhook.types.toSorted(), shown.types.toSorted()) && (
        <EditConflict
          what="Someone else has changed the events to these."
          onKeepMine={() => setShown({ ...shown, types: webhook.types })}
        >
          <p>{webhook.types.map(enumLabel).join(", ") || "Every event"}</p>
        </EditConflict>
      )}
    </DialogButton>
  );
}

function WebhookFields({ webhook }: { webhook?: WebhookDetailFragment }) {
  return (
    <>
      <Field
        label="URL"
        hint={
          webhook?.maskedUrl.includes(mask) &&
          `${mask} stands for a secret. Leave it there to keep the secret, or write a new one in its place.`
        }
      >
        <input name="url" type="url" required defaultValue={webhook?.maskedUrl} autoComplete="off" />
      </Field>
      <div className="field-grid">
        <Field label="Format">
          <select name="format" defaultValue={webhook?.format}>
            <option value="STANDARD">Standard Webhooks</option>
            <option value="SLACK">Slack message</option>
            <option value="TEAMS">Microsoft Teams card</option>
          </select>
        </Field>
        <Field label="Workflow">
          <select name="workflow" defaultValue={webhook?.workflow ?? ""}>
            <option value="">Every workflow</option>
            <WorkflowOptions chosen={webhook?.workflow} />
          </select>
        </Field>
      </div>
      <fieldset>
        <legend>Events (all, if none is ticked)</legend>
        <div className="choices">
          {eventTypes.map((type) => (
            <Checkbox
              key={type}
              name="type"
              value={type}
              label={enumLabel(type)}
              defaultChecked={webhook?.types.includes(type)}
            />
          ))}
        </div>
      </fieldset>
      <Checkbox name="enabled" label="Enabled" defaultChecked={webhook?.enabled ?? true} />
    </>
  );
}
