import { members, plainText } from "../api/json";
import type { Task } from "./load";
import { Markdown } from "./Markdown";

/** What is being approved: the data, in the order of the workflow's fields, and the body. */
export function Content({ task }: { task: Task }) {
  const data = members(task.data);
  const names = [...new Set([...task.workflow.fields.map(({ name }) => name), ...data.keys()])];
  return (
    <>
      {task.body.trim() && <Markdown>{task.body}</Markdown>}
      {data.size > 0 && (
        <dl className="card data">
          {names
            .filter((name) => data.has(name))
            .map((name) => (
              <div key={name}>
                <dt title={task.workflow.fields.find((field) => field.name === name)?.description ?? undefined}>
                  {name}
                </dt>
                <dd className={typeof data.get(name) === "string" ? "" : "mono"}>{plainText(data.get(name))}</dd>
              </div>
            ))}
        </dl>
      )}
    </>
  );
}
