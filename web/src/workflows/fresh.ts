import { useFresh } from "../api/fresh";

/** Keeps a query about workflows fresh. They seldom change, so those who cannot follow the events ask seldom. */
export function useFreshWorkflows(query: { toString(): string }) {
  useFresh(query, ["WORKFLOW_APPLIED", "WORKFLOW_ARCHIVED", "STEP_SEAT_CHANGED"], 30_000);
}
