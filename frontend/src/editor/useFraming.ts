import { useReactFlow, useReactFlowStoreApi, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { FIT } from "./Canvas";
import { boxesOf } from "./geometry";
import type { Graph } from "./types";

export const READABLE_AT_ONCE = 10;
const READABLE_ZOOM = 0.5;
// The form of the selected card lies over this much of a wide canvas.
const FORM_WIDTH = 310;
export const narrow = matchMedia("(width <= 760px)");

/** Keeps what matters in view when cards come or go, and when a panel takes room from the canvas. */
export function useFraming(graph: Graph, selection: string[], testing: boolean) {
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  const room = useViewportStore(({ width, height }) => (narrow.matches || testing ? `${width} ${height}` : ""));
  const newest = `${graph.cards.at(-1)?.id} ${graph.notes?.at(-1)?.id}`;
  const last = useRef<{ room: string; ids: Set<string> }>(undefined);

  const frame = useEffectEvent(() => {
    const [boxes, before] = [boxesOf(graph), last.current];
    last.current = { room, ids: new Set(boxes.keys()) };
    if (!boxes.size) return;
    const selected = selection.filter((id) => boxes.has(id));
    const show = (ids: string[]) => flow.fitView({ ...FIT, nodes: ids.map((id) => ({ id })) });
    if (graph.cards.length <= READABLE_AT_ONCE && !(narrow.matches && selected.length)) return flow.fitView(FIT);
    if (before?.room !== room) return selected.length ? show(selected) : flow.fitView(FIT);
    // On a large graph, the view moves only for something new that cannot be read where it is.
    const { width, height, transform } = viewportStore.getState();
    const [x, y, zoom] = transform;
    const fresh = [...boxes].filter(([id]) => !before.ids.has(id) && (!selected.length || selected.includes(id)));
    const isReadable = fresh.every(
      ([, box]) =>
        zoom >= READABLE_ZOOM &&
        box.x * zoom + x >= (narrow.matches || selected.length !== 1 ? 0 : FORM_WIDTH) &&
        box.y * zoom + y >= 0 &&
        (box.x + box.width) * zoom + x <= width &&
        (box.y + box.height) * zoom + y <= height,
    );
    if (!isReadable) show(fresh.map(([id]) => id));
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of either is a reason to frame again
  useEffect(() => void frame(), [newest, room]);
}
