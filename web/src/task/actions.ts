import type { MarkerDetailFragment } from "../api/generated";

/** Names an entry action inside a sentence. */
export function actionName({ kind, name }: MarkerDetailFragment): string {
  const builtIn = {
    CLEAR_DECISIONS: "clearing earlier decisions",
    ENSURE_SEAT: "filling a seat",
    ASSIGN: "assigning seats",
  };
  return kind === "JOB" ? `the ${name ?? ""} job` : builtIn[kind];
}
