import { ReviseTaskDocument, type WorkflowDetailFragment } from "../api/generated";
import { useCommand, type Send } from "../api/hooks";
import { Field } from "../ui/forms";
import { ErrorNote } from "../ui/states";
import { applyEdits, DataFields, type DataEdits } from "./DataFields";
import type { Task } from "./load";
import type { Reading } from "./reading";

/** Only the parts that were typed over, so that someone else's change to another part is kept. */
export interface Edits {
  title?: string;
  body?: string;
  data: DataEdits;
}

interface FieldsProps {
  workflow: WorkflowDetailFragment;
  task?: Task;
  edits: Edits;
  onChange: (edits: Edits) => void;
}

/** The title, data and body of a new task, or of `task` being revised. */
export function ContentFields({ workflow, task, edits, onChange }: FieldsProps) {
  return (
    <>
      <Field label="Title">
        <input
          required
          autoFocus
          autoComplete="off"
          value={edits.title ?? task?.title ?? ""}
          onChange={(event) => onChange({ ...edits, title: event.target.value })}
        />
      </Field>
      <Field label="Description" optional hint="Markdown.">
        <textarea
          rows={5}
          value={edits.body ?? task?.body ?? ""}
          onChange={(event) => onChange({ ...edits, body: event.target.value })}
        />
      </Field>
      <DataFields
        fields={workflow.fields}
        data={task?.data}
        edits={edits.data}
        onChange={(data) => onChange({ ...edits, data })}
      />
    </>
  );
}

interface Props extends Omit<FieldsProps, "workflow"> {
  task: Task;
  reading: Reading;
  onClose: () => void;
}

export function Revise({ task, reading, edits, onChange, onClose }: Props) {
  const { run, busy, error } = useCommand();
  async function save(send: Send) {
    const { reviseTask } = await send(ReviseTaskDocument, {
      input: {
        taskId: task.id,
        expectedRevision: reading.seen.revision,
        title: edits.title,
        body: edits.body,
        data: Object.keys(edits.data).length > 0 ? applyEdits(task.workflow.fields, task.data, edits.data) : undefined,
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
      <ContentFields workflow={task.workflow} task={task} edits={edits} onChange={onChange} />
      <ErrorNote error={error} />
      <div className="actions">
        <span className="hint grow">
          {task.viewerCan.revise
            ? "Decisions on earlier revisions stop counting."
            : "You can no longer revise this task."}
        </span>
        <button type="button" onClick={onClose}>
          Discard
        </button>
        <button className="primary" disabled={busy || !reading.current || !task.viewerCan.revise}>
          Save revision
        </button>
      </div>
    </form>
  );
}
