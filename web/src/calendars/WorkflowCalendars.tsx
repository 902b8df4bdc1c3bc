import { Link } from "wouter";
import { useFresh } from "../api/fresh";
import { WorkflowCalendarsDocument } from "../api/generated";
import { useGraph } from "../api/hooks";
import { useViewer } from "../auth/viewer";
import { useNow } from "../ui/Time";
import { describeClosure, describeHours, isOver } from "./calendar";
import { CalendarState, useRefetchOnChange } from "./CalendarState";

const closuresShown = 3;

/** The calendars that a workflow's gates and timers name, each with its next closures. */
export function WorkflowCalendars({ name, version }: { name: string; version: number }) {
  const { admin } = useViewer();
  const now = useNow();
  const query = useGraph(WorkflowCalendarsDocument, { name, version });
  const calendars = query.data?.workflow?.calendars;
  useFresh(WorkflowCalendarsDocument, ["CALENDAR_CHANGED"]);
  useRefetchOnChange(calendars, query.refetch);
  if (!calendars?.length) return null;
  return (
    <section aria-label="Calendars">
      <h2>Calendars</h2>
      {calendars.map((calendar) => {
        const closures = calendar.closures
          .filter((closure) => !isOver(closure, now))
          .toSorted((a, b) => Date.parse(a.from) - Date.parse(b.from));
        return (
          <div className="stack tight" key={calendar.name}>
            <h3>{admin ? <Link href="/settings/calendars">{calendar.name}</Link> : calendar.name}</h3>
            <CalendarState calendar={calendar} />
            <p className="muted">{describeHours(calendar)}</p>
            {closures.slice(0, closuresShown).map((closure, index) => (
              <p key={index}>
                <bdi>{closure.reason ?? "Closed"}</bdi>: <span className="muted">{describeClosure(closure)}</span>
              </p>
            ))}
            {closures.length > closuresShown && <p className="muted">And {closures.length - closuresShown} more.</p>}
          </div>
        );
      })}
    </section>
  );
}
