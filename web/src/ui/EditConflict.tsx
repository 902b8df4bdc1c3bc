import type { ReactNode } from "react";
import { reveal } from "./focus";

interface Props {
  /** A sentence that says what someone else changed. */
  what: string;
  onKeepMine: () => void;
  onUseTheirs?: () => void;
  /** The other person's change. */
  children: ReactNode;
}

/** Says that saving a form would undo someone else's change, shows that change, and lets the person choose. */
export function EditConflict({ what, onKeepMine, onUseTheirs, children }: Props) {
  return (
    <div className="edit-conflict stack tight" role="alert" ref={reveal}>
      <p className="warn">
        <strong>{what}</strong> What you typed is still here, but saving it would replace their change.
      </p>
      {children}
      <div className="row">
        {onUseTheirs && (
          <button type="button" onClick={onUseTheirs}>
            Use theirs
          </button>
        )}
        <button type="button" onClick={onKeepMine}>
          Keep mine
        </button>
      </div>
    </div>
  );
}
