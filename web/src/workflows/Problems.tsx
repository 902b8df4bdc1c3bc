import { CircleCheck, CircleX, TriangleAlert } from "lucide-react";
import type { ProblemFragment } from "../api/generated";
import { ErrorNote } from "../ui/states";
import { capitalize } from "../ui/words";

interface Props {
  problems?: ProblemFragment[];
  /** Why the file could not be checked. */
  error: Error | null;
  onChoose: (problem: ProblemFragment) => void;
}

/** What the server found wrong with the file in the editor. */
export function Problems({ problems, error, onChoose }: Props) {
  return (
    <section aria-live="polite">
      <h2>Problems</h2>
      <ErrorNote error={error} quiet />
      {problems?.length === 0 && (
        <p className="row good">
          <CircleCheck /> None found
        </p>
      )}
      {problems?.map((problem, index) => (
        <button className="problem" key={index} onClick={() => onChoose(problem)}>
          {problem.severity === "ERROR" ? <CircleX className="bad" /> : <TriangleAlert className="warn" />}
          <span>
            <span className="muted">Line {problem.line}:</span> {capitalize(problem.message)}
          </span>
        </button>
      ))}
    </section>
  );
}
