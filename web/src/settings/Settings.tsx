import { Link } from "wouter";
import { useMay } from "../auth/rights";
import { useViewer } from "../auth/viewer";
import { Calendars } from "../calendars/Calendars";
import { Field } from "../ui/forms";
import { NotFound, Page } from "../ui/Page";
import { applyTheme, storedTheme } from "../ui/theme";
import { capitalize } from "../ui/words";
import { Actors } from "./Actors";
import { Delegations } from "./Delegations";
import { Groups } from "./Groups";
import { Section } from "./Section";
import { Spaces } from "./Spaces";
import { Tokens } from "./Tokens";
import { Webhooks } from "./Webhooks";

export default function Settings({ section = "tokens" }: { section?: string }) {
  const { admin, auditor } = useViewer();
  const mayOperate = useMay("operate");
  const offered = [
    { name: "tokens", Body: Tokens, shown: true },
    { name: "delegations", Body: Delegations, shown: true },
    { name: "actors", Body: Actors, shown: admin || auditor },
    { name: "groups", Body: Groups, shown: admin },
    { name: "calendars", Body: Calendars, shown: admin },
    { name: "webhooks", Body: Webhooks, shown: admin },
    { name: "spaces", Body: Spaces, shown: mayOperate },
    { name: "appearance", Body: Appearance, shown: true },
  ].filter(({ shown }) => shown);
  const Body = offered.find(({ name }) => name === section)?.Body;
  if (!Body) return <NotFound>There are no such settings, or they are for admins.</NotFound>;
  return (
    <Page title="Settings">
      <nav className="tabs" aria-label="Settings">
        {offered.map(({ name }) => (
          <Link key={name} href={`/settings/${name}`} aria-current={name === section ? "page" : undefined}>
            {capitalize(name)}
          </Link>
        ))}
      </nav>
      <Body />
    </Page>
  );
}

const shortcuts = [
  ["i", "Go to the inbox"],
  ["t", "Go to all tasks"],
  ["n", "Start a new task"],
  ["j, k", "Go down and up a list; Enter opens the task"],
  ["x, a", "In the inbox: select a task; review the approval of those selected"],
  ["/", "Search all tasks"],
  ["Ctrl+Enter", "Send a comment"],
];

function Appearance() {
  return (
    <Section title="Appearance" about="Kept in this browser.">
      <div className="field-grid">
        <Field label="Theme">
          <select defaultValue={storedTheme()} onChange={(event) => applyTheme(event.target.value)}>
            <option value="system">Follow the system</option>
            <option value="light">Light</option>
            <option value="dark">Dark</option>
          </select>
        </Field>
      </div>
      <h3>Keyboard</h3>
      <dl className="card data">
        {shortcuts.map(([keys, effect]) => (
          <div key={keys}>
            <dt className="mono">{keys}</dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
