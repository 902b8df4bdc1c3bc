import type { TaskRowFragment, Verdict } from "../api/generated";
import { useMay } from "../auth/rights";
import { verdicts } from "../task/verdicts";
import { useKeys } from "../ui/keys";
import { plural, taskPath } from "../ui/words";
import type { Batch, Selection } from "./selection";
import { TaskList } from "./TaskList";

const offered: Verdict[] = ["APPROVE", "REQUEST_CHANGES", "REJECT"];

interface Props {
  tasks: TaskRowFragment[];
  selection: Selection;
  /** Opens the review of a batch. Nothing is decided before that. */
  onDecide: (batch: Batch) => void;
}

/** The tasks that wait on the viewer's decision, of which they can select several. */
export function SelectableList({ tasks, selection, onDecide }: Props) {
  const mayDecide = useMay("decide");
  const count = selection.tasks.length;
  const changed = selection.changed.length;

  function decide(verdict: Verdict) {
    if (count > 0) onDecide({ verdict, tasks: selection.tasks });
  }
  function toggleFocused() {
    const task = tasks.find(({ id }) => document.activeElement?.getAttribute("href") === taskPath(id));
    if (task) selection.set([task], !selection.has(task));
  }
  useKeys(mayDecide ? { x: toggleFocused, a: () => decide("APPROVE") } : {});

  const checkbox = (task: TaskRowFragment) => (
    <>
      <label className="select">
        <input
          type="checkbox"
          aria-label={`Select ${task.title}`}
          checked={selection.has(task)}
          onChange={(event) => selection.set([task], event.target.checked)}
        />
      </label>
      {selection.hasChanged(task) && <span className="changed warn">Changed since you selected it</span>}
    </>
  );

  return (
    <section aria-label="To decide">
      {mayDecide && (
        <div className="list-title selection-bar">
          <label className="checkbox">
            <input
              type="checkbox"
              aria-label={`Select the ${plural(tasks.length, "task")} shown`}
              checked={count === tasks.length}
              ref={(box) => {
                if (box) box.indeterminate = count > 0 && count < tasks.length;
              }}
              onChange={(event) => (event.target.checked ? selection.set(tasks, true) : selection.clear())}
            />
            <span role="status">
              {count + changed === 0 ? "Select tasks to decide together" : `${count} selected`}
              {changed > 0 && `, and ${changed} left out because of a change`}
            </span>
          </label>
          <div className="actions">
            {offered.map((verdict) => (
              <button key={verdict} disabled={count === 0} onClick={() => decide(verdict)}>
                {verdicts[verdict].verb}…
              </button>
            ))}
          </div>
        </div>
      )}
      <TaskList tasks={tasks} waiting control={mayDecide ? checkbox : undefined} />
    </section>
  );
}
