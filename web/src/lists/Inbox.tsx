import { CheckCheck } from "lucide-react";
import { Link } from "wouter";
import { InboxDocument } from "../api/generated";
import { usePages } from "../api/hooks";
import { Page } from "../ui/Page";
import { Empty, Loaded, MorePages } from "../ui/states";
import { plural } from "../ui/words";
import { TaskList } from "./TaskList";

/** Kept live by the shell, which watches the inbox on every page. */
export function Inbox() {
  const inbox = usePages(InboxDocument, {}, (result) => result.inbox);
  const count = inbox.data?.totalCount ?? 0;
  return (
    <Page
      title="Inbox"
      actions={count > 0 && <span className="muted">{plural(count, "task")} waiting on you, oldest first</span>}
    >
      <Loaded query={inbox}>
        {({ nodes }) =>
          nodes.length > 0 ? (
            <TaskList tasks={nodes} waiting />
          ) : (
            <Empty icon={CheckCheck} title="Nothing waits on you">
              <p>A task appears here the moment it needs your decision.</p>
              <Link href="/tasks" className="button">
                See all tasks
              </Link>
            </Empty>
          )
        }
      </Loaded>
      <MorePages query={inbox} />
    </Page>
  );
}
