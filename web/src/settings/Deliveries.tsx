import { useState } from "react";
import { Link } from "wouter";
import { useFresh } from "../api/fresh";
import {
  DeliveriesDocument,
  RedeliverDocument,
  type DeliveryDetailFragment,
  type DeliveryState,
  type WebhookDetailFragment,
} from "../api/generated";
import { useCommand, usePages } from "../api/hooks";
import { useMay } from "../auth/rights";
import { ErrorNote, Loaded, MorePages } from "../ui/states";
import { DateTime } from "../ui/Time";
import { enumLabel, plural, taskPath } from "../ui/words";
import { Rows } from "./Section";

const tones: Record<DeliveryState, string> = { PENDING: "accent", DELIVERED: "good", FAILED: "bad" };
const noDeliveries = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } };

/** What a webhook has sent and has yet to send, newest first. */
export function Deliveries({ webhook }: { webhook: WebhookDetailFragment }) {
  const [state, setState] = useState<DeliveryState | "">("");
  const deliveries = usePages(
    DeliveriesDocument,
    { webhookId: webhook.id, state: state || null },
    ({ webhooks }) => webhooks[0]?.deliveries ?? noDeliveries,
  );
  useFresh(DeliveriesDocument, undefined, 2000);
  return (
    <div className="deliveries stack tight">
      <div className="row">
        <select aria-label="State" value={state} onChange={(event) => setState(event.target.value as DeliveryState)}>
          <option value="">Any state</option>
          {Object.keys(tones).map((name) => (
            <option key={name} value={name}>
              {enumLabel(name)}
            </option>
          ))}
        </select>
      </div>
      {!webhook.enabled && <p className="hint">Nothing is sent while this webhook is off. Edit it to turn it on.</p>}
      <Loaded query={deliveries}>
        {({ nodes }) => (
          <Rows none="No deliveries.">
            {nodes.map((delivery) => (
              <Delivery key={delivery.id} delivery={delivery} enabled={webhook.enabled} />
            ))}
          </Rows>
        )}
      </Loaded>
      <MorePages query={deliveries} />
    </div>
  );
}

function Delivery({ delivery, enabled }: { delivery: DeliveryDetailFragment; enabled: boolean }) {
  const { run, busy, error } = useCommand("Send again");
  const maySend = useMay("administer") && enabled;
  const { id, cursor, eventType, taskId, taskTitle, createdAt, state, attempts, lastStatus, lastError, nextAttemptAt } =
    delivery;
  const retrying = state === "PENDING" && lastError !== null;
  return (
    <li>
      <span className={`badge ${retrying ? "warn" : tones[state]}`}>{retrying ? "Retrying" : enumLabel(state)}</span>
      <div className="grow">
        {taskId && taskTitle !== null ? (
          <Link to={taskPath(taskId)}>
            {enumLabel(eventType)}: <bdi>{taskTitle}</bdi>
          </Link>
        ) : (
          enumLabel(eventType)
        )}
        <p className="muted">
          <DateTime at={createdAt} /> · event {cursor} · {plural(attempts, "attempt")}
          {!lastError && lastStatus && ` · status ${lastStatus}`}
          {enabled && nextAttemptAt && (
            <>
              {" "}
              · next at <DateTime at={nextAttemptAt} />
            </>
          )}
        </p>
        {lastError && <p className="field-error">{lastError}</p>}
        <ErrorNote error={error} />
      </div>
      {maySend && (
        <button
          disabled={busy}
          onClick={() => void run((send) => send(RedeliverDocument, { input: { deliveryId: id } }))}
        >
          Send again
        </button>
      )}
    </li>
  );
}
