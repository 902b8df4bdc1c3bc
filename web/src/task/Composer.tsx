import { useState, type MouseEvent } from "react";
import {
  AddCommentDocument,
  RecordDecisionDocument,
  SubmitTaskDocument,
  WithdrawDecisionDocument,
  type PersonFragment,
  type PlaceFragment,
  type Verdict,
} from "../api/generated";
import { useCommand, type Send } from "../api/hooks";
import { useDraft, useViewer, type Viewer } from "../auth/viewer";
import { ErrorNote } from "../ui/states";
import type { Task } from "./load";
import type { Reading } from "./reading";
import { verdicts } from "./verdicts";

interface Place {
  role: string;
  onBehalfOf?: PersonFragment;
  decision?: PlaceFragment["decision"];
}

/** The places on the slate that the viewer may fill: their own in a role, else those of whom they stand in for. */
export function placesOf(task: Task, viewer: Viewer): Place[] {
  const now = Date.now();
  const absent = viewer.delegations
    .filter(
      ({ delegate, workflow }) => delegate.id === viewer.id && (workflow ?? task.workflow.name) === task.workflow.name,
    )
    .filter(({ from, until }) => Date.parse(from) <= now && now < Date.parse(until))
    .map(({ holder }) => holder.id);
  return task.viewerCan.decideAs.flatMap((role): Place[] => {
    const slate = task.slate.filter((place) => place.role === role);
    const own = slate.find(({ actor }) => actor.id === viewer.id);
    const others = slate.filter(
      ({ actor, decision }) =>
        actor.active && absent.includes(actor.id) && (!decision || decision.decider.id === viewer.id),
    );
    if (own || others.length === 0) return [{ role, decision: own?.decision }];
    return others.map(({ actor, decision }) => ({ role, onBehalfOf: actor, decision }));
  });
}

const placeKey = ({ role, onBehalfOf }: Place) => `${role} ${onBehalfOf?.id ?? ""}`;
const placeName = ({ role, onBehalfOf }: Place) => (onBehalfOf ? `${role}, for ${onBehalfOf.name}` : role);

/** One box for all that the viewer has to say. Its text goes with a decision, or alone as a comment. */
export function Composer({ task, reading, revising }: { task: Task; reading: Reading; revising: boolean }) {
  const viewer = useViewer();
  const { run, busy, error } = useCommand();
  const [text, setText, clearText] = useDraft(`comment.${task.id}`, "");
  const [chosen, choose] = useState("");
  const places = placesOf(task, viewer);
  const place = places.find((candidate) => placeKey(candidate) === chosen) ?? places[0];
  const mine = task.outcome ? [] : task.slate.filter(({ decision }) => decision?.decider.id === viewer.id);
  const locked = busy || revising || !reading.current;
  const entryId = reading.seen.entry.id;
  const comment = text.trim() ? text : null;

  async function say(send: Send) {
    if (!comment) return;
    await send(AddCommentDocument, { input: { taskId: task.id, comment } });
    clearText();
  }
  async function decide(send: Send, verdict: Verdict) {
    const input = { entryId, verdict, comment, role: place?.role, onBehalfOf: place?.onBehalfOf?.id };
    const { recordDecision } = await send(RecordDecisionDocument, { input });
    reading.advance(recordDecision?.task);
    clearText();
  }
  async function submit(send: Send) {
    await say(send);
    const { submitTask } = await send(SubmitTaskDocument, { input: { entryId } });
    reading.advance(submitTask?.task);
  }
  // The second click of a double click could land on the next step's button.
  const once = (work: (send: Send) => Promise<unknown>) => (event: MouseEvent) => {
    if (event.detail < 2) void run(work);
  };

  return (
    <div className="composer stack tight">
      {mine.map(
        ({ role, actor, decision }) =>
          decision && (
            <div className="row" key={decision.id}>
              <strong className={`grow ${verdicts[decision.verdict].tone}`}>
                You {verdicts[decision.verdict].past} as{" "}
                {placeName({ role, onBehalfOf: actor.id === viewer.id ? undefined : actor })}.
              </strong>
              <button
                disabled={busy}
                onClick={once((send) => send(WithdrawDecisionDocument, { input: { decisionId: decision.id } }))}
              >
                Withdraw
              </button>
            </div>
          ),
      )}
      {places.length > 1 && place ? (
        <label className="row">
          Deciding as
          <select value={placeKey(place)} onChange={(event) => choose(event.target.value)}>
            {places.map((candidate) => (
              <option key={placeKey(candidate)} value={placeKey(candidate)}>
                {placeName(candidate)}
              </option>
            ))}
          </select>
        </label>
      ) : (
        place?.onBehalfOf && !place.decision && <p>You are standing in for {place.onBehalfOf.name}.</p>
      )}
      <textarea
        aria-label="Your comment"
        placeholder={place ? "Say why, or just leave a comment" : "Leave a comment"}
        rows={2}
        value={text}
        readOnly={busy}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !busy) void run(say);
        }}
      />
      <ErrorNote error={error} />
      {reading.overtaken && (place ?? task.viewerCan.submit) && (
        <p className="warn">The task has changed. Use the notice at the top to look at it first.</p>
      )}
      <div className="row verdicts">
        {place &&
          (Object.keys(verdicts) as Verdict[]).map((verdict) => {
            const { Icon, tone, verb } = verdicts[verdict];
            const leads = verdict === "APPROVE" && !place.decision;
            return (
              <button
                key={verdict}
                className={leads ? "approve" : ""}
                disabled={locked || (place.decision?.verdict === verdict && place.decision.decider.id === viewer.id)}
                onClick={once((send) => decide(send, verdict))}
              >
                <Icon className={leads ? "" : tone} />
                {verb}
              </button>
            );
          })}
        {task.viewerCan.submit && (
          <button className="primary" disabled={locked} onClick={once(submit)}>
            Submit
          </button>
        )}
        <button className="last" disabled={busy || !comment} onClick={once(say)}>
          Comment
        </button>
      </div>
    </div>
  );
}
