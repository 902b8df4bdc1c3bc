// What a list's URL says, and the filter and sort that it stands for. The URL names people by id, days in UTC, times
// with their offset and numbers as JSON, so it means the same to whoever opens it.

import type { DataFilter, Outcome, TaskFilter, TaskSort } from "../api/generated";
import { parseJson } from "../api/json";
import { isNumeric, type DataField } from "../fields/field";
import { describeDate, describeTime } from "../fields/times";

export const outcomes: Outcome[] = ["APPROVED", "REJECTED", "EXPIRED", "DONE", "CANCELLED"];

/** Something that a list can be filtered on: a person, a day or a declared field. */
export interface Subject {
  key: string;
  /** The kind of value that it takes, in the shape that forms use. */
  field: DataField;
  comparisons: Comparison[];
}

export interface Comparison {
  /** Its name in the URL. */
  param: string;
  /** The words between the subject and the value. */
  words: string;
  /** The part of the filter for a value from the URL. Throws if the value is not of the right kind. */
  filter: (text: string) => TaskFilter;
}

function invalid(param: string, expected: string, text: string): never {
  throw new Error(`In this address, ${param} must be ${expected}, not "${text}".`);
}

function readDay(param: string, text: string): string {
  return describeDate(text) ? text : invalid(param, "a day such as 2027-03-09", text);
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * 86_400_000).toISOString().replace(/T.*/, "");
}

/** The last instant before a day in UTC. The API excludes its bounds, and stores microseconds. */
export const justBefore = (day: string) => `${addDays(day, -1)}T23:59:59.999999Z`;
const justAfter = (day: string) => `${addDays(day, 1)}T00:00:00Z`;

const noRules = {
  required: true,
  oneOf: null,
  default: null,
  description: null,
  min: null,
  max: null,
  maxLength: null,
};

function person(key: "author" | "waitingOn" | "decidedBy" | "runner", label: string): Subject {
  const comparisons = [{ param: key, words: "", filter: (id: string) => ({ [key]: id }) }];
  return { key, field: { ...noRules, name: key, label, type: "ACTOR" }, comparisons };
}

function day(key: string, label: string, bounds: { from?: keyof TaskFilter; to: keyof TaskFilter }): Subject {
  const bound = (param: string, words: string, name: string, instant: (day: string) => string): Comparison => ({
    param,
    words,
    filter: (text) => ({ [name]: instant(readDay(param, text)) }),
  });
  const from = bounds.from ? [bound(`${key}.from`, "on or after", bounds.from, justBefore)] : [];
  const comparisons = [...from, bound(`${key}.to`, "on or before", bounds.to, justAfter)];
  return { key, field: { ...noRules, name: key, label, type: "DATE" }, comparisons };
}

export const people = [
  person("author", "Requested by"),
  person("waitingOn", "Waiting on"),
  person("decidedBy", "Decided by"),
  person("runner", "Run by"),
];

export const days = [
  day("created", "Created", { from: "createdAfter", to: "createdBefore" }),
  day("closed", "Closed", { from: "closedAfter", to: "closedBefore" }),
  day("deadline", "Due", { to: "deadlineBefore" }),
];

export const step: Subject = {
  key: "step",
  field: { ...noRules, name: "step", label: "Step", type: "STRING" },
  comparisons: [{ param: "step", words: "is", filter: (name) => ({ step: [name] }) }],
};

type Operators = Partial<Record<"eq" | "gte" | "lte" | "gt" | "lt", string>>;

function operatorsOf(field: DataField): Operators {
  if (isNumeric(field)) return { gte: "is at least", lte: "is at most", eq: "is", gt: "is above", lt: "is below" };
  if (field.type === "DATE") return { gte: "on or after", lte: "on or before", eq: "is" };
  if (field.type === "TIME") return { gte: "at or after", lt: "before", eq: "is" };
  return { eq: "is" };
}

const jsonNumber = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

function readValue(field: DataField, param: string, text: string): unknown {
  if (isNumeric(field)) return jsonNumber.test(text) ? parseJson(text) : invalid(param, "a number such as 12.50", text);
  if (field.type === "DATE") return readDay(param, text);
  if (field.type === "TIME" && !describeTime(text)) invalid(param, "a time such as 2027-03-09T14:30:00Z", text);
  if (field.type !== "BOOLEAN") return text;
  return text === "true" || text === "false" ? text === "true" : invalid(param, "true or false", text);
}

export const isComparable = ({ type }: DataField) => type !== "LIST" && type !== "FILE" && type !== "JSON";

