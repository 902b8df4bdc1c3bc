/** The parts of a page that can hold the focus in place of a control inside them. */
const regions = "form, [role=group], li, tr, section, aside, dialog, main";

const canHoldFocus = (element: HTMLElement) => element.checkVisibility() && !element.matches(":disabled");

/** An element, and then the regions around it from the nearest outward. */
function trailOf(element: HTMLElement | null | undefined): HTMLElement[] {
  return element ? [element, ...trailOf(element.parentElement?.closest<HTMLElement>(regions))] : [];
}

/**
 * Keeps the focus from dropping to the page when its control is removed, hidden or disabled. It goes to the button
 * that opened the dialog, or else to the nearest region that is left, so that Tab goes on from there. It never goes to
 * a neighbouring button, where a second Enter could decide something. Returns a function that stops this.
 */
export function keepFocus(): () => void {
  let onPage: HTMLElement[] = [];
  let inDialog: HTMLElement[] = [];

  function remember({ target }: FocusEvent) {
    if (!(target instanceof HTMLElement)) return;
    const isInDialog = target.closest("dialog") !== null;
    inDialog = isInDialog ? trailOf(target) : [];
    if (!isInDialog) onPage = trailOf(target);
  }
  function restore() {
    const trail = [...inDialog, ...onPage];
    const [last] = trail;
    const isElsewhere = document.activeElement !== document.body && document.activeElement !== last;
    if (!last || isElsewhere || canHoldFocus(last)) return;
    const next = trail.find(canHoldFocus);
    if (next?.matches(regions)) next.tabIndex = -1;
    next?.focus({ preventScroll: true });
  }

  const observer = new MutationObserver(restore);
  observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden", "open"] });
  addEventListener("focusin", remember);
  return () => {
    observer.disconnect();
    removeEventListener("focusin", remember);
  };
}

/**
 * Scrolls a message into view when it appears: use it as the element's `ref`. If the control that caused the message
 * has had to give up the focus, the message takes it.
 */
export function reveal(message: HTMLElement | null) {
  if (!message) return;
  message.scrollIntoView({ block: "nearest" });
  if (!document.activeElement?.matches(`body, ${regions}`)) return;
  message.tabIndex = -1;
  message.focus({ preventScroll: true });
}
