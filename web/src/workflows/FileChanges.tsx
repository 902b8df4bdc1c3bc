import { structuredPatch } from "diff";
import { useMemo } from "react";

/** The lines that differ between two versions of a workflow's file, with a few lines around them. */
export function FileChanges({ before, after }: { before: string; after: string }) {
  const hunks = useMemo(
    () =>
      structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: 1000, stripTrailingCr: true })?.hunks,
    [before, after],
  );
  if (!hunks) {
    return (
      <>
        <p className="hint">Too many lines differ to mark them. This is the whole new file.</p>
        <pre className="card source">{after}</pre>
      </>
    );
  }
  return hunks.map(({ newStart, lines }) => (
    <pre className="card source file-changes" key={newStart}>
      <span className="muted">From line {newStart}</span>
      {lines.map((line, index) => {
        if (line.startsWith("+")) return <ins key={index}>{line}</ins>;
        if (line.startsWith("-")) return <del key={index}>{line}</del>;
        return line.startsWith(" ") && <span key={index}>{line}</span>;
      })}
    </pre>
  ));
}
