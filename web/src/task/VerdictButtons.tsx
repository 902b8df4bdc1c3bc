import { useId, type MouseEvent } from "react";
import type { EffectFragment, Verdict } from "../api/generated";
import { useViewer } from "../auth/viewer";
import { Dialog } from "../ui/Dialog";
import { outcomeTone } from "../ui/Status";
import { capitalize } from "../ui/words";
import type { Ballot } from "./Ballots";
import { describeEffect } from "./effects";
import { verdicts } from "./verdicts";

interface Props {
  ballot: Ballot;
  locked: boolean;
  /** Whether the viewer has typed answers, which makes it worth giving the same verdict again. */
  hasNewAnswers: boolean;
  onClick: (verdict: Verdict, event: MouseEvent) => void;
}

/** A button for each verdict, and under it what the server says that it would do. */
export function VerdictButtons({ ballot, locked, hasNewAnswers, onClick }: Props) {
  const viewer = useViewer();
  const id = useId();
  return (
    <div className="verdict-choices">
      {(Object.keys(verdicts) as Verdict[]).map((verdict) => {
        const { Icon, tone, verb } = verdicts[verdict];
        const leads = verdict === "APPROVE" && !ballot.decision;
        const given = ballot.decision?.verdict === verdict && ballot.decision.decider.id === viewer.id;
        const effect = ballot.effects.find((other) => other.verdict === verdict);
        return (
          <div key={verdict}>
            <button
              type="button"
              className={leads ? "approve" : ""}
              aria-describedby={`${id}-${verdict}`}
              disabled={locked || (given && !hasNewAnswers)}
              onClick={(event) => onClick(verdict, event)}
            >
              <Icon className={leads ? "" : tone} />
              {verb}
            </button>
            <p id={`${id}-${verdict}`} className={outcomeTone(effect?.outcome ?? null) === "bad" ? "bad" : "muted"}>
              {given ? "Your decision now" : effect && capitalize(describeEffect(effect))}
            </p>
          </div>
        );
      })}
    </div>
  );
}

/** A question that is asked before a decision which closes the task, or may. */
export interface Question {
  title: string;
  text: string;
  /** The words on the button that says yes. */
  confirm: string;
  danger: boolean;
}

const onlyManagerReopens = "Only a manager can reopen a closed task.";

export function questionAbout(effect: EffectFragment): Question {
  const { verb } = verdicts[effect.verdict];
  const closes = effect.kind === "CLOSES";
  const surprise = effect.verdict === "REQUEST_CHANGES" && closes ? " Its author will not be able to revise it." : "";
  return {
    title: closes ? `Close this task as ${effect.outcome?.toLowerCase() ?? ""}?` : "This may close the task",
    text: `This ${describeEffect(effect)}.${surprise} ${onlyManagerReopens}`,
    confirm: verb,
    danger: outcomeTone(effect.outcome) === "bad",
  };
}

/** Where an amended task goes depends on its new values, so an amendment is always confirmed. */
export const amendmentQuestion: Question = {
  title: "This may close the task",
  text: `If the new values need nobody else's decision, the task closes at once. ${onlyManagerReopens}`,
  confirm: "Amend and approve",
  danger: false,
};

interface ConfirmProps {
  question: Question;
  onConfirm: (event: MouseEvent) => void;
  onClose: () => void;
}

/** It closes before the decision is sent, so that errors appear at the fields that they are about. */
export function ConfirmVerdict({ question, onConfirm, onClose }: ConfirmProps) {
  const close = (event: MouseEvent) => event.currentTarget.closest("dialog")?.close();
  return (
    <Dialog title={question.title} onClose={onClose}>
      <div className="stack">
        <p>{question.text}</p>
        <div className="actions">
          <button type="button" onClick={close}>
            Go back
          </button>
          <button
            type="button"
            className={question.danger ? "danger" : "primary"}
            onClick={(event) => {
              // The second click of a double click on the verdict could land here.
              if (event.detail > 1) return;
              close(event);
              onConfirm(event);
            }}
          >
            {question.confirm}
          </button>
        </div>
      </div>
    </Dialog>
  );
}
