import { CheckCheck } from "lucide-react";
import { Link } from "wouter";
import { InboxDocument, UnsubmittedDocument } from "../api/generated";
import { useGraph } from "../api/hooks";
import { useViewer } from "../auth/viewer";
import { StartGuide } from "../start/StartGuide";
import { Page } from "../ui/Page";
import { Empty, Loaded, MorePages } from "../ui/states";
import { plural } from "../ui/words";
import { useKeptPlace } from "./place";
import { useRows } from "./rows";
import { TaskList, useLiveList } from "./TaskList";

/** What waits on the viewer's decision, which the shell keeps live, and then their own drafts and rework. */
export function Inbox() {
  const { query: inbox, paging } = useRows(
    { name: "inbox", pageSize: 50 },
    InboxDocument,
    {},
    (result) => result.inbox,
  );
  const count = inbox.data?.totalCount ?? 0;
  const own = useGraph(UnsubmittedDocument, { author: useViewer().id });
  const drafts = own.data?.tasks.nodes.filter((task) => task.viewerCan.submit) ?? [];
  useLiveList(UnsubmittedDocument);
  useKeptPlace();
  return (
    <Page
      title="Inbox"
      actions={count > 0 && <span className="muted">{plural(count, "task")} to decide, oldest first</span>}
    >
      <StartGuide />
      <Loaded query={inbox}>
        {({ nodes }) =>
          nodes.length > 0 ? (
            <TaskList tasks={nodes} waiting />
          ) : (
            !own.isPending &&
            drafts.length === 0 && (
              <Empty icon={CheckCheck} title="Nothing waits on you">
                <p>A task appears here the moment it needs your decision.</p>
                <Link href="/tasks" className="button">
                  See all tasks
                </Link>
              </Empty>
            )
          )
        }
      </Loaded>
      <MorePages query={paging} />
      {drafts.length > 0 && (
        <>
          <h2 className="list-title">Yours to submit</h2>
          <TaskList tasks={drafts} waiting />
        </>
      )}
    </Page>
  );
}