/** The fields that the API can compare. Their defaults and limits apply to tasks, and not to a search for them. */
export function fieldSubjects(fields: DataField[]): Subject[] {
  return fields.filter(isComparable).map((field) => ({
    key: `data.${field.name}`,
    field: { ...field, ...noRules, oneOf: field.oneOf },
    comparisons: Object.entries(operatorsOf(field)).map(([operator, words]) => {
      const param = `data.${field.name}.${operator}`;
      return {
        param,
        words,
        filter: (text) => ({ data: [{ field: field.name, [operator]: readValue(field, param, text) }] }),
      };
    }),
  }));
}

/** The filters on people, days, the step and fields that a URL has. */
export function conditionsOf(params: URLSearchParams, fields: DataField[]) {
  return [...people, ...days, step, ...fieldSubjects(fields)].flatMap((subject) =>
    subject.comparisons.flatMap((comparison) => {
      const text = params.get(comparison.param);
      return text ? [{ subject, comparison, text }] : [];
    }),
  );
}

function readStatus(text: string | null): TaskFilter {
  if (!text) return {};
  if (text === "open" || text === "closed") return { open: text === "open" };
  if (text === "sent_back") return { sentBack: true };
  const outcome = outcomes.find((candidate) => candidate.toLowerCase() === text);
  return outcome ? { outcome: [outcome] } : invalid("status", "open, sent_back, closed or an outcome", text);
}

export const defaultSort = "-created";

function readSort(text: string, fields: DataField[]): TaskSort {
  const descending = text.startsWith("-");
  const key = text.replace(/^-/, "");
  const by = (["CREATED", "CLOSED", "DEADLINE"] as const).find((candidate) => candidate.toLowerCase() === key);
  if (by) return { by, descending };
  const subject = fieldSubjects(fields).find((candidate) => candidate.key === key);
  if (subject) return { by: "FIELD", field: subject.field.name, descending };
  return invalid("sort", "created, closed, deadline or a field of the chosen workflow", text);
}

export interface ListQuery {
  filter: TaskFilter;
  sort: TaskSort;
}

/**
 * Reads a URL, given the fields of the workflow that it names. It throws on a filter that it cannot read, because
 * leaving that out would show more tasks than the address promises.
 */
export function readAddress(params: URLSearchParams, fields: DataField[]): ListQuery {
  const conditions = conditionsOf(params, fields);
  for (const [param, text] of params) {
    const isRead = conditions.some(({ comparison }) => comparison.param === param);
    if (text && !isRead && /^(data|created|closed|deadline)\./.test(param)) {
      throw new Error(
        `This address has ${param}, which is not a filter on a day or on a field of the chosen workflow.`,
      );
    }
    if (params.getAll(param).length > 1) throw new Error(`This address has ${param} more than once.`);
  }
  const workflow = params.get("workflow");
  const filter = readStatus(params.get("status"));
  if (workflow) filter.workflow = [workflow];
  if (params.get("q")?.trim()) filter.text = params.get("q");
  const data: DataFilter[] = [];
  for (const { comparison, text } of conditions) {
    const part = comparison.filter(text);
    if (part.data) data.push(...part.data);
    else Object.assign(filter, part);
  }
  if (data.length > 0) filter.data = data;
  return { filter, sort: readSort(params.get("sort") || defaultSort, fields) };
}

/** The URL with some values changed, where "" removes one. Another workflow drops what belonged to the one before. */
export function withChanges(params: URLSearchParams, changes: Record<string, string>): URLSearchParams {
  const belongsToWorkflow = (param: string, text: string) =>
    param === "step" || param.startsWith("data.") || (param === "sort" && /^-?data\./.test(text));
  const next = new URLSearchParams(
    [...params].filter((pair) => !("workflow" in changes && belongsToWorkflow(...pair))),
  );
  for (const [param, text] of Object.entries(changes)) {
    if (text) next.set(param, text);
    else next.delete(param);
  }
  return next;
}

/** Rewrites an older bookmark, whose `who` meant whoever opened it. Returns undefined for any other URL. */
export function fromOlderAddress(params: URLSearchParams, viewerId: string): URLSearchParams | undefined {
  if (!params.has("who") && !params.has("order")) return undefined;
  const who = params.get("who");
  return withChanges(params, {
    who: "",
    order: "",
    ...((who === "author" || who === "runner") && { [who]: viewerId }),
    ...(params.get("order") === "oldest" && { sort: "created" }),
  });
}
