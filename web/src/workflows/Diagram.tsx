import { graphlib, layout } from "@dagrejs/dagre";
import { Maximize2 } from "lucide-react";
import { useId, useMemo, useState } from "react";
import type { WorkflowDetailFragment } from "../api/generated";
import { Dialog } from "../ui/Dialog";
import { outcomeTone } from "../ui/Status";
import { capitalize } from "../ui/words";
import { inFlowOrder } from "./flow";

export interface DiagramProps {
  steps: WorkflowDetailFragment["steps"];
  current?: string;
}

interface Point {
  x: number;
  y: number;
}

const height = 28;
const longestLabel = 22;
const sidebarWidth = 280;

function labelOf(title: string): string {
  const letters = Array.from(capitalize(title));
  return letters.length > longestLabel ? `${letters.slice(0, longestLabel - 1).join("")}…` : letters.join("");
}

/** A curve from the first point to the last that bends towards those between. */
function curve(points: Point[]): string {
  return points
    .map(({ x, y }, at) => {
      const next = points[at + 1];
      if (at === 0) return `M${x},${y}`;
      if (!next) return "";
      return at === points.length - 2
        ? `Q${x},${y} ${next.x},${next.y}`
        : `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
    })
    .join("");
}

function arrange(steps: DiagramProps["steps"]) {
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 16, edgesep: 22, ranksep: 30, marginx: 6, marginy: 6 });
  // Nodes are identified by their position, since a step's name could be any key.
  const boxes = steps.map((step, at) => {
    const label = labelOf(step.title);
    const box = { step, label, width: Math.max(76, label.length * 7 + 26), height, x: 0, y: 0 };
    graph.setNode(String(at), box);
    return box;
  });
  const links = steps.flatMap((step, from) =>
    step.next.flatMap((name) => {
      const to = steps.findIndex((candidate) => candidate.name === name);
      if (to === from || to < 0) return [];
      // Rework is laid out as if it went forward, which keeps the steps in the order of the flow.
      const link = { back: to < from, weight: to === from + 1 ? 4 : 1, points: [] as Point[] };
      graph.setEdge(String(Math.min(from, to)), String(Math.max(from, to)), link, String(link.back));
      return [link];
    }),
  );
  layout(graph);
  const size = graph.graph() as { width: number; height: number };
  return { boxes, links, size };
}

function scrollToFirstStep(frame: HTMLElement | null) {
  // The dialog has no size until it has opened.
  requestAnimationFrame(() => frame?.querySelector("rect")?.scrollIntoView({ block: "nearest", inline: "center" }));
}

/** A workflow's steps from top to bottom. One that has to shrink to fit can be opened at its full size. */
export default function Diagram(props: DiagramProps) {
  const arranged = useMemo(() => arrange(inFlowOrder(props.steps)), [props.steps]);
  const [enlarged, setEnlarged] = useState(false);
  const drawing = <Drawing {...props} {...arranged} />;
  return (
    <>
      {drawing}
      {arranged.size.width > sidebarWidth && (
        <button type="button" onClick={() => setEnlarged(true)}>
          <Maximize2 />
          Enlarge the diagram
        </button>
      )}
      {enlarged && (
        <Dialog title="Steps" onClose={() => setEnlarged(false)}>
          <div
            ref={scrollToFirstStep}
            className="full-diagram"
            role="group"
            aria-label="The diagram at its full size"
            tabIndex={0}
          >
            {drawing}
          </div>
          <div className="actions">
            <button onClick={(event) => event.currentTarget.closest("dialog")?.close()}>Close</button>
          </div>
        </Dialog>
      )}
    </>
  );
}

/** Dashed arrows are rework. */
function Drawing({ steps, current, boxes, links, size }: DiagramProps & ReturnType<typeof arrange>) {
  const arrow = useId();
  const description = steps.map(
    ({ name, next }) =>
      `${name}${name === current ? " (current step)" : ""}${next.length ? ` leads to ${next.join(", ")}` : ""}`,
  );
  return (
    <svg
      className="diagram"
      role="img"
      aria-label={`Steps: ${description.join("; ")}`}
      width={size.width}
      viewBox={`0 0 ${size.width} ${size.height}`}
    >
      <marker id={arrow} viewBox="0 0 8 8" refX={7.5} refY={4} markerWidth={6} markerHeight={6} orient="auto">
        <path d="M0,0.5 L8,4 L0,7.5z" />
      </marker>
      {links.map(({ back, points }, index) => (
        <path
          key={index}
          className={back ? "link back" : "link"}
          d={curve(back ? points.toReversed() : points)}
          markerEnd={`url(#${arrow})`}
        />
      ))}
      {boxes.map(({ step, label, width, x, y }) => (
        <g key={step.name} className={`${outcomeTone(step.outcome)} ${step.name === current ? "current" : ""}`}>
          <title>{step.title}</title>
          <rect x={x - width / 2} y={y - height / 2} width={width} height={height} rx={step.outcome ? height / 2 : 6} />
          <text x={x} y={y}>
            {label}
          </text>
        </g>
      ))}
    </svg>
  );
}
