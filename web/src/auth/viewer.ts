import { createContext, use } from "react";
import type { ViewerQuery } from "../api/generated";
import { useTabState } from "../ui/store";

export type Viewer = ViewerQuery["viewer"] & {
  /** Null if the token has all of the actor's rights. `useMay` tells what they allow. */
  scopes: ViewerQuery["viewerScopes"];
};

export const ViewerContext = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("Nobody is signed in.");
  return viewer;
}

/** What the viewer has typed and not yet sent. It survives errors, reloads and an expired token. */
export function useDraft<T>(name: string, empty: T) {
  return useTabState(`quorate.draft.${useViewer().id}.${name}`, empty);
}
