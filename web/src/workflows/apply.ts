import { hasCode } from "../api/client";
import {
  ApplyWorkflowDocument,
  CompareWorkflowDocument,
  WorkflowDocument,
  type CompareWorkflowQuery,
} from "../api/generated";
import type { Send } from "../api/hooks";

/** A version of a workflow. Version 0 is one that does not exist yet. */
export interface Version {
  source: string;
  version: number;
  seatChanges: string[];
}

/** A file, and how it differed from the newest version when it was compared. */
export type Comparison = CompareWorkflowQuery["compareWorkflow"] & { source: string };

export async function compare(send: Send, source: string): Promise<Comparison> {
  return { ...(await send(CompareWorkflowDocument, { source })).compareWorkflow, source };
}

/** Whether a version is exactly this file, as it is after an attempt whose response was lost. */
function holdsFile(version: Version | null, source: string) {
  return version?.source === source && version.seatChanges.length === 0;
}

/** Whether the server would keep the version that it has. */
export function changesNothing({ newest, changes }: Comparison) {
  return changes.length === 0 && newest?.seatChanges.length === 0;
}

/** Stores the file that was compared. The server refuses if the workflow has changed since the comparison. */
export async function applyCompared(send: Send, { name, source, newest }: Comparison) {
  const input = { source, expectedVersion: newest?.version ?? 0, expectedSeatChanges: newest?.seatChanges };
  try {
    await send(ApplyWorkflowDocument, { input });
  } catch (error) {
    if (!hasCode(error, "CONFLICT")) throw error;
    if (!holdsFile((await send(WorkflowDocument, { name })).workflow, source)) throw error;
  }
}
