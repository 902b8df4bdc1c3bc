// Asks before someone leaves changes to a workflow that they have not applied.

import { useEffect } from "react";
import type { AroundNavHandler } from "wouter";

/** The editor that is open, and the key of its draft. */
let editor: { address: string; draftKey: string } | undefined;

const currentAddress = () => location.pathname + location.search;

function mayGoTo(address: string) {
  // The storage knows at once that a draft was applied or discarded, while the page still shows it.
  if (!editor || address === editor.address || sessionStorage.getItem(editor.draftKey) === null) return true;
  return confirm("Your changes are not applied. They stay as a draft until you close this tab or sign out. Leave?");
}

/** Asks before a link, a shortcut or Back leads away from this page, if the draft with this key exists. */
export function useAskBeforeLeaving(draftKey: string) {
  useEffect(() => {
    editor = { address: currentAddress(), draftKey };
    return () => (editor = undefined);
  }, [draftKey]);
}

export const navigateIfAllowed: AroundNavHandler = (navigate, to, options) => {
  if (mayGoTo(to)) navigate(to, options);
};

// Back cannot be prevented, only undone. This listener is added before the router's, which then finds no change.
addEventListener("popstate", () => {
  if (editor && !mayGoTo(currentAddress())) history.pushState(null, "", editor.address);
});

// A draft outlives the editor's page but not the tab or the sign-in, so the next two ask on every page.
const hasAnyDraft = () => Object.keys(sessionStorage).some((key) => /^quorate[^.]*\.draft\..+\.workflow\./.test(key));

export function maySignOut() {
  return !hasAnyDraft() || confirm("Your changes to a workflow are not applied, and will be lost. Sign out?");
}

/** Returns a function that stops the asking. */
export function askBeforeClosing() {
  const ask = (event: Event) => hasAnyDraft() && event.preventDefault();
  addEventListener("beforeunload", ask);
  return () => removeEventListener("beforeunload", ask);
}
