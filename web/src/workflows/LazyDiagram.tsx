import { lazy, Suspense } from "react";
import { Boundary, Skeleton } from "../ui/states";
import type { DiagramProps } from "./Diagram";

const Diagram = lazy(() => import("./Diagram"));

/** The diagram, whose layout code is fetched only when one is shown. */
export function LazyDiagram(props: DiagramProps) {
  return (
    <Boundary>
      <Suspense fallback={<Skeleton />}>
        <Diagram {...props} />
      </Suspense>
    </Boundary>
  );
}
