import { CircleAlert, X } from "lucide-react";
import { useConnection } from "../api/hooks";
import { useStore } from "./store";
import { capitalize } from "./words";

/** The errors of commands whose form is gone. Each stays, on every page, until it is dismissed. */
export function LostErrors() {
  const { lostErrors } = useConnection();
  const errors = useStore(lostErrors);
  return (
    <div className="lost-errors">
      {errors.map((lost) => (
        <div key={lost.id} className="note bad" role="alert">
          <CircleAlert />
          <p className="grow">
            <strong>{lost.action ?? "Your last action"}: </strong>
            {capitalize(lost.error.message)}
          </p>
          <button
            className="icon"
            aria-label="Dismiss"
            onClick={() => lostErrors.set(errors.filter((other) => other !== lost))}
          >
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
