import { Check, Pencil } from "lucide-react";
import { lazy, Suspense, useId, useRef, useState, type MouseEvent } from "react";
import { AmendTaskDocument, RecordDecisionDocument, SubmitTaskDocument, type Verdict } from "../api/generated";
import { useCommand, type Send } from "../api/hooks";
import { ScopeNote, useMay } from "../auth/rights";
import { useDraft, useViewer } from "../auth/viewer";
import { FormError } from "../fields/failures";
import { listOf } from "../ui/words";
import {
  amendableFields,
  amendedValues,
  resultOfAmending,
  type AmendmentDraft,
  type AmendmentResult,
} from "./amendment";
import { BallotChoice, ballotsOf, OwnDecisions } from "./Ballots";
import { useAnswers, useComment } from "./drafts";
import { isFinal } from "./effects";
import type { Task } from "./load";
import type { Reading } from "./reading";
import { awaitsRevision } from "./SentBack";
import { amendmentQuestion, ConfirmVerdict, questionAbout, VerdictButtons } from "./VerdictButtons";
import { verdicts } from "./verdicts";

const DataFields = lazy(() => import("../fields/DataFields"));
const Amend = lazy(() => import("./Amend"));

/** The viewer's answers, amendment, text box and buttons. The text is sent with a decision, or alone as a comment. */
export function Composer({ task, reading, revising }: { task: Task; reading: Reading; revising: boolean }) {
  const viewer = useViewer();
  const noteId = useId();
  const form = useRef<HTMLFormElement>(null);
  const textBox = useRef<HTMLTextAreaElement>(null);
  const { run, busy, error, clearError } = useCommand();
  const mayComment = useMay("comment");
  const typed = useComment(task);
  const [savedAmendment, setAmendment, clearAmendment] = useDraft<AmendmentDraft | null>(`amend.${task.id}`, null);
  const [result, setResult] = useState<AmendmentResult>();
  const [noteMissing, setNoteMissing] = useState(false);
  const [chosen, choose] = useState("");
  const [asking, setAsking] = useState<{ verdict: Verdict; about: string }>();
  const answers = useAnswers(task);
  const ballots = ballotsOf(task, viewer);
  const ballot = ballots.find(({ key }) => key === chosen) ?? ballots.find(({ decision }) => !decision) ?? ballots[0];
  const amendment = ballot ? savedAmendment : null;
  const locked = busy || revising || !reading.current;
  const entryId = reading.seen.entry.id;
  const { comment } = typed;
  const needNote = ballot ? task.step.requireNote : [];

  function decisionInput() {
    return { entryId, comment, role: ballot?.role, onBehalfOf: ballot?.onBehalfOf?.id, answers: answers.read() };
  }
  function clearDrafts() {
    choose("");
    typed.clear();
    answers.clear();
    clearAmendment();
  }
  async function decide(send: Send, verdict: Verdict) {
    const { recordDecision } = await send(RecordDecisionDocument, { input: { ...decisionInput(), verdict } });
    reading.advance(recordDecision?.task);
    clearDrafts();
  }
  async function amend(send: Send, draft: AmendmentDraft) {
    const input = { data: amendedValues(task, draft), ...decisionInput() };
    const { amendTask } = await send(AmendTaskDocument, { input });
    if (!amendTask) return;
    const before = reading.seen.revision;
    const happened = resultOfAmending(amendTask, before);
    // A retry returns the task as it is now, which may have a later revision that the viewer has not seen.
    reading.advance(amendTask.task, { revised: happened.revised && amendTask.task.revision === before + 1 });
    setResult(happened);
    clearDrafts();
  }
  async function submit(send: Send) {
    await typed.post(send);
    const { submitTask } = await send(SubmitTaskDocument, { input: { entryId } });
    reading.advance(submitTask?.task);
  }
  const once = (work: (send: Send) => Promise<unknown>) => (event: MouseEvent) => {
    // The second click of a double click could land on the next step's button.
    if (event.detail > 1) return;
    setResult(undefined);
    void run(work);
  };
  function sendVerdict(verdict: Verdict, event: MouseEvent) {
    // Until it has succeeded the form keeps this role, so that trying again after a lost reply cannot decide in another.
    choose(ballot?.key ?? "");
    once((send) => (amendment ? amend(send, amendment) : decide(send, verdict)))(event);
  }
  function questionBefore(verdict: Verdict) {
    if (amendment) return amendmentQuestion;
    const effect = ballot?.effects.find((other) => other.verdict === verdict);
    return effect && isFinal(effect) ? questionAbout(effect) : undefined;
  }
  // A question is dropped if the task moves, or the viewer's place changes, before they answer.
  const about = `${task.entry.id} ${ballot?.key ?? ""}`;
  const question = asking?.about === about && !locked ? questionBefore(asking.verdict) : undefined;
  if (asking && !question) setAsking(undefined);

  /** Sends nothing while a date is half typed, a file is uploading, or the verdict lacks its reason. */
  function onVerdict(verdict: Verdict, event: MouseEvent) {
    if (event.detail > 1 || !form.current?.reportValidity()) return;
    const missing = needNote.includes(verdict) && !comment;
    setNoteMissing(missing);
    if (missing) textBox.current?.focus();
    else if (questionBefore(verdict)) setAsking({ verdict, about });
    else sendVerdict(verdict, event);
  }

  const ownDecisions = <OwnDecisions task={task} busy={busy} once={once} />;
  if (!mayComment) {
    return (
      <div className="composer stack tight">
        {ownDecisions}
        <ScopeNote needs="comment" />
      </div>
    );
  }

  const askForNote = noteMissing && !comment && needNote.length > 0;
  return (
    // Enter in a field must not decide, so the form is never submitted.
    <form className="composer stack tight" ref={form} onSubmit={(event) => event.preventDefault()}>
      {result && (
        <p className={`note ${result.approved ? "good" : "warn"}`} role="status">
          {result.text}
        </p>
      )}
      {ownDecisions}
      {ballot && <BallotChoice ballots={ballots} chosen={ballot} onChoose={choose} />}
      <Suspense>
        {amendment && <Amend task={task} draft={amendment} error={error} onChange={setAmendment} />}
        {ballot && answers.fields.length > 0 && (
          <fieldset>
            <legend>Your answers</legend>
            <DataFields
              of="answers"
              fields={answers.fields}
              edits={answers.edits ?? {}}
              error={error}
              onChange={answers.onChange}
            />
          </fieldset>
        )}
      </Suspense>
      <textarea
        ref={textBox}
        aria-label="Your comment"
        aria-describedby={needNote.length > 0 ? noteId : undefined}
        aria-invalid={askForNote}
        placeholder={ballot ? "Say why, or just leave a comment" : "Leave a comment"}
        rows={2}
        value={typed.text}
        readOnly={busy}
        onChange={(event) => typed.onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !busy) void run(typed.post);
        }}
      />
      {needNote.length > 0 && (
        <p id={noteId} className={askForNote ? "field-error" : "hint"}>
          {askForNote && "Nothing was sent. "}Write a reason here before you{" "}
          {listOf(
            needNote.map((verdict) => verdicts[verdict].verb.toLowerCase()),
            "or",
          )}
          .
        </p>
      )}
      <FormError error={error} shown={{ data: amendment ? amendableFields(task) : [], answers: answers.fields }} />
      {reading.changedByOthers && (ballot ?? task.viewerCan.submit) && (
        <p className="warn">The task has changed. Use the notice at the top to look at it first.</p>
      )}
      {ballot && !amendment && (
        <VerdictButtons ballot={ballot} locked={locked} hasNewAnswers={Boolean(answers.edits)} onClick={onVerdict} />
      )}
      {asking && question && (
        <ConfirmVerdict
          question={question}
          onConfirm={(event) => sendVerdict(asking.verdict, event)}
          onClose={() => setAsking(undefined)}
        />
      )}
      <div className="row verdicts">
        {amendment && (
          <button
            type="button"
            className="approve"
            disabled={locked || amendment.revision !== task.revision || task.viewerCan.amend.length === 0}
            onClick={(event) => onVerdict("APPROVE", event)}
          >
            <Check />
            Amend and approve
          </button>
        )}
        {(amendment ?? task.viewerCan.amend.length > 0) && (
          <button
            type="button"
            disabled={amendment ? busy : locked}
            onClick={(event) => {
              if (event.detail > 1) return;
              clearError();
              setNoteMissing(false);
              if (amendment) clearAmendment();
              else setAmendment({ revision: task.revision, data: {} });
            }}
          >
            {!amendment && <Pencil className="quiet" />}
            {amendment ? "Discard amendment" : "Amend"}
          </button>
        )}
        {task.viewerCan.submit && (
          <button
            type="button"
            className={awaitsRevision(task) ? "" : "primary"}
            disabled={locked}
            onClick={once(submit)}
          >
            Submit
          </button>
        )}
        <button type="button" className="last" disabled={busy || !comment} onClick={once(typed.post)}>
          Comment
        </button>
      </div>
    </form>
  );
}
