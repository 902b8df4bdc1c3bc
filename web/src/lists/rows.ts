import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import type { Operation } from "../api/client";
import {
  InboxDocument,
  ListChangedDocument,
  LogHeadDocument,
  TasksChangedDocument,
  TasksDocument,
  type TaskPageFragment,
} from "../api/generated";
import { useChanges, useConnection, useGraph } from "../api/hooks";
import { pause } from "../ui/store";
import { plural } from "../ui/words";
import type { ListQuery } from "./address";
import { useRowCount } from "./place";

/** The most tasks that the API gives in one page. */
const largestPage = 200;

/** Where the API stops counting. */
export const countLimit = 10_000;

/** A list's total with its noun, which says so if the API stopped counting. */
export const countOfTasks = (total: number) => (total >= countLimit ? "At least " : "") + plural(total, "task");

/**
 * Reads as many rows of a list as the page's place asks for. It is one query and not one for each page, so a change
 * that arrives while more rows are loading cannot lose them.
 */
function useRows<Result, Variables>(
  list: { name: string; pageSize: number },
  operation: Operation<Result, Variables>,
  variables: NoInfer<Omit<Variables, "first" | "after">>,
  pick: (result: Result) => TaskPageFragment,
) {
  const { send, cache, readAgain } = useConnection();
  const [count, addPage] = useRowCount(list.name, list.pageSize);
  // As text, because the cache cannot compare numbers that are kept as raw JSON.
  const keyFor = (rows: number) => [operation.toString(), JSON.stringify(variables), rows];
  const queryKey = keyFor(count);
  const query = useQuery({
    queryKey,
    placeholderData: keepPreviousData,
    // The rows so far stay on the screen, even if reading more of them fails.
    initialData: () => cache.getQueryData<TaskPageFragment>(keyFor(count - list.pageSize)),
    async queryFn(): Promise<TaskPageFragment> {
      // A task whose sort value changes between two pages can be in both.
      const tasks = new Map<string, TaskPageFragment["nodes"][number]>();
      let page: TaskPageFragment | undefined;
      do {
        const paging = { first: Math.min(count - tasks.size, largestPage), after: page?.pageInfo.endCursor };
        page = pick(await send(operation, { ...variables, ...paging } as Variables));
        for (const task of page.nodes) tasks.set(task.id, task);
      } while (page.pageInfo.hasNextPage && tasks.size < count);
      return { ...page, nodes: [...tasks.values()] };
    },
  });

  const lacksRows = (query.data?.nodes.length ?? 0) < count;
  const paging = {
    hasNextPage: query.data?.pageInfo.hasNextPage ?? false,
    isFetchingNextPage: lacksRows && query.isFetching,
    isFetchNextPageError: lacksRows && query.isError,
    error: query.error,
    fetchNextPage: addPage,
  };
  return { query, paging, count, readAgain: () => readAgain(...queryKey) };
}

/**
 * Calls `onChange` after changes to the tasks of one workflow, or of all. With null it follows nothing. It subscribes
 * from a cursor and calls `onChange` once it has that cursor, so no change falls between a read and the subscription.
 */
function useTaskEvents(scope: { workflow?: string } | null, onChange: () => Promise<unknown>) {
  const after = useGraph(LogHeadDocument, scope && {}).data?.cursor;
  const variables = scope && after !== undefined ? { ...scope, after } : null;
  const catchUp = useEffectEvent(() => variables && void onChange());
  const following = JSON.stringify(variables);
  useEffect(() => void catchUp(), [following]);
  useChanges(TasksChangedDocument, variables, onChange);
}

/** The rows of a filtered list, which follow every change: also when a task leaves the list or goes out of sight. */
export function useLiveTasks(list: { name: string; pageSize: number }, { filter, sort }: ListQuery) {
  const rows = useRows(list, TasksDocument, { filter, sort }, (result) => result.tasks);
  // This subscription sends a message as soon as it has begun, so the rows are read again after that.
  useChanges(ListChangedDocument, { filter, sort, first: Math.min(rows.count, largestPage) }, rows.readAgain);
  // It follows one page. Beyond that, a change to any task is the signal.
  const scope = rows.count > largestPage ? { workflow: filter.workflow?.[0] } : null;
  useTaskEvents(scope, () => rows.readAgain().then(() => pause(1000)));
  return rows;
}

/** How many tasks of the inbox the shell follows, which is the API's default. */
const inboxPage = 50;

/** The rows of the viewer's inbox. The shell keeps the first page live, because it shows the count on every page. */
export function useInbox() {
  const rows = useRows({ name: "inbox", pageSize: inboxPage }, InboxDocument, {}, (result) => result.inbox);
  useTaskEvents(rows.count > inboxPage ? {} : null, () => rows.readAgain().then(() => pause(1000)));
  return rows;
}

/** Reads totals again while a workflow's tasks change. Totals cost more than a page, so it pauses between reads. */
export function useLiveTotals(query: { toString(): string }, workflow: string | null) {
  const { readAgain } = useConnection();
  useTaskEvents(workflow ? { workflow } : null, () => readAgain(query.toString()).then(() => pause(3000)));
}
