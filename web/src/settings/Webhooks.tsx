import { useState } from "react";
import { useFresh } from "../api/fresh";
import {
  DeleteWebhookDocument,
  WebhooksDocument,
  type WebhookDetailFragment,
  type WebhookHealthState,
} from "../api/generated";
import { useGraph } from "../api/hooks";
import { ScopeNote, useMay } from "../auth/rights";
import { DialogButton } from "../ui/Dialog";
import { Loaded } from "../ui/states";
import { DateTime } from "../ui/Time";
import { enumLabel, plural } from "../ui/words";
import { Deliveries } from "./Deliveries";
import { Rows, Section } from "./Section";
import { EditWebhook, NewWebhook, RotateSecret } from "./WebhookForms";

export function Webhooks() {
  const mayChange = useMay("administer");
  useFresh(WebhooksDocument, undefined, 2000); // A webhook's health changes without an event.
  return (
    <Section
      title="Webhooks"
      about="Send events to another service, or to a channel in Slack or Teams."
      action={mayChange && <NewWebhook />}
    >
      <ScopeNote needs="administer" />
      <Loaded query={useGraph(WebhooksDocument, {})}>
        {({ webhooks }) => (
          <Rows none="No webhooks.">
            {webhooks.map((webhook) => (
              <Webhook key={webhook.id} webhook={webhook} />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

const healthBadges: Record<WebhookHealthState, { tone: string; text: string }> = {
  UNTRIED: { tone: "", text: "Nothing sent lately" },
  WORKING: { tone: "good", text: "Working" },
  PARTLY_FAILING: { tone: "warn", text: "Partly failing" },
  FAILING: { tone: "bad", text: "Failing" },
};

function Webhook({ webhook }: { webhook: WebhookDetailFragment }) {
  const [open, setOpen] = useState(false);
  const mayChange = useMay("administer");
  const { id, maskedUrl, format, types, workflow, enabled, health } = webhook;
  const badge = enabled ? healthBadges[health.state] : { tone: "warn", text: "Off" };
  return (
    <li>
      <div className="grow">
        <strong>{maskedUrl}</strong>
        <p className="muted">
          {enumLabel(format)} · {types.length > 0 ? plural(types.length, "event type") : "every event"} ·{" "}
          {workflow ?? "every workflow"}
        </p>
      </div>
      <span className={`badge ${badge.tone}`}>{badge.text}</span>
      <div className="actions">
        <button aria-expanded={open} onClick={() => setOpen(!open)}>
          Deliveries
        </button>
        {mayChange && <EditWebhook webhook={webhook} />}
        {mayChange && format === "STANDARD" && <RotateSecret webhookId={id} />}
        <DialogButton
          label="Delete"
          title="Delete this webhook"
          confirm="Delete"
          needs="administer"
          danger
          onSubmit={(send) => send(DeleteWebhookDocument, { input: { webhookId: id } })}
        >
          <p>Nothing more will be sent to {maskedUrl}.</p>
        </DialogButton>
      </div>
      <Trouble health={health} />
      {open && <Deliveries webhook={webhook} />}
    </li>
  );
}

function Trouble({ health }: Pick<WebhookDetailFragment, "health">) {
  const { state, undelivered, lastError, pausedUntil } = health;
  if (undelivered === 0 && !pausedUntil) return null;
  return (
    <div className={`note whole-row ${state === "FAILING" ? "bad" : "warn"}`}>
      <div className="grow">
        {undelivered > 0 && (
          <p>
            Not delivered: {plural(undelivered, "recent event")}. The last error: <bdi>{lastError}</bdi>
          </p>
        )}
        {pausedUntil && (
          <p>
            The receiver asked for a pause, so nothing is sent before <DateTime at={pausedUntil} />.
          </p>
        )}
      </div>
    </div>
  );
}
