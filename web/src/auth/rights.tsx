import type { Scope } from "../api/generated";
import { defaultSpace, useViewer, type Viewer } from "./viewer";

const has = ({ scopes }: Viewer, scope: Scope) => !scopes || scopes.includes(scope);

const rights = {
  /** Create, revise, submit and cancel one's own tasks, and upload files. */
  request: (viewer) => has(viewer, "REQUEST"),
  /** Decide, and withdraw a decision. */
  decide: (viewer) => has(viewer, "DECIDE"),
  comment: (viewer) => has(viewer, "REQUEST") || has(viewer, "DECIDE"),
  manage: (viewer) => has(viewer, "MANAGE"),
  /** Make and remove one's own tokens and delegations. */
  account: (viewer) => !viewer.scopes,
  /** Change groups, and actors who are neither admins nor auditors. */
  directory: (viewer) => viewer.admin && has(viewer, "DIRECTORY"),
  /** Make any change that only admins may make. */
  administer: (viewer) => viewer.admin && !viewer.scopes,
  /** List, create and delete spaces, and bind people to single sign-on. A space's own admin is only a customer. */
  operate: (viewer) => viewer.admin && !viewer.scopes && viewer.space === defaultSpace,
} satisfies Record<string, (viewer: Viewer) => boolean>;

export type Right = keyof typeof rights;

/**
 * Tells whether the viewer's token allows a kind of action, as in `useMay("administer")`. Offer a form only if it
 * does; `DialogButton` has `needs` for that. `viewer.admin` says only what the viewer may read. A task's `viewerCan`
 * and a workflow's `viewerCanCreate` already take scopes into account.
 */
export function useMay(right: Right | undefined): boolean {
  const viewer = useViewer();
  return !right || rights[right](viewer);
}

/** Says why a page lacks its forms, if the token's scopes are the cause. Otherwise it shows nothing. */
export function ScopeNote({ needs }: { needs: Right }) {
  const viewer = useViewer();
  const allows = rights[needs];
  if (allows(viewer) || !allows({ ...viewer, scopes: null })) return null;
  return (
    <p className="hint">Your token's scopes do not allow changes here. Sign in with another token to make them.</p>
  );
}
