import { useEffect, useId, useLayoutEffect, useRef, useState, type KeyboardEvent, type RefObject } from "react";
import type { CandidateFragment } from "../api/generated";
import { Person } from "../ui/Avatar";
import type { ControlProps } from "../ui/forms";
import { isGroup, useCandidates, type Allowed } from "./candidates";

export interface BoxProps extends ControlProps {
  required?: boolean;
  readOnly?: boolean;
}

interface Props extends BoxProps {
  allowed: Allowed;
  /** What the box shows. */
  text: string;
  /** What to search for. It is empty while the box shows someone who has been chosen. */
  search: string;
  /** Keeps the form from being sent, unless it is empty. */
  problem: string;
  /** What to say in place of the usual note if nobody matches. */
  noMatch?: string;
  onType: (text: string) => void;
  onChoose: (id: string) => void;
}

/** The combobox inside both pickers: a text box, and a list of those who match it. */
export function SearchBox({ allowed, text, search, problem, noMatch, onType, onChoose, ...input }: Props) {
  const id = useId();
  const box = useRef<HTMLInputElement>(null);
  const popup = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const [movedTo, moveTo] = useState<string>();
  const found = useCandidates(search, allowed, open);
  const candidates = open ? found.candidates : [];
  // Enter must never choose from the results of an earlier search.
  const best = search.trim() && found.current ? candidates[0] : undefined;
  const highlighted = candidates.find((candidate) => candidate.id === movedTo) ?? best;
  const position = highlighted ? candidates.indexOf(highlighted) : -1;
  const note = open ? noteOn(found, noMatch) : "";

  useEffect(() => box.current?.setCustomValidity(problem), [problem]);
  useEffect(() => {
    popup.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [position]);
  usePlacement(box, popup, open);

  function close() {
    setOpen(false);
    moveTo(undefined);
  }
  function choose(candidate: CandidateFragment) {
    onChoose(candidate.id);
    close();
    // A form that listens for input hears of a choice, as it does of typing.
    popup.current?.dispatchEvent(new Event("input", { bubbles: true }));
  }
  function onKeyDown(event: KeyboardEvent) {
    if (input.readOnly || event.nativeEvent.isComposing) return;
    if (event.key === "ArrowDown") {
      setOpen(true);
      moveTo((candidates[position + 1] ?? candidates[0])?.id);
    } else if (event.key === "ArrowUp") moveTo((candidates[position - 1] ?? candidates.at(-1))?.id);
    else if (event.key === "Enter" && highlighted) choose(highlighted);
    else if (event.key === "Escape" && open) close();
    else return;
    event.preventDefault();
  }

  return (
    <div className="picker">
      <input
        {...input}
        ref={box}
        role="combobox"
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        placeholder={found.isPrivate ? "Their id" : `Search ${allowed.groups ? "people and groups" : "by name"}`}
        aria-autocomplete="list"
        aria-expanded={candidates.length > 0}
        aria-controls={`${id}-list`}
        aria-activedescendant={highlighted && `${id}-${position}`}
        value={text}
        onChange={(event) => {
          onType(event.target.value);
          setOpen(true);
          moveTo(undefined);
        }}
        onClick={() => setOpen(!input.readOnly)}
        onBlur={close}
        onKeyDown={onKeyDown}
      />
      {/* A press would take the focus from the box, and so close the list before the click. */}
      <div
        ref={popup}
        className="picker-popup"
        hidden={candidates.length === 0 && !note}
        onMouseDown={(event) => event.preventDefault()}
      >
        <ul id={`${id}-list`} role="listbox" tabIndex={-1} aria-label="Matches" hidden={candidates.length === 0}>
          {candidates.map((candidate, index) => (
            <li
              key={candidate.id}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === position}
              onClick={() => choose(candidate)}
            >
              <Person person={candidate} /> <span className="muted">{detailsOf(candidate)}</span>
            </li>
          ))}
        </ul>
        {/* The note can cover a button, so a click puts it away. */}
        {note && (
          <p className="hint" onClick={close}>
            {note}
          </p>
        )}
      </div>
      <span className="picker-status" aria-live="polite">
        {note}
      </span>
    </div>
  );
}

/** What tells apart two people who have the same name. */
export function detailsOf({ id, name, email, active }: CandidateFragment): string {
  if (isGroup(id)) return "";
  const details = new Set([id, email, active ? null : "inactive"]);
  return [...details].filter((detail) => detail && detail !== name).join(" · ");
}

function noteOn(found: ReturnType<typeof useCandidates>, noMatch?: string): string {
  const { candidates, current, hasMore, isPrivate, error } = found;
  if (error) return `The search failed: ${error.message}`;
  if (!current) return "";
  if (hasMore) return "There are more. Keep typing to find them.";
  if (candidates.length > 0) return "";
  if (noMatch) return noMatch;
  return isPrivate ? "Names cannot be searched here, so type their whole id." : "Nobody who can be chosen matches.";
}

/** Keeps the list next to its box, on the side that has room. The list is fixed, so that no dialog cuts it off. */
function usePlacement(box: RefObject<HTMLElement | null>, popup: RefObject<HTMLElement | null>, open: boolean) {
  useLayoutEffect(() => {
    if (!open) return;
    let frame = 0;
    // No event tells that a box has moved, as it does when the dialog around it grows.
    function place() {
      if (!box.current || !popup.current) return;
      const { top, bottom, left, width } = box.current.getBoundingClientRect();
      const below = innerHeight - bottom;
      const upward = below < 200 && top > below;
      Object.assign(popup.current.style, {
        left: `${left}px`,
        width: `${width}px`,
        top: upward ? "auto" : `${bottom + 4}px`,
        bottom: upward ? `${innerHeight - top + 4}px` : "auto",
        maxHeight: `${(upward ? top : below) - 12}px`,
      });
      frame = requestAnimationFrame(place);
    }
    place();
    return () => cancelAnimationFrame(frame);
  }, [box, popup, open]);
}
