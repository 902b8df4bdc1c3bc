import { lazy, Suspense, useState } from "react";
import { AnyApprovalDocument } from "../api/generated";
import { useGraph } from "../api/hooks";
import { useMay } from "../auth/rights";
import { useStorageKey } from "../auth/viewer";

const Steps = lazy(() => import("./Steps"));

/** Leads an admin to the space's first approval. It shows nothing once a task has been approved. */
export function StartGuide() {
  const key = useStorageKey("guide-hidden");
  const [hidden, setHidden] = useState(() => localStorage.getItem(key) !== null);
  const offered = useMay("administer") && !hidden;
  const approved = useGraph(AnyApprovalDocument, offered ? {} : null).data?.tasks.nodes;
  if (!offered || approved?.length !== 0) return null;

  function hide() {
    localStorage.setItem(key, "true");
    setHidden(true);
  }
  return (
    <Suspense>
      <Steps onHide={hide} />
    </Suspense>
  );
}
