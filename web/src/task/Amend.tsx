import { members } from "../api/json";
import DataFields from "../fields/DataFields";
import { EditConflict } from "../ui/EditConflict";
import { amendableFields, amendedValues, effectOfAmending, type AmendmentDraft } from "./amendment";
import { DataDifference } from "./Changes";
import type { Task } from "./load";

interface Props {
  task: Task;
  draft: AmendmentDraft;
  error: Error | null;
  onChange: (draft: AmendmentDraft) => void;
}

/** The fields that a decider may change, with what the amendment would change and what would follow. */
export default function Amend({ task, draft, error, onChange }: Props) {
  const fields = amendableFields(task);
  if (fields.length === 0) {
    return <p className="note warn">You can no longer amend this task. Discard your amendment to go on.</p>;
  }
  return (
    <fieldset className="stack tight">
      <legend>Your amendment</legend>
      <DataFields
        fields={fields}
        data={task.data}
        edits={draft.data}
        error={error}
        onChange={(data) => onChange({ ...draft, data })}
      />
      {draft.revision === task.revision ? (
        <Preview task={task} draft={draft} />
      ) : (
        <EditConflict
          what={`Someone made revision ${task.revision} after you began this amendment.`}
          onUseTheirs={() => onChange({ revision: task.revision, data: {} })}
          onKeepMine={() => onChange({ ...draft, revision: task.revision })}
        >
          <Preview task={task} draft={draft} />
        </EditConflict>
      )}
      <p className="hint">{effectOfAmending(task)}</p>
    </fieldset>
  );
}

function amendedData(task: Task, draft: AmendmentDraft): Map<string, unknown> | undefined {
  try {
    const data = members(task.data);
    for (const [name, value] of members(amendedValues(task, draft))) {
      if (value === null) data.delete(name);
      else data.set(name, value);
    }
    return data;
  } catch {
    // The field that cannot be read says so itself.
    return undefined;
  }
}

function Preview({ task, draft }: Pick<Props, "task" | "draft">) {
  const after = amendedData(task, draft);
  if (!after) return null;
  return (
    <dl className="card data amendment">
      <DataDifference task={task} before={members(task.data)} after={after} />
    </dl>
  );
}
