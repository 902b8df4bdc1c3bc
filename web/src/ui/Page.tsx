import { ChevronRight, SearchX } from "lucide-react";
import { use, useEffect, type ReactNode } from "react";
import { Link } from "wouter";
import { defaultSpace, ViewerContext } from "../auth/viewer";
import { Empty } from "./states";
import { createStore, useStore } from "./store";

/** How many tasks wait on the viewer. */
export const inboxCount = createStore(0);

export function useTitle(title: string) {
  const count = useStore(inboxCount);
  const space = use(ViewerContext)?.space ?? defaultSpace;
  useEffect(() => {
    document.title = `${count ? `(${count}) ` : ""}${title} · ${space === defaultSpace ? "" : `${space} · `}Quorate`;
  }, [count, title, space]);
}

interface Props {
  title: string;
  parent?: { href: string; title: string };
  /** Shown in the bar in place of the title, by a page that has a heading of its own. */
  crumb?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, parent, crumb, actions, children }: Props) {
  useTitle(title);
  return (
    <>
      <header className="bar">
        {parent && (
          <>
            <Link href={parent.href}>{parent.title}</Link>
            <ChevronRight />
          </>
        )}
        {crumb ? <span className="crumb">{crumb}</span> : <h1 className="crumb">{title}</h1>}
        <div className="actions">{actions}</div>
      </header>
      {children}
    </>
  );
}

export function NotFound({ children }: { children: string }) {
  return (
    <Page title="Not found">
      <Empty icon={SearchX} title="Nothing here">
        <p>{children}</p>
        <Link href="/" className="button">
          Go to the inbox
        </Link>
      </Empty>
    </Page>
  );
}
