import { diffArrays, diffWordsWithSpace } from "diff";
import { ArrowRight, FileDiff } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import type { HistoryEventFragment } from "../api/generated";
import { formatJson, members, parseJson } from "../api/json";
import { useViewer } from "../auth/viewer";
import { inFieldOrder, isObject, type DataField } from "../fields/field";
import { List, Value, type ListItem } from "../fields/Value";
import { capitalize } from "../ui/words";
import type { Task, TaskWithHistory } from "./load";

interface Revision {
  title: string;
  body: string;
  data: unknown;
  revision: number;
}

/** A revision as its event recorded it. */
export function findRevision(history: HistoryEventFragment[], revision: number): Revision | undefined {
  return history
    .flatMap((event) =>
      event.__typename === "TaskEvent" && (event.type === "TASK_CREATED" || event.type === "TASK_REVISED")
        ? [parseJson(event.record) as Revision]
        : [],
    )
    .find((record) => record.revision === revision);
}

/** What changed since the viewer last decided or, if they have not, since the revision they were reading. */
export function Changes({ task, history, readRevision }: TaskWithHistory & { readRevision?: number }) {
  const viewer = useViewer();
  const decided = history
    .filter((event) => event.__typename === "DecisionEvent")
    .findLast((event) => event.type === "DECISION_RECORDED" && event.decision.decider.id === viewer.id)
    ?.decision.revision;
  const since = decided ?? readRevision;
  const before = since !== undefined && since < task.revision && findRevision(history, since);
  if (!before) return null;
  return (
    <section className="card changes" aria-labelledby="changes">
      <h2 id="changes">
        <FileDiff />
        Changed since you {decided ? "decided on" : "read"} revision {since}
      </h2>
      <Difference task={task} before={before} after={task} />
    </section>
  );
}

type Data = Map<string, unknown>;

// Values are compared as JSON, so that a change from 5 to "5" is seen.
const jsonOf = (value: unknown) => (value === undefined ? "" : formatJson(value));

function changedNames(before: Data, after: Data): string[] {
  return [...before.keys(), ...after.keys()].filter((name) => jsonOf(before.get(name)) !== jsonOf(after.get(name)));
}

export function Difference({ task, before, after }: { task: Task; before: Revision; after: Revision }) {
  const [old, now] = [members(before.data), members(after.data)];
  const prose = (["title", "body"] as const).filter((part) => before[part] !== after[part]);
  if (changedNames(old, now).length + prose.length === 0) {
    return <p className="muted same">The content is the same as before.</p>;
  }
  return (
    <dl className="data">
      {prose.map((part) => (
        <div key={part}>
          <dt>{part === "title" ? "Title" : "Description"}</dt>
          <dd>
            <Words before={before[part]} after={after[part]} />
          </dd>
        </div>
      ))}
      <DataDifference task={task} before={old} after={now} />
    </dl>
  );
}

/** The rows of a description list: one for each field that differs, from what to what. */
export function DataDifference({ task, before, after }: { task: Task; before: Data; after: Data }) {
  return inFieldOrder(task.workflow.fields, changedNames(before, after)).map(({ name, field, label }) => (
    <div key={name} className={field?.fields ? "whole-width" : undefined}>
      <dt>{field ? capitalize(label) : name}</dt>
      <dd>
        <ValueChange taskId={task.id} field={field} before={before.get(name)} after={after.get(name)} />
      </dd>
    </div>
  ));
}

interface ValueChangeProps {
  taskId: string;
  field?: DataField;
  /** Undefined where the field is left out. */
  before: unknown;
  after: unknown;
}

/** The types whose JSON would be hard to read, or could be misread. */
const shownByType: DataField["type"][] = ["NUMBER", "DATE", "TIME", "ACTOR", "FILE"];

function ValueChange({ taskId, field, before, after }: ValueChangeProps) {
  const items = field?.type === "LIST" && compareLists(before ?? [], after ?? []);
  if (items) return <List field={field} items={items} taskId={taskId} compared />;
  if (field && shownByType.includes(field.type)) {
    const show = (value: unknown) =>
      value !== undefined && <Value field={field} value={value} taskId={taskId} compared />;
    return <Replacement before={show(before)} after={show(after)} />;
  }
  const [old, now] = [jsonOf(before), jsonOf(after)];
  const Change = (old + now).includes("\n") ? Words : Replacement;
  return (
    <span className="mono">
      <Change before={old} after={now} />
    </span>
  );
}

/** The items of both lists in one, with those marked that only one of them has. */
function compareLists(before: unknown, after: unknown): ListItem[] | undefined {
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  // The server sorts the keys of a row, and a form does not.
  const text = (item: unknown) =>
    jsonOf(isObject(item) ? [...members(item)].sort(([a], [b]) => (a < b ? -1 : 1)) : item);
  const options = { comparator: (a: unknown, b: unknown) => text(a) === text(b), maxEditLength: 200 };
  return diffArrays<unknown>(before, after, options)?.flatMap(({ added, removed, value }) =>
    value.map((item) => ({ value: item, change: added ? "added" : removed ? "removed" : undefined })),
  );
}

function Replacement({ before, after }: { before: ReactNode; after: ReactNode }) {
  return (
    <>
      {before && <del>{before}</del>}
      {before && after && <ArrowRight />}
      {after && <ins>{after}</ins>}
    </>
  );
}

function Words({ before, after }: { before: string; after: string }) {
  const parts = useMemo(() => diffWordsWithSpace(before, after, { maxEditLength: 1000 }), [before, after]);
  if (!parts) return <Replacement before={before} after={after} />;
  return parts.map(({ added, removed, value }, index) => {
    const Part = added ? "ins" : removed ? "del" : "span";
    return <Part key={index}>{value}</Part>;
  });
}
