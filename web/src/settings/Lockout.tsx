import { defaultSpace, useViewer } from "../auth/viewer";
import { Checkbox } from "../ui/forms";

/** Says how a form takes away access, and keeps it from being sent until that is acknowledged. */
export function Lockout({ warnings }: { warnings: (string | false)[] }) {
  const { space } = useViewer();
  const text = warnings.filter(Boolean).join(" ");
  if (!text) return null;
  // The key makes a different warning ask again.
  return (
    <div key={text} className="stack tight">
      <p className="note warn" role="alert">
        {text}
      </p>
      <p className="hint">
        An admin can give access back. If none is left,{" "}
        {space === defaultSpace ? (
          <>
            run <code>quorate admin-token</code> where the database is.
          </>
        ) : (
          "ask whoever runs this server for a new admin token."
        )}
      </p>
      <Checkbox label="I understand" required />
    </div>
  );
}
