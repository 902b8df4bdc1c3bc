import { Undo2 } from "lucide-react";
import { ListChangedDocument, SentBackCountDocument } from "../api/generated";
import { useChanges, useConnection, useGraph } from "../api/hooks";
import { useViewer } from "../auth/viewer";

/** How many tasks were sent back to the viewer, as a mark in the navigation. */
export function SentBackCount() {
  const { id } = useViewer();
  const { readAgain } = useConnection();
  const count = useGraph(SentBackCountDocument, { actor: id }).data?.tasks.totalCount;
  useChanges(ListChangedDocument, { filter: { submitter: id, sentBack: true }, first: 1 }, () =>
    readAgain(SentBackCountDocument.toString()),
  );
  if (!count) return null;
  const label = `${count} sent back`;
  return (
    <span className="sent-back-count" role="img" aria-label={label} title={label}>
      <Undo2 />
      {count}
    </span>
  );
}
