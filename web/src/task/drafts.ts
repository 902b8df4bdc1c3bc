import { AddCommentDocument } from "../api/generated";
import type { Send } from "../api/hooks";
import { useDraft } from "../auth/viewer";
import { applyEdits, type DataEdits } from "../fields/edits";
import type { Task } from "./load";

/** `crypto.randomUUID` would need HTTPS. */
export const newIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The answers that the viewer has typed for the task's current step. */
export function useAnswers(task: Task) {
  const [draft, setDraft, clear] = useDraft<{ step: string; edits: DataEdits } | null>(`answers.${task.id}`, null);
  const fields = task.workflow.steps.find(({ name }) => name === task.step.name)?.answers ?? [];
  const edits = draft?.step === task.step.name ? draft.edits : undefined;
  return {
    fields,
    edits,
    clear,
    onChange: (next: DataEdits) => setDraft({ step: task.step.name, edits: next }),
    read: () => edits && applyEdits(fields, {}, edits, "answers"),
  };
}

/** The text that the viewer has typed. Sending it again after a lost reply posts it only once, even after a reload. */
export function useComment(task: Task) {
  const [text, setText, clearText] = useDraft(`comment.${task.id}`, "");
  const [sent, setSent, clearSent] = useDraft<{ text: string; key: string } | null>(`sent.${task.id}`, null);
  const comment = text.trim() ? text : null;
  function clear() {
    clearText();
    clearSent();
  }
  return {
    text,
    /** Null while the text is blank. */
    comment,
    clear,
    onChange: (next: string) => (next ? setText(next) : clear()),
    post: async (send: Send) => {
      if (!comment) return;
      const key = sent?.text === comment ? sent.key : newIdempotencyKey();
      setSent({ text: comment, key });
      await send(AddCommentDocument, { input: { taskId: task.id, comment, idempotencyKey: key } });
      clear();
    },
  };
}
