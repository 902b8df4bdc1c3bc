import { Lock } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { StartPeopleDocument, WorkflowDocument } from "../api/generated";
import { useGraph } from "../api/hooks";
import { ScopeNote, useMay } from "../auth/rights";
import { useViewer } from "../auth/viewer";
import { colleagues } from "../start/progress";
import { NotFound, Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { useNow } from "../ui/Time";
import { Editor } from "./Editor";
import { useFreshWorkflows } from "./fresh";
import { starter } from "./starter";

/** Chooses the file that the editor starts from: the starter, the newest version, or the one that the URL names. */
export default function EditWorkflow({ name }: { name?: string }) {
  const mayEdit = useMay("administer");
  const [params] = useSearchParams();
  if (!mayEdit) {
    return (
      <Page title="Workflow editor">
        <Empty icon={Lock} title="Only admins edit workflows">
          <ScopeNote needs="administer" />
        </Empty>
      </Page>
    );
  }
  const version = Number.parseInt(params.get("version") ?? "") || null;
  return name ? <Existing key={version} name={name} version={version} /> : <New />;
}

function New() {
  const viewer = useViewer();
  const now = useNow();
  return (
    <Loaded query={useGraph(StartPeopleDocument, {})}>
      {({ actors }) => {
        const [colleague] = colleagues(actors.nodes, viewer.id, now);
        const source = starter(viewer.id, colleague?.id);
        return (
          <Editor draftName="" start={source} stored={{ source, version: 0, seatChanges: [] }}>
            {!colleague && (
              <p className="note warn">
                <span>
                  Nobody else can sign in yet, and you cannot approve your own tasks.{" "}
                  <Link href="/settings/actors">Add a person</Link> and give them a token.
                </span>
              </p>
            )}
          </Editor>
        );
      }}
    </Loaded>
  );
}

function Existing({ name, version }: { name: string; version: number | null }) {
  const chosen = useGraph(WorkflowDocument, { name, version });
  const newest = useGraph(WorkflowDocument, { name, version: null });
  useFreshWorkflows(WorkflowDocument);
  return (
    <Loaded query={chosen}>
      {({ workflow: start }) => (
        <Loaded query={newest}>
          {({ workflow: stored }) =>
            start && stored ? (
              <Editor
                name={stored.name}
                draftName={version ? `${stored.name}@${version}` : stored.name}
                start={start.source}
                stored={stored}
              >
                {start.version < stored.version && version && (
                  <p className="note accent">
                    You are starting from version {start.version}. Applying makes version {stored.version + 1}, without
                    the changes that were made since.
                  </p>
                )}
              </Editor>
            ) : (
              <NotFound>There is no such workflow or version.</NotFound>
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}
