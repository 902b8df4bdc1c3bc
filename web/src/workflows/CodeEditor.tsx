import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useImperativeHandle, useRef, type Ref } from "react";
import type { ProblemFragment } from "../api/generated";

// The default marks are data: images, which the Content-Security-Policy refuses.
const theme = EditorView.theme({
  "&": { fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65" },
  ".cm-content": { minHeight: "60vh", padding: "10px 0", caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--wash)", color: "var(--muted)", borderColor: "var(--line)" },
  ".cm-tooltip": { background: "var(--surface)", border: "1px solid var(--line-strong)", borderRadius: "6px" },
  ".cm-lintRange": { backgroundImage: "none", textDecoration: "underline wavy var(--bad)", textUnderlineOffset: "3px" },
  ".cm-lintRange-warning": { textDecorationColor: "var(--warn)" },
  ".cm-lint-marker": { content: "normal", width: "8px", height: "8px", margin: "4px 2px", borderRadius: "50%" },
  ".cm-lint-marker-error": { background: "var(--bad)" },
  ".cm-lint-marker-warning": { background: "var(--warn)" },
});

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.comment, tags.punctuation, tags.meta], color: "var(--muted)" },
]);

/** Starts with no history, so that undo never goes back further than `doc`. */
function newState(doc: string, onChange: (source: string) => void) {
  return EditorState.create({
    doc,
    extensions: [
      lineNumbers(),
      lintGutter(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      yaml(),
      syntaxHighlighting(colours),
      theme,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Workflow file" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
}

function rangeOf(doc: Text, { line, column }: ProblemFragment) {
  const row = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const offset = Math.min(Math.max(column - 1, 0), row.length);
  const word = /^\S[^\s,:\]}]*/.exec(row.text.slice(offset))?.[0] ?? "";
  return { from: row.from + offset, to: row.from + offset + word.length };
}

export interface EditorHandle {
  goTo(problem: ProblemFragment): void;
}

interface Props {
  source: string;
  /** Whether `source` is what the person typed. Any other new `source` replaces the text and its history. */
  edited: boolean;
  problems?: ProblemFragment[];
  onChange: (source: string) => void;
  ref: Ref<EditorHandle>;
}

/** A YAML editor that marks problems at their lines. */
export function CodeEditor({ source, edited, problems, onChange, ref }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const currentState = useEffectEvent(() => newState(source, (text) => changed(text)));

  useEffect(() => {
    // In a shadow root CodeMirror builds its style sheet in script, which needs no 'unsafe-inline'.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: "open" });
    const created = new EditorView({ root, parent: root, state: currentState() });
    view.current = created;
    return () => created.destroy();
  }, []);

  useEffect(() => {
    const state = view.current?.state;
    if (edited || !state || state.doc.eq(state.toText(source))) return;
    view.current?.setState(currentState());
  }, [source, edited]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state || !problems) return;
    const diagnostics = problems.map((problem): Diagnostic => ({
      ...rangeOf(state.doc, problem),
      severity: problem.severity === "ERROR" ? "error" : "warning",
      message: problem.message,
    }));
    view.current?.dispatch(setDiagnostics(state, diagnostics));
  }, [problems]);

  useImperativeHandle(ref, () => ({
    goTo(problem) {
      if (!view.current) return;
      view.current.dispatch({
        selection: { anchor: rangeOf(view.current.state.doc, problem).from },
        scrollIntoView: true,
      });
      view.current.focus();
    },
  }));

  return <div className="card editor" ref={host} />;
}
