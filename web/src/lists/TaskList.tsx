import type { ReactNode } from "react";
import { Link } from "wouter";
import type { TaskRowFragment } from "../api/generated";
import { Person } from "../ui/Avatar";
import { isStuck, statusOf } from "../ui/Status";
import { Ago, Deadline, Waiting } from "../ui/Time";
import { capitalize, listOf, requester, taskPath } from "../ui/words";
import { rowLinks } from "./place";
import { RowTiming } from "./RowTiming";
import { Summary } from "./Summary";

/** Moves the focus down or up the rows of the page's lists. */
export function focusRow(by: number) {
  const links = [...document.querySelectorAll<HTMLElement>(rowLinks)];
  const at = links.findIndex((link) => link === document.activeElement);
  links[Math.max(at + by, 0)]?.focus();
}

interface Props {
  tasks: TaskRowFragment[];
  /** Shows the time at the current step in place of the last change. */
  waiting?: boolean;
  /** The fields to show in place of each workflow's summary. */
  fieldNames?: string[];
  /** Makes a control that stands before a task's link. */
  control?: (task: TaskRowFragment) => ReactNode;
}

/** A list with one task in each row. */
export function TaskList({ tasks, waiting, fieldNames, control }: Props) {
  return (
    <ul className="task-list" data-tasks>
      {tasks.map((task) => {
        const { Icon, tone, label } = statusOf(task);
        const blocker = isStuck(task) && task.quorum.blockers[0];
        return (
          <li key={task.id}>
            {control?.(task)}
            <Link href={taskPath(task.id)}>
              <Icon className={tone} />
              <span className="what">
                <bdi className="title">{task.title}</bdi>
                <span className="muted">{[task.workflow.title, task.ref].filter(Boolean).join(" · ")}</span>
              </span>
              <Summary task={task} names={fieldNames} />
              <span className="facts">
                {!task.outcome && task.entry.deadline && <Deadline at={task.entry.deadline} />}
                <span className={`badge ${task.outcome || blocker || task.sentBack ? tone : ""}`}>{label}</span>
                <Person person={requester(task)} />
                {waiting ? <Waiting since={task.entry.createdAt} /> : <Ago at={task.updatedAt} />}
              </span>
              {blocker && <span className="why">{capitalize(blocker.message)}</span>}
              {task.sentBack && <span className="why one-line">{whySentBack(task.sentBack)}</span>}
              <RowTiming task={task} />
            </Link>
          </li>
        );
      })}
    </ul>
  );
}

function whySentBack({ from, cause, by, reason, objections }: NonNullable<TaskRowFragment["sentBack"]>) {
  const sentBy = (names: string[], notes: (string | null)[]) => {
    const said = notes.filter(Boolean).join(" · ");
    return (
      <>
        By <bdi>{listOf([...new Set(names)], "and")}</bdi>
        {said && ": "}
        <bdi>{said}</bdi>
      </>
    );
  };
  if (by) return sentBy([by.name], [reason]);
  if (cause === "TIMER") return `The time ran out at “${from}”`;
  if (cause === "JOB_FAILED") return `A job failed at “${from}”`;
  if (objections.length === 0) return `From “${from}”`;
  return sentBy(
    objections.map(({ decider }) => decider.name),
    objections.map(({ note }) => note),
  );
}
