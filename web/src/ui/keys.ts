import { useEffect, useEffectEvent } from "react";

/** Calls the handler named by a plain key press, unless the user is typing or a dialog is open. */
export function useKeys(handlers: Record<string, () => void>) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const [target] = event.composedPath();
    const typing = target instanceof Element && target.closest("input, textarea, select, dialog, [contenteditable]");
    const handler = handlers[event.key];
    if (!handler || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
