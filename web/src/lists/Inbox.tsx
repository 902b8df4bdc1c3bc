import { CheckCheck } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Link } from "wouter";
import { useViewer } from "../auth/viewer";
import { StartGuide } from "../start/StartGuide";
import { Page } from "../ui/Page";
import { Empty, Loaded, MorePages, Skeleton } from "../ui/states";
import { useKeptPlace } from "./place";
import { countOfTasks, useInbox, useLiveTasks } from "./rows";
import { SelectableList } from "./SelectableList";
import { useSelection, type Batch } from "./selection";
import { TaskList } from "./TaskList";

const DecideTogether = lazy(() => import("./DecideTogether"));

/** The tasks that the viewer is to submit. Those that were sent back come oldest first, and drafts newest first. */
function useToSubmit(sentBack: boolean) {
  const filter = { submitter: useViewer().id, sentBack };
  const list = { name: sentBack ? "sent back" : "drafts", pageSize: sentBack ? 10 : 50 };
  return useLiveTasks(list, { filter, sort: { by: "CREATED", descending: !sentBack } });
}

/** What was sent back to the viewer, what waits on their decision, and their other work to submit. */
export function Inbox() {
  const toDecide = useInbox();
  const sentBack = useToSubmit(true);
  const drafts = useToSubmit(false);
  const selection = useSelection(toDecide.query.data?.nodes ?? []);
  const [batch, setBatch] = useState<Batch>();
  const count = toDecide.query.data?.totalCount ?? 0;
  const isEmpty = [toDecide, sentBack, drafts].every(({ query }) => query.data?.nodes.length === 0);
  useKeptPlace();

  if (batch) {
    return (
      <Page title="Inbox">
        <Suspense fallback={<Skeleton />}>
          <DecideTogether batch={batch} selection={selection} onClose={() => setBatch(undefined)} />
        </Suspense>
      </Page>
    );
  }
  return (
    <Page
      title="Inbox"
      actions={count > 0 && <span className="muted">{countOfTasks(count)} to decide, oldest first</span>}
    >
      <StartGuide />
      <ToSubmit title="Sent back to you" rows={sentBack} />
      <Loaded query={toDecide.query}>
        {({ nodes }) => nodes.length > 0 && <SelectableList tasks={nodes} selection={selection} onDecide={setBatch} />}
      </Loaded>
      <MorePages query={toDecide.paging} />
      <ToSubmit title="Yours to submit" rows={drafts} />
      {isEmpty && (
        <Empty icon={CheckCheck} title="Nothing waits on you">
          <p>A task appears here the moment it needs your decision.</p>
          <Link href="/tasks" className="button">
            See all tasks
          </Link>
        </Empty>
      )}
    </Page>
  );
}

function ToSubmit({ title, rows: { query, paging } }: { title: string; rows: ReturnType<typeof useToSubmit> }) {
  // The section is often empty, so it takes no room while it loads.
  if (query.isPending) return <div aria-busy />;
  return (
    <Loaded query={query}>
      {({ nodes, totalCount }) =>
        nodes.length > 0 && (
          <section aria-label={title}>
            <h2 className="list-title">
              {title} · {countOfTasks(totalCount)}
            </h2>
            <TaskList tasks={nodes} waiting />
            <MorePages query={paging} />
          </section>
        )
      }
    </Loaded>
  );
}
