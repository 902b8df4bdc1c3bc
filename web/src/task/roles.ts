import { useViewer } from "../auth/viewer";
import type { Task } from "./load";

export const helperRoles = ["watcher", "collaborator"];

export function useIsAuthor(task: Task): boolean {
  const { id } = useViewer();
  return id === task.author.id || id === task.requestedFor?.id;
}
