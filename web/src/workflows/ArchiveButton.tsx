import { ArchiveWorkflowDocument } from "../api/generated";
import { DialogButton } from "../ui/Dialog";

/** Archives a workflow, or restores one that is archived. */
export function ArchiveButton({ name, archived }: { name: string; archived: boolean }) {
  const verb = archived ? "Restore" : "Archive";
  return (
    // The key closes an open dialog if somebody else makes the change, so that it cannot turn into its opposite.
    <DialogButton
      key={verb}
      needs="administer"
      label={verb}
      title={`${verb} ${name}`}
      confirm={`${verb} workflow`}
      onSubmit={(send) => send(ArchiveWorkflowDocument, { input: { name, archived: !archived } })}
    >
      <p>
        {archived
          ? "It will take new tasks again."
          : "It will take no new tasks. Its open tasks run on, and you can restore it at any time."}
      </p>
    </DialogButton>
  );
}
