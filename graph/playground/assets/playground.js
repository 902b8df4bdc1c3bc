/* global GraphiQL, React, ReactDOM */
import "./digits.js";
import { expectStop, subscribe } from "./live.js";

const personField = document.querySelector("#person");
const tokenField = document.querySelector("#token");

const getJSON = (path) => fetch(path).then((response) => response.json());
const [examples, config] = await Promise.all([
  getJSON("/playground/examples.json"),
  getJSON("/config.json").catch(() => ({})),
]);
const people = config.demo ?? [];

personField.append(...people.map((person) => new Option(`${person.name} (${person.id})`, person.id)));
document.querySelector(people.length > 0 ? "#as-person" : "#as-token").hidden = false;

// The person and the ids last as long as GraphiQL's tabs do, so that the tour goes on after a reload.
const personKey = "playground:person";
personField.selectedIndex = Math.max(people.findIndex(({ id }) => id === sessionStorage.getItem(personKey)), 0);
personField.addEventListener("change", () => sessionStorage.setItem(personKey, personField.value));

// A pasted token stays in its field. It is never written to the browser's storage.
const caller = () => people[personField.selectedIndex] ?? { token: tokenField.value.trim() };

// A task belongs to one space, and a token names its space, as in qrt_SPACE_RANDOM.
const taskKeyFor = (token) => `playground:task:${/qrt_(.+)_/.exec(token)?.[1] ?? "default"}`;

/** The task for `$taskId` and `$entryId`: the last that a reply in this token's space showed with its entry. */
const rememberedTask = (token) => JSON.parse(sessionStorage.getItem(taskKeyFor(token)));

showRemembered(caller().token);
tokenField.addEventListener("input", () => showRemembered(caller().token));

function findTask(value) {
  if (value === null || typeof value !== "object") return undefined;
  if (value.id && value.entry?.id) return value;
  return Object.values(value).map(findTask).find(Boolean);
}

function remember(task, token) {
  if (!task) return;
  sessionStorage.setItem(taskKeyFor(token), JSON.stringify({ id: task.id, title: task.title, entry: { id: task.entry.id, step: task.entry.step } }));
  showRemembered(token);
}

function showRemembered(token) {
  const task = rememberedTask(token);
  const step = task?.entry.step ? ` at ${task.entry.step}` : "";
  document.querySelector("#task").textContent = task ? `$taskId and $entryId: “${task.title ?? task.id}”${step}` : "";
}

/** Fills in only required variables, so that an optional filter stays unset. */
function withRemembered(operation, variables, token) {
  const task = rememberedTask(token);
  const remembered = { taskId: task?.id, entryId: task?.entry.id };
  const required = (operation?.variableDefinitions ?? [])
    .filter((definition) => definition.type.kind === "NonNullType" && !definition.defaultValue)
    .map((definition) => definition.variable.name.value);
  return { ...Object.fromEntries(required.map((name) => [name, remembered[name]])), ...variables };
}

async function post(params, headers) {
  headers.set("Content-Type", "application/json");
  const response = await fetch("/graphql", { method: "POST", headers, body: JSON.stringify(params) });
  const result = JSON.parse(await response.text());
  remember(findTask(result.data), headers.get("Authorization"));
  return result;
}

/** For a moment after a change of tab, GraphiQL still names the last tab's operation. */
function operationIn(query, name) {
  const { getOperationAST, parse } = GraphiQL.GraphQL;
  try {
    const parsed = parse(query);
    return getOperationAST(parsed) ?? getOperationAST(parsed, name);
  } catch {
    return undefined; // The server reports the syntax error.
  }
}

function fetcher({ query, operationName: named, variables }, options) {
  const operation = operationIn(query, named);
  const operationName = operation?.name?.value;

  const { id, token } = caller();
  const headers = new Headers(options?.headers);
  if (token && !headers.has("Authorization")) headers.set("Authorization", `Bearer ${token}`);
  const params = { query, operationName, variables: withRemembered(operation, variables, headers.get("Authorization")) };

  if (operation?.operation !== "subscription") return post(params, headers);
  return subscribe(params, headers, `${operationName ?? "Subscription"}${id ? ` as ${id}` : ""}`);
}

/** GraphiQL hears Ctrl-Enter only in its editors, so this hands the key to the query's editor from anywhere. */
function runOnCtrlEnter(event) {
  const editor = document.querySelector(".graphiql-query-editor .CodeMirror")?.CodeMirror;
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !editor) return;
  event.preventDefault();
  event.stopPropagation();
  expectStop(event);
  editor.triggerOnKeyDown(new KeyboardEvent("keydown", { keyCode: event.keyCode, ctrlKey: true }));
}

addEventListener("keydown", runOnCtrlEnter, true);
addEventListener("click", (event) => event.target.closest(".graphiql-execute-button") && expectStop(event), true);

ReactDOM.createRoot(document.querySelector("#graphiql")).render(
  React.createElement(GraphiQL, {
    fetcher,
    defaultTabs: examples.map((query) => ({ query })),
    defaultEditorToolsVisibility: false,
    // Each browser tab opens on the examples, and keeps its own edits.
    storage: sessionStorage,
  }),
);
