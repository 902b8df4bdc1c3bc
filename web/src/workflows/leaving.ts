import { useEffect } from "react";

const question = "Your changes are not applied. They stay as a draft until you close this tab or sign out. Leave?";

// A draft outlives the editor's page but not the tab, so this asks on every page.
addEventListener("beforeunload", (event) => {
  if (Object.keys(sessionStorage).some((key) => /^quorate\.draft\..+\.workflow\./.test(key))) event.preventDefault();
});

function askAtLink(event: MouseEvent) {
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  const link = event.target instanceof Element && event.target.closest('a[href^="/"]');
  if (!link || opensElsewhere || confirm(question)) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Asks before a link leads away from changes that are not applied. */
export function useAskBeforeLeaving(hasChanges: boolean) {
  useEffect(() => {
    if (!hasChanges) return;
    addEventListener("click", askAtLink, true);
    return () => removeEventListener("click", askAtLink, true);
  }, [hasChanges]);
}
