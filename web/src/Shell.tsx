import { CircleAlert, Inbox, ListChecks, LogOut, Settings, SquarePen, WifiOff, Workflow } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useFresh } from "./api/fresh";
import { InboxChangedDocument, InboxCountDocument, InboxDocument, ViewerDocument } from "./api/generated";
import { useChanges, useConnection } from "./api/hooks";
import type { Config } from "./auth/config";
import { useMay } from "./auth/rights";
import { signIn, signOut } from "./auth/session";
import { defaultSpace, useViewer } from "./auth/viewer";
import { SentBackCount } from "./lists/SentBackCount";
import { focusRow } from "./lists/TaskList";
import { Avatar, Person } from "./ui/Avatar";
import { keepFocus } from "./ui/focus";
import { useKeys } from "./ui/keys";
import { LostErrors } from "./ui/LostErrors";
import { inboxCount } from "./ui/Page";
import { useStore } from "./ui/store";
import { askBeforeClosing, maySignOut } from "./workflows/leaving";

const destinations = [
  { href: "/", label: "Inbox", Icon: Inbox },
  { href: "/tasks", label: "All tasks", Icon: ListChecks },
  { href: "/stuck", label: "Stuck", Icon: CircleAlert },
  { href: "/new", label: "New task", Icon: SquarePen },
  { href: "/workflows", label: "Workflows", Icon: Workflow },
  { href: "/settings", label: "Settings", Icon: Settings },
];

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest", inline: "center" });

/** What surrounds every page: navigation, the viewer, and the state of the connection. */
export function Shell({ demo, children }: { demo: Config["demo"]; children: ReactNode }) {
  const viewer = useViewer();
  const { online, refresh, send } = useConnection();
  const connected = useStore(online);
  const count = useStore(inboxCount);
  const [path, navigate] = useLocation();
  const mayRequest = useMay("request");
  const offered = destinations.filter(({ href }) => mayRequest || href !== "/new");
  const section = path.startsWith("/editor") ? "/workflows" : `/${path.split("/")[1] ?? ""}`;
  const main = useRef<HTMLElement>(null);

  useChanges(InboxChangedDocument, {}, async (message) => {
    const inbox = message?.inboxChanged ?? (await send(InboxCountDocument, {})).inbox;
    inboxCount.set(inbox.totalCount);
    await refresh(InboxDocument.toString());
  });
  useFresh(ViewerDocument, undefined, 30_000);
  useEffect(keepFocus, []);
  useEffect(askBeforeClosing, []);
  useEffect(() => () => inboxCount.set(0), []);
  useEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);
  useKeys({
    i: () => navigate("/"),
    t: () => navigate("/tasks"),
    n: () => navigate("/new"),
    j: () => focusRow(1),
    k: () => focusRow(-1),
  });

  return (
    <div className="shell">
      <header className="side">
        <a className="skip" href="#main">
          Skip to content
        </a>
        <Link href="/" className="brand" aria-label="Quorate">
          <img src="/favicon.svg" alt="" width={22} height={22} />
          <span>Quorate</span>
        </Link>
        {viewer.space !== defaultSpace && (
          <p className="space" title={viewer.space}>
            <span className="muted">Space</span> <strong>{viewer.space}</strong>
          </p>
        )}
        <nav aria-label="Main">
          {offered.map(({ href, label, Icon }) => (
            <Link key={href} href={href} aria-current={section === href ? "page" : undefined}>
              <Icon />
              {label}
              {href === "/" && count > 0 && <span className="count">{count}</span>}
              {href === "/" && <SentBackCount />}
            </Link>
          ))}
        </nav>
        {demo && (
          <div className="switcher" role="group" aria-label="Demo: switch person">
            <p>Demo: switch person</p>
            {demo.map((person) => (
              <button
                key={person.id}
                aria-pressed={person.id === viewer.id}
                ref={person.id === viewer.id ? reveal : undefined}
                onClick={() => signIn(person.token, false)}
              >
                <Avatar person={person} />
                <span>{person.name}</span>
              </button>
            ))}
          </div>
        )}
        <div className="account">
          <Person person={viewer} />
          <button className="icon" aria-label="Sign out" title="Sign out" onClick={() => maySignOut() && signOut()}>
            <LogOut />
          </button>
        </div>
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        {children}
        <LostErrors />
        <div role="status">
          {!connected && (
            <p className="toast">
              <WifiOff />
              Offline. This page will catch up when the connection is back.
            </p>
          )}
        </div>
      </main>
    </div>
  );
}
