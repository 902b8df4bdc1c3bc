import { Columns3, List, ListFilter, X } from "lucide-react";
import { useRef, useState } from "react";
import type { ListWorkflowFragment } from "../api/generated";
import { useViewer } from "../auth/viewer";
import { isNumeric, type DataField } from "../fields/field";
import { describeNumber, looksGrouped } from "../fields/numbers";
import { WorkflowOptions } from "../ui/forms";
import { useKeys } from "../ui/keys";
import { capitalize, enumLabel, stepTitle } from "../ui/words";
import { AddFilter } from "./AddFilter";
import { conditionsOf, days, defaultSort, isComparable, outcomes, step, type Subject } from "./address";
import { brief } from "./Summary";

interface Props {
  params: URLSearchParams;
  workflow?: ListWorkflowFragment;
  stuck?: boolean;
  /** Changes values in the URL. "" removes one. */
  onChange: (changes: Record<string, string>) => void;
}

const timeSorts = [
  ["", "Newest first"],
  ["created", "Oldest first"],
  ["deadline", "Due first"],
  ["-deadline", "Due last"],
  ["-closed", "Closed last"],
  ["closed", "Closed first"],
];

function fieldSorts(field: DataField): string[][] {
  const isTime = field.type === "DATE" || field.type === "TIME";
  const byValue = isNumeric(field) ? ["lowest first", "highest first"] : ["A to Z", "Z to A"];
  const [up, down] = isTime ? ["earliest first", "latest first"] : byValue;
  return [
    [`data.${field.name}`, `${capitalize(field.label)}, ${up}`],
    [`-data.${field.name}`, `${capitalize(field.label)}, ${down}`],
  ];
}

/** The controls above a list. All that they hold is in the URL. */
export function Filters({ params, workflow, stuck, onChange }: Props) {
  const viewer = useViewer();
  const searchBox = useRef<HTMLInputElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const [adding, setAdding] = useState(false);
  const fields = workflow?.fields ?? [];
  const mine = params.get("author") === viewer.id;
  const isBoard = params.get("view") === "board";
  useKeys({ "/": () => searchBox.current?.focus() });

  const bind = (param: string) => ({
    value: params.get(param) ?? "",
    onChange: (event: { target: { value: string } }) => onChange({ [param]: event.target.value }),
  });
  function finish(changes?: Record<string, string>) {
    if (changes) onChange(changes);
    setAdding(false);
    addButton.current?.focus();
  }

  return (
    <div role="search" className="finder">
      <div className="filters">
        <input ref={searchBox} type="search" aria-label="Search" placeholder="Search tasks" {...bind("q")} />
        {!stuck && (
          <select aria-label="Status" {...bind("status")}>
            <option value="">Any status</option>
            {["OPEN", "SENT_BACK", "CLOSED", ...outcomes].map((status) => (
              <option key={status} value={status.toLowerCase()}>
                {enumLabel(status)}
              </option>
            ))}
          </select>
        )}
        <select aria-label="Workflow" {...bind("workflow")}>
          <option value="">Any workflow</option>
          <WorkflowOptions chosen={params.get("workflow")} />
        </select>
        <select aria-label="Order" {...bind("sort")} {...(params.get("sort") === defaultSort && { value: "" })}>
          {[...timeSorts, ...fields.filter(isComparable).flatMap(fieldSorts)].map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <div className="views" role="group" aria-label="View">
          <button aria-pressed={!isBoard} onClick={() => onChange({ view: "" })}>
            <List />
            List
          </button>
          <button aria-pressed={isBoard} onClick={() => onChange({ view: "board" })}>
            <Columns3 />
            Board
          </button>
        </div>
      </div>
      <div className="conditions row">
        <button ref={addButton} aria-expanded={adding} onClick={() => setAdding(!adding)}>
          <ListFilter />
          Add filter
        </button>
        <button aria-pressed={mine} onClick={() => onChange({ author: mine ? "" : viewer.id })}>
          Mine
        </button>
        {conditionsOf(params, fields).map(({ subject, comparison, text }) => {
          const name = `${capitalize(subject.field.label)} ${comparison.words}`.trim();
          return (
            <span className="chip" key={comparison.param}>
              <span>
                <span className="muted">{name}</span> <bdi>{describe(subject, text, workflow)}</bdi>
                {days.includes(subject) && " (UTC)"}
              </span>
              <button className="icon" aria-label={`Remove ${name}`} onClick={() => finish({ [comparison.param]: "" })}>
                <X />
              </button>
            </span>
          );
        })}
      </div>
      {adding && <AddFilter key={workflow?.name} workflow={workflow} onDone={finish} />}
    </div>
  );
}

function describe(subject: Subject, text: string, workflow?: ListWorkflowFragment) {
  if (subject === step) return workflow ? stepTitle(workflow, text) : text;
  return isNumeric(subject.field) && looksGrouped(text) ? describeNumber(text) : brief(subject.field, text);
}
