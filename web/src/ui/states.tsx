import { CircleAlert, CloudOff, type LucideIcon } from "lucide-react";
import { Component, type ReactNode } from "react";
import { hasCode } from "../api/client";
import { reveal } from "./focus";
import { capitalize } from "./words";

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Skeleton() {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

/**
 * Shows an error, announces it and scrolls to it. Set `quiet` for an error that no action caused, such as that of a
 * check while someone types: it is announced, but the page stays where it is.
 */
export function ErrorNote({ error, quiet }: { error: Error | null; quiet?: boolean }) {
  if (!error) return null;
  return (
    <p key={error.message} ref={quiet ? undefined : reveal} className="note bad" role="alert">
      <CircleAlert />
      <span>{capitalize(error.message)}</span>
    </p>
  );
}

export function Failure({ error, onRetry }: { error: Error; onRetry: () => unknown }) {
  return (
    <div role="alert">
      <Empty icon={CloudOff} title="This could not be loaded">
        <p>{capitalize(error.message)}</p>
        <button onClick={() => void onRetry()}>Try again</button>
      </Empty>
    </div>
  );
}

interface Loadable<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** A query's data, or why there is none yet. Data stays on screen when a later read fails. */
export function Loaded<T>({ query, children }: { query: Loadable<T>; children: (data: T) => ReactNode }) {
  const { data, error } = query;
  if (data === undefined) return error ? <Failure error={error} onRetry={query.refetch} /> : <Skeleton />;
  return (
    <>
      {children(data)}
      {error && !hasCode(error, "NETWORK") && (
        <p className="toast" role="alert">
          <CloudOff />
          This page may be out of date: {error.message}
        </p>
      )}
    </>
  );
}

interface Pageable {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  isFetchNextPageError: boolean;
  error: Error | null;
  fetchNextPage: () => unknown;
}

export function MorePages({ query }: { query: Pageable }) {
  if (!query.hasNextPage) return null;
  return (
    <div className="more">
      {query.isFetchNextPageError && <ErrorNote error={query.error} />}
      {/* A disabled button would lose the focus. */}
      <button
        aria-disabled={query.isFetchingNextPage}
        onClick={() => !query.isFetchingNextPage && void query.fetchNextPage()}
      >
        Show more
      </button>
    </div>
  );
}

/** Catches what breaks a page, most often code that cannot be fetched while offline or after an upgrade. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? <Failure error={error} onRetry={() => location.reload()} /> : this.props.children;
  }
}
