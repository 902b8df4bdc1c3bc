import { useFresh } from "../api/fresh";
import { CalendarsDocument } from "../api/generated";
import { useGraph } from "../api/hooks";
import { ScopeNote } from "../auth/rights";
import { Section } from "../settings/Section";
import { Loaded } from "../ui/states";
import { describeHours, type Calendar } from "./calendar";
import { EditHours, NewCalendar } from "./CalendarForms";
import { CalendarState, useRefetchOnChange } from "./CalendarState";
import { AddClosure, Closures, Freeze } from "./Closures";
import "../styles/calendars.css";

/** The page of Settings on which admins keep calendars. */
export function Calendars() {
  const query = useGraph(CalendarsDocument, {});
  useFresh(CalendarsDocument, ["CALENDAR_CHANGED"]);
  useRefetchOnChange(query.data?.calendars, query.refetch);
  return (
    <Section
      title="Calendars"
      about="A calendar says when a gate may open, and which hours a timer counts. A change reaches held tasks at once."
      action={<NewCalendar />}
    >
      <ScopeNote needs="administer" />
      <Loaded query={query}>
        {({ calendars }) =>
          calendars.length === 0 ? (
            <p className="card none">No calendars.</p>
          ) : (
            calendars.map((calendar) => <CalendarCard key={calendar.name} calendar={calendar} />)
          )
        }
      </Loaded>
    </Section>
  );
}

function CalendarCard({ calendar }: { calendar: Calendar }) {
  return (
    <section className="card calendar" aria-label={calendar.name}>
      <header>
        <div className="grow">
          <div className="row">
            <h3>{calendar.name}</h3>
            <CalendarState calendar={calendar} />
          </div>
          <p className="muted">{describeHours(calendar)}</p>
        </div>
        <div className="row">
          <EditHours calendar={calendar} />
          <AddClosure calendar={calendar} />
          <Freeze calendar={calendar} />
        </div>
      </header>
      <Closures calendar={calendar} />
    </section>
  );
}
