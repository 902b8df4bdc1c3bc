import { useRef } from "react";
import { Link } from "wouter";
import type { TaskRowFragment } from "../api/generated";
import { Person } from "../ui/Avatar";
import { useKeys } from "../ui/keys";
import { statusOf } from "../ui/Status";
import { Ago, Deadline, Waiting } from "../ui/Time";
import { capitalize, requester, taskPath } from "../ui/words";

/** Tasks, one a row. `waiting` shows the time at the current step in place of the last change. */
export function TaskList({ tasks, waiting }: { tasks: TaskRowFragment[]; waiting?: boolean }) {
  const list = useRef<HTMLUListElement>(null);
  function moveFocus(by: number) {
    const links = [...(list.current?.querySelectorAll("a") ?? [])];
    const at = links.findIndex((link) => link === document.activeElement);
    links[Math.max(at + by, 0)]?.focus();
  }
  useKeys({ j: () => moveFocus(1), k: () => moveFocus(-1) });

  return (
    <ul className="task-list" ref={list}>
      {tasks.map((task) => {
        const { Icon, tone, label } = statusOf(task);
        const blocker = !task.outcome && task.quorum.status === "STUCK" && task.quorum.blockers[0];
        return (
          <li key={task.id}>
            <Link href={taskPath(task.id)}>
              <Icon className={tone} />
              <span className="what">
                <bdi className="title">{task.title}</bdi>
                <span className="muted">{[task.workflow.title, task.ref].filter(Boolean).join(" · ")}</span>
              </span>
              <span className="facts">
                {!task.outcome && task.entry.deadline && <Deadline at={task.entry.deadline} />}
                <span className={`badge ${task.outcome || blocker ? tone : ""}`}>{label}</span>
                <Person person={requester(task)} />
                {waiting ? <Waiting since={task.entry.createdAt} /> : <Ago at={task.updatedAt} />}
              </span>
              {blocker && <span className="why">{capitalize(blocker.message)}</span>}
            </Link>
          </li>
        );
      })}
    </ul>
  );
}
