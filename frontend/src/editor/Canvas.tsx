import {
  Background,
  Controls,
  type Edge,
  type NodeChange,
  NodeChangeset,
  ReactFlow,
  type ReactFlowProps,
  useViewportStore,
} from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { type ReactNode, useCallback, useId, useLayoutEffect, useMemo, useRef, useState } from "react";
import { FrameNode, NoteNode } from "./AnnotationNodes";
import { CardNode, type Mark } from "./CardNode";
import { linkId } from "./edits";
import { type CanvasNode, nodesFor, withFittedFrames, withFramesAsCards } from "./nodes";
import { handleOf, portClass } from "./ports";
import { useSetting } from "./setting";
import type { Graph, Position } from "./types";
import "./canvas.css";

const NODE_TYPES = { card: CardNode, note: NoteNode, frame: FrameNode };
// The tools lie over the top of the canvas.
export const FIT = { maxZoom: 1, padding: { top: "9%", bottom: "7%", x: "3%" } } as const;
// Below this zoom no text can be read.
const FAR = 0.3;
// So many cards open far away. Saying so before they are measured spares laying out their fields.
const MANY_CARDS = 100;
const FAR_VIEW = { x: 0, y: 0, zoom: 0.25 };

/** What the editor adds to a canvas that can otherwise only be looked at. */
export type Workbench = {
  /** Cards, notes, groups and links. */
  selection: string[];
  onSelecting: (changes: { id: string; selected: boolean }[]) => void;
  onDrop: (places: Map<string, Position>) => void;
  flow: ReactFlowProps<CanvasNode>;
};

type Props = {
  graph: Graph;
  /** By card id, or by `linkId`. */
  marks: Map<string, Mark>;
  /** By card id: a small line at the bottom of the card. */
  footers?: Map<string, ReactNode>;
  selected?: string;
  /** The cards to show at first. Without it, all of them. */
  focus?: string[];
  onSelect?: (cardId: string | undefined) => void;
  workbench?: Workbench;
  children?: ReactNode;
};

export function Canvas({ graph, marks, footers, selected, focus, onSelect, workbench, children }: Props) {
  const setting = useSetting();
  // React Flow's copy holds sizes and the drag under way. The graph changes only when a card is dropped.
  const [nodes, setNodes] = useState<CanvasNode[]>([]);
  const [selection, isWorkbench] = [workbench?.selection, Boolean(workbench)];
  const picked = useMemo(() => new Set(selection ?? (selected ? [selected] : [])), [selection, selected]);
  const edges = useEdgesOf(graph, marks, picked);
  const isFar = useViewportStore(({ transform }) => transform[2] < FAR);

  useLayoutEffect(() => {
    setNodes((nodes) => nodesFor({ graph, marks, footers, picked, isWorkbench, setting }, nodes));
  }, [graph, marks, footers, picked, isWorkbench, setting]);

  // Each prop that changes wakes every card, so none but `nodes` may change during a drag.
  const onNodesChange = useCallback(
    (changeset: NodeChangeset<CanvasNode>) => {
      const changes = [...changeset];
      const moves = changes.filter((change) => change.type === "position");
      const dragging = moves.some((move) => move.dragging);
      const asked = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])));
      const places = withFramesAsCards(graph, asked);
      const applied: NodeChange<CanvasNode>[] = [
        ...changes.filter((change) => change.type === "dimensions"),
        ...[...places].map(([id, position]) => ({ type: "position" as const, id, position, dragging })),
      ];
      if (applied.length) setNodes((nodes) => withFittedFrames(new NodeChangeset<CanvasNode>(applied).applyTo(nodes)));
      if (places.size && !dragging) workbench?.onDrop(places);
      const picks = changes.filter((change) => change.type === "select");
      if (!picks.length) return;
      workbench?.onSelecting(picks);
      onSelect?.(picks.find((pick) => pick.selected)?.id);
    },
    [graph, workbench, onSelect],
  );

  // A new object would overwrite the options of a `fitView` that is still waiting for its cards to be measured.
  const firstView = useMemo(() => ({ ...FIT, nodes: focus?.map((id) => ({ id })) }), [focus]);
  const labels = useMemo(ariaLabels, []);
  return (
    <ReactFlow
      nodesDraggable={false}
      nodesConnectable={false}
      multiSelectionKeyCode={null}
      selectionKeyCode={null}
      {...workbench?.flow}
      className={`${workbench?.flow.className ?? ""} ${isFar ? "far" : ""}`}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      onNodesChange={onNodesChange}
      defaultViewport={graph.cards.length > MANY_CARDS ? FAR_VIEW : undefined}
      fitView
      fitViewOptions={firstView}
      id={useId()}
      zoomOnScroll={!focus}
      preventScrolling={!focus}
      minZoom={0.05}
      deleteKeyCode={null}
      selectNodesOnDrag={false}
      edgesFocusable={false}
      ariaLabelConfig={labels}
    >
      <Dots />
      <Controls position="bottom-right" showInteractive={false} fitViewOptions={FIT} />
      {children}
    </ReactFlow>
  );
}

/** A link that has not changed stays the same object, and is not drawn again. */
function useEdgesOf({ links }: Graph, marks: Map<string, Mark>, picked: Set<string>): Edge[] {
  const known = useRef(new Map<string, Edge>());
  return useMemo(() => {
    const edges = links.map((link): Edge => {
      const id = linkId(link);
      const [className, selected] = [`${portClass(link.port)} ${marks.get(id)?.look ?? ""}`, picked.has(id)];
      const old = known.current.get(id);
      if (old?.className === className && old.selected === selected) return old;
      return { id, source: link.from, sourceHandle: handleOf(link.port), target: link.to, className, selected };
    });
    known.current = new Map(edges.map((edge) => [edge.id, edge]));
    return edges;
  }, [links, marks, picked]);
}

function ariaLabels() {
  const keysHelp = gettext("Enter opens this card. Space selects it: the arrows then move it, and Delete removes it.");
  return {
    "node.a11yDescription.default": keysHelp,
    "node.a11yDescription.keyboardDisabled": keysHelp,
    "controls.zoomIn.ariaLabel": gettext("Zoom in"),
    "controls.zoomOut.ariaLabel": gettext("Zoom out"),
    "controls.fitView.ariaLabel": gettext("Show every card"),
    "minimap.ariaLabel": gettext("Map of the graph"),
  };
}

/** From far away the dots are only a haze, and slow to paint. */
function Dots() {
  return useViewportStore(({ transform }) => transform[2] > 0.4) ? <Background gap={22} /> : null;
}
