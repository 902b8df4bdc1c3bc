import { useQuery } from "@tanstack/react-query";
import { HistoryDocument, TaskDocument, type HistoryEventFragment, type TaskDetailFragment } from "../api/generated";
import { useConnection } from "../api/hooks";

export type Task = TaskDetailFragment;

export interface TaskWithHistory {
  task: Task;
  /** Oldest first, and at least as new as the task. */
  history: HistoryEventFragment[];
}

export const taskKey = (id: string) => ["task", id];

/** A task with its whole history, or null. Reading it again fetches only the events that are new. */
export function useTask(id: string) {
  const { send, cache } = useConnection();
  return useQuery({
    queryKey: taskKey(id),
    // A copy kept from an earlier visit would be mistaken for what the viewer has been reading.
    gcTime: 0,
    async queryFn({ queryKey }): Promise<TaskWithHistory | null> {
      const { task } = await send(TaskDocument, { id });
      if (!task) return null;
      const history = [...(cache.getQueryData<TaskWithHistory | null>(queryKey)?.history ?? [])];
      for (;;) {
        const { events } = await send(HistoryDocument, { id, after: history.at(-1)?.cursor });
        history.push(...events.nodes);
        if (!events.pageInfo.hasNextPage) return { task, history };
      }
    },
  });
}
