import type { TaskRowFragment, Verdict } from "../api/generated";
import { useViewer } from "../auth/viewer";
import { createStore, useStore } from "../ui/store";

/** Tasks to give one verdict, each as it was when the viewer selected it. */
export interface Batch {
  verdict: Verdict;
  tasks: TaskRowFragment[];
}

/** It is kept outside the page, so that someone can open a task and come back to their selection. */
const stored = createStore({ viewer: "", tasks: new Map<string, TaskRowFragment>() });

/**
 * The tasks that the viewer has selected among the rows of a live list. What is selected is an entry and not a task:
 * when the list shows a newer entry, the task counts as changed until the viewer selects it again.
 */
export function useSelection(rows: TaskRowFragment[]) {
  const viewer = useViewer().id;
  const state = useStore(stored);
  const selected = state.viewer === viewer ? state.tasks : new Map<string, TaskRowFragment>();

  const has = (row: TaskRowFragment) => selected.get(row.id)?.entry.id === row.entry.id;
  const hasChanged = (row: TaskRowFragment) => selected.has(row.id) && !has(row);

  function set(tasks: TaskRowFragment[], wanted: boolean) {
    const next = new Map(selected);
    for (const task of tasks) {
      if (wanted) next.set(task.id, task);
      else next.delete(task.id);
    }
    stored.set({ viewer, tasks: next });
  }
  return {
    /** The selected tasks that the list still has unchanged, in its order. */
    tasks: rows.filter(has),
    changed: rows.filter(hasChanged),
    has,
    hasChanged,
    set,
    clear: () => set([...selected.values()], false),
  };
}

export type Selection = ReturnType<typeof useSelection>;
