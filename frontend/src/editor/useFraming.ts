import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent } from "react";
import { FIT } from "./Canvas";
import type { Graph } from "./types";

const READABLE_AT_ONCE = 10;
const narrow = matchMedia("(width <= 760px)");

/** Keeps what matters in view when cards come or go, and when a panel takes room from the canvas. */
export function useFraming(graph: Graph, selected: string | undefined, testing: boolean) {
  const flow = useReactFlow();
  const room = useViewportStore(({ width, height }) => (narrow.matches || testing ? `${width} ${height}` : ""));
  const newest = graph.cards.at(-1)?.id;

  const frame = useEffectEvent(() => {
    const closeUp = selected && (narrow.matches || graph.cards.length > READABLE_AT_ONCE);
    flow.fitView(closeUp ? { ...FIT, nodes: [{ id: selected }] } : FIT);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of `room` is a reason to frame again
  useEffect(() => {
    if (newest) frame();
  }, [newest, room]);
}
