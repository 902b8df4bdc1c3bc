import { Check, CircleDashed, CircleDot, Minus, X } from "lucide-react";
import { RetryMarkerDocument } from "../api/generated";
import { DialogButton } from "../ui/Dialog";
import { capitalize } from "../ui/words";
import { actionName } from "./actions";
import { AddSeat } from "./AddSeat";
import type { Task } from "./load";

const markerStyles = {
  PENDING: { Icon: CircleDashed, tone: "quiet", words: "Queued" },
  READY: { Icon: CircleDashed, tone: "accent", words: "Waiting for a worker" },
  IN_PROGRESS: { Icon: CircleDot, tone: "accent", words: "Running" },
  DONE: { Icon: Check, tone: "good", words: "Done" },
  FAILED: { Icon: X, tone: "bad", words: "Failed" },
  SKIPPED: { Icon: Minus, tone: "quiet", words: "Skipped" },
};

/** The jobs and other actions of the task's entry, with what a manager can do about one that failed. */
export function EntryActions({ task }: { task: Task }) {
  return task.entry.markers.map((marker) => {
    const { Icon, tone, words } = markerStyles[marker.state];
    const facts = [words, marker.claimedBy?.name, marker.epoch > 1 && `attempt ${marker.epoch}`];
    const failed = marker.state === "FAILED";
    const seats = marker.kind === "ASSIGN" || marker.kind === "ENSURE_SEAT";
    return (
      <div className={failed ? "line blocker" : "line"} key={marker.position}>
        <Icon className={tone} />
        <div className="grow">
          {capitalize(actionName(marker))} <span className="muted">· {facts.filter(Boolean).join(" · ")}</span>
          {marker.error && <p className="mono">{marker.error}</p>}
          {failed && (
            <p className="muted">
              A manager can{" "}
              {seats ? "add someone by hand, or retry once the cause is fixed" : "retry it, or move the task"}.
            </p>
          )}
        </div>
        {failed && seats && task.viewerCan.manage && <AddSeat task={task} />}
        {failed && task.viewerCan.manage && (
          <DialogButton
            // A dialog that stayed open after a lost reply must not retry a later failure, which nobody has looked at.
            key={`${marker.entryId} ${marker.epoch}`}
            label="Retry"
            title={`Retry ${actionName(marker)}`}
            confirm="Retry"
            onSubmit={(send) =>
              send(RetryMarkerDocument, { input: { entryId: task.entry.id, position: marker.position } })
            }
          >
            <p>It gets one more attempt. A job that failed or timed out may have done part of its work: check first.</p>
          </DialogButton>
        )}
      </div>
    );
  });
}
