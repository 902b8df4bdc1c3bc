import { ReviseTaskDocument } from "../api/generated";
import { useCommand, type Send } from "../api/hooks";
import { applyEdits } from "../fields/edits";
import { FormError } from "../fields/failures";
import { EditConflict } from "../ui/EditConflict";
import { stepTitle } from "../ui/words";
import { Difference, findRevision } from "./Changes";
import { ContentFields } from "./ContentFields";
import { countEdits, withoutConflicts, type Edits } from "./edits";
import type { Task, TaskWithHistory } from "./load";
import type { Reading } from "./reading";

interface Props {
  edits: Edits;
  onChange: (edits: Edits) => void;
  task: Task;
  history: TaskWithHistory["history"];
  reading: Reading;
  onClose: () => void;
}

function effectOfSaving({ workflow, step }: Task): string {
  if (workflow.steps.find(({ name }) => name === step.name)?.drafting) {
    return `The task stays at ${stepTitle(workflow, step.name)}.`;
  }
  return `Review starts again at ${stepTitle(workflow, workflow.reviewStart)}, and earlier decisions stop counting.`;
}

export default function Revise({ task, history, reading, edits, onChange, onClose }: Props) {
  const { run, busy, error } = useCommand();
  // A draft is kept after the page closes, so it is compared with the revision that it is based on.
  const base = findRevision(history, edits.revision ?? 1) ?? { title: "", body: "", data: {}, revision: 0 };
  const nonConflicting = withoutConflicts(edits, base, task);
  const hasConflicts = countEdits(nonConflicting) < countEdits(edits);
  const baseOnNewest = (next: Edits) => onChange({ ...next, revision: task.revision });
  function resolveConflict(kept: Edits) {
    reading.markSeen();
    baseOnNewest(kept);
  }

  async function save(send: Send) {
    const { reviseTask } = await send(ReviseTaskDocument, {
      input: {
        taskId: task.id,
        expectedRevision: reading.seen.revision,
        title: edits.title,
        body: edits.body,
        data:
          countEdits({ data: edits.data }) > 0 ? applyEdits(task.workflow.fields, task.data, edits.data) : undefined,
      },
    });
    reading.advance(reviseTask?.task, { revised: true });
  }
  return (
    <form
      className="card padded stack"
      aria-label="Revise"
      onSubmit={(event) => {
        event.preventDefault();
        void run(save).then((saved) => saved && onClose());
      }}
    >
      <ContentFields
        workflow={task.workflow}
        task={task}
        edits={edits}
        error={error}
        onChange={hasConflicts ? onChange : baseOnNewest}
      />
      {hasConflicts && !busy && (
        <EditConflict
          what={`Revision ${task.revision} differs in a part that you also changed.`}
          onUseTheirs={() => resolveConflict(nonConflicting)}
          onKeepMine={() => resolveConflict(edits)}
        >
          <div className="card">
            <Difference task={task} before={base} after={task} />
          </div>
        </EditConflict>
      )}
      <FormError error={error} shown={{ data: task.workflow.fields }} />
      <div className="actions">
        <span className="hint grow">
          {task.viewerCan.revise ? effectOfSaving(task) : "You can no longer revise this task."}
          {task.viewerCan.revise && reading.changedByOthers && " Answer the notice at the top before you save."}
        </span>
        <button type="button" onClick={onClose}>
          Discard
        </button>
        <button className="primary" disabled={busy || hasConflicts || !reading.current || !task.viewerCan.revise}>
          Save revision
        </button>
      </div>
    </form>
  );
}
