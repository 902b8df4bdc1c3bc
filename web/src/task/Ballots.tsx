import { WithdrawDecisionDocument } from "../api/generated";
import type { Send } from "../api/hooks";
import { useMay } from "../auth/rights";
import { useViewer, type Viewer } from "../auth/viewer";
import type { MouseEventHandler } from "react";
import type { Task } from "./load";
import { verdicts } from "./verdicts";

/** The places on the slate that the viewer may fill, each with the decision that fills it now. */
export function ballotsOf(task: Task, viewer: Viewer) {
  return task.viewerCan.ballots.map((ballot) => {
    const holder = ballot.onBehalfOf ?? viewer;
    const place = task.slate.find(({ role, actor }) => role === ballot.role && actor.id === holder.id);
    return { ...ballot, holder, key: `${ballot.role} ${ballot.onBehalfOf?.id ?? ""}`, decision: place?.decision };
  });
}

export type Ballot = ReturnType<typeof ballotsOf>[number];

const ballotName = ({ role, onBehalfOf }: Pick<Ballot, "role" | "onBehalfOf">) =>
  onBehalfOf ? `${role}, for ${onBehalfOf.name}` : role;

interface OwnDecisionsProps {
  task: Task;
  busy: boolean;
  /** Makes a button's handler that runs a command. */
  once: (work: (send: Send) => Promise<unknown>) => MouseEventHandler;
}

/** The viewer's decisions at this step, each of which they can withdraw. */
export function OwnDecisions({ task, busy, once }: OwnDecisionsProps) {
  const viewer = useViewer();
  const mayWithdraw = useMay("decide");
  if (task.outcome) return null;
  return task.slate.map(
    ({ role, actor, decision }) =>
      decision?.decider.id === viewer.id && (
        <div className="row" key={decision.id}>
          <strong className={`grow ${verdicts[decision.verdict].tone}`}>
            You {verdicts[decision.verdict].past} as{" "}
            {ballotName({ role, onBehalfOf: actor.id === viewer.id ? null : actor })}.
          </strong>
          {mayWithdraw && (
            <button
              type="button"
              disabled={busy}
              onClick={once((send) => send(WithdrawDecisionDocument, { input: { decisionId: decision.id } }))}
            >
              Withdraw
            </button>
          )}
        </div>
      ),
  );
}

interface ChoiceProps {
  ballots: Ballot[];
  chosen: Ballot;
  onChoose: (key: string) => void;
}

/** Says in whose place the viewer decides, and lets them choose if there are several. */
export function BallotChoice({ ballots, chosen, onChoose }: ChoiceProps) {
  if (ballots.length === 1) {
    return chosen.onBehalfOf && !chosen.decision && <p>You are standing in for {chosen.onBehalfOf.name}.</p>;
  }
  return (
    <label className="row">
      Deciding as
      <select value={chosen.key} onChange={(event) => onChoose(event.target.value)}>
        {ballots.map((ballot) => (
          <option key={ballot.key} value={ballot.key}>
            {ballotName(ballot)}
          </option>
        ))}
      </select>
    </label>
  );
}
