import { createContext, use } from "react";
import type { ViewerQuery } from "../api/generated";
import { useTabState } from "../ui/store";

export type Viewer = ViewerQuery["viewer"] & {
  /** Null if the token has all of the actor's rights. `useMay` tells what they allow. */
  scopes: ViewerQuery["viewerScopes"];
  /** The name of the token's space. */
  space: string;
};

export const defaultSpace = "default";

export const ViewerContext = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("Nobody is signed in.");
  return viewer;
}

/** The key under which the browser stores one kind of thing for the viewer. The same id in two spaces is two people. */
export function useStorageKey(kind: string): string {
  const { space, id } = useViewer();
  return `quorate${space === defaultSpace ? "" : `/${space}`}.${kind}.${id}`;
}

export const useDraftKey = (name: string) => `${useStorageKey("draft")}.${name}`;

/** What the viewer has typed and not yet sent. It survives errors, reloads and an expired token. */
export function useDraft<T>(name: string, empty: T) {
  return useTabState(useDraftKey(name), empty);
}
