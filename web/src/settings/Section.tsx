import type { ReactNode } from "react";

interface Props {
  title: string;
  about: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, about, action, children }: Props) {
  return (
    <section className="column stack">
      <div className="section-head">
        <div className="grow">
          <h2>{title}</h2>
          <p className="muted">{about}</p>
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** A boxed list, or the sentence `none` when it has no rows. */
export function Rows({ none, children }: { none: string; children: ReactNode[] }) {
  return children.length > 0 ? <ul className="card rows">{children}</ul> : <p className="card none">{none}</p>;
}
