import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef, useState, type ReactNode } from "react";
import { useLocation } from "wouter";
import { hasCode } from "../api/client";
import { CheckWorkflowDocument } from "../api/generated";
import { useCommand, useConnection, type Send } from "../api/hooks";
import { useDraft, useDraftKey } from "../auth/viewer";
import { DialogButton } from "../ui/Dialog";
import { EditConflict } from "../ui/EditConflict";
import { Page } from "../ui/Page";
import { ErrorNote } from "../ui/states";
import { useDebounced } from "../ui/store";
import { applyCompared, compare, type Comparison, type Version } from "./apply";
import { CodeEditor, type EditorHandle } from "./CodeEditor";
import { FileChanges } from "./FileChanges";
import { useAskBeforeLeaving } from "./leaving";
import { Problems } from "./Problems";
import { RenameNote, Review, SeatResetNote } from "./Review";

interface Draft {
  source: string;
  /** The version that the draft is based on. Drafts saved by an older console do not have it. */
  over?: Version;
}

interface Props {
  /** The workflow that is being edited. A new one has no name yet. */
  name?: string;
  draftName: string;
  /** The text before any edit. */
  start: string;
  /** The newest version, which applying replaces. */
  stored: Version;
  /** Notes to show above the file. */
  children: ReactNode;
}

const sameVersion = (a: Version, b: Version) =>
  a.version === b.version && a.seatChanges.join() === b.seatChanges.join();

function useCheck(typed: string) {
  const { send } = useConnection();
  const source = useDebounced(typed, 250);
  return useQuery({
    queryKey: ["check", source],
    queryFn: async () => (await send(CheckWorkflowDocument, { source })).checkWorkflow,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

/** Edits a workflow's file, shows what it would change, and then applies it. */
export function Editor({ name, draftName, start, stored, children }: Props) {
  const [, navigate] = useLocation();
  const { run, busy, error, clearError } = useCommand("Apply the workflow");
  const editor = useRef<EditorHandle>(null);
  const [draft, setDraft, clearDraft] = useDraft<Draft | null>(`workflow.${draftName}`, null);
  const [comparison, setComparison] = useState<Comparison>();
  const source = draft?.source ?? start;
  const newest = { source: stored.source, version: stored.version, seatChanges: stored.seatChanges };
  const base = draft ? (draft.over ?? { source, version: 0, seatChanges: [] }) : newest;
  const hasConflict = !sameVersion(base, newest);
  const check = useCheck(source);
  const namedInFile = check.data?.name;
  useAskBeforeLeaving(useDraftKey(`workflow.${draftName}`));

  async function review(send: Send) {
    const compared = await compare(send, source);
    if (compared.newest && compared.name !== name) {
      throw new Error(`There is already a workflow "${compared.name}". Choose another name, or edit that workflow.`);
    }
    if (compared.newest && !sameVersion(compared.newest, base)) {
      throw new Error("Someone has just changed this workflow. Look at the file, and review it again.");
    }
    setComparison(compared);
  }

  async function apply(send: Send, compared: Comparison) {
    try {
      await applyCompared(send, compared);
    } catch (cause) {
      if (hasCode(cause, "CONFLICT")) setComparison(undefined);
      throw cause;
    }
    clearDraft();
    navigate(`/workflows/${compared.name}`);
  }

  function discard() {
    clearError();
    clearDraft();
  }

  return (
    <Page
      title={name ? `Edit ${name}` : "New workflow"}
      parent={{ href: "/workflows", title: "Workflows" }}
      actions={
        !comparison && (
          <>
            {draft && (
              <DialogButton
                label="Discard"
                title="Discard your changes?"
                confirm="Discard changes"
                danger
                onSubmit={() => Promise.resolve().then(discard)}
              >
                <p>What you typed will be lost. This cannot be undone.</p>
              </DialogButton>
            )}
            <button
              className="primary"
              disabled={busy || hasConflict || check.data?.ok === false}
              onClick={() => void run(review)}
            >
              Review
            </button>
          </>
        )
      }
    >
      {comparison && (
        <Review
          comparison={comparison}
          editing={name ? { name, source: start } : undefined}
          busy={busy}
          onBack={() => {
            clearError();
            setComparison(undefined);
          }}
          onApply={() => void run((send) => apply(send, comparison))}
        >
          <ErrorNote error={error} />
        </Review>
      )}
      {/* The editor is only hidden during a review, so that it keeps its history. */}
      <div hidden={!!comparison}>
        <div className="split">
          <div className="stack">
            {hasConflict && !busy && (
              <EditConflict
                what={
                  base.version === newest.version
                    ? "Someone changed the step seats after you began."
                    : `Someone applied version ${newest.version} after you began.`
                }
                onUseTheirs={() => {
                  discard();
                  navigate(location.pathname, { replace: true });
                }}
                onKeepMine={() => {
                  clearError();
                  setDraft({ source, over: newest });
                }}
              >
                <FileChanges before={base.source} after={newest.source} />
              </EditConflict>
            )}
            {children}
            {name && namedInFile && namedInFile !== name && <RenameNote from={name} to={namedInFile} />}
            <SeatResetNote seatChanges={newest.seatChanges} />
            {!hasConflict && !comparison && <ErrorNote error={error} />}
            <CodeEditor
              ref={editor}
              source={source}
              edited={draft !== null}
              problems={check.data?.problems}
              onChange={(text) => (text === start ? clearDraft() : setDraft({ source: text, over: base }))}
            />
          </div>
          <aside aria-label="Problems">
            <Problems
              problems={check.data?.problems}
              error={check.error}
              onChoose={(problem) => editor.current?.goTo(problem)}
            />
            <p className="hint">
              Review shows what would change, before anything is applied. Running tasks keep their version.
            </p>
          </aside>
        </div>
      </div>
    </Page>
  );
}
