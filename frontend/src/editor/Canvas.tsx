import {
  Background,
  Controls,
  type Edge,
  type NodeChangeset,
  ReactFlow,
  type ReactFlowProps,
  useViewportStore,
} from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { type KeyboardEvent, useId, useLayoutEffect, useMemo, useState } from "react";
import { CardNode, type CardNodeType, type Mark } from "./CardNode";
import { connect, linkId, moveCards, remove, upstream } from "./edits";
import { handleOf, portClass, portOfHandle, portsInUse } from "./ports";
import { cardName, typeOf, useSetting } from "./setting";
import type { Graph } from "./types";
import "./canvas.css";

const NODE_TYPES = { card: CardNode };
const DELETE_KEYS = ["Delete", "Backspace"];
export const FIT = { maxZoom: 1, padding: 0.15 };

type Props = {
  graph: Graph;
  /** By card id, or by `linkId`. */
  marks: Map<string, Mark>;
  selected?: string;
  /** The cards to show at first. Without it, all of them. */
  focus?: string[];
  onSelect?: (cardId: string | undefined) => void;
  /** Enter was pressed on a card. */
  onEnter?: (cardId: string) => void;
  /** Without it, the graph can only be looked at. */
  edit?: (change: (graph: Graph) => Graph) => void;
};

export function Canvas({ graph, marks, selected, focus, onSelect, onEnter, edit }: Props) {
  const setting = useSetting();
  // React Flow's copy holds sizes and the drag under way. The graph changes only when a card is dropped.
  const [nodes, setNodes] = useState<CardNodeType[]>([]);
  const [selectedLink, setSelectedLink] = useState<string>();

  useLayoutEffect(() => {
    setNodes((nodes) => {
      const known = new Map(nodes.map((node) => [node.id, node]));
      const leaving = Map.groupBy(graph.links, (link) => link.from);
      return graph.cards.map((card): CardNodeType => {
        const [old, mark] = [known.get(card.id), marks.get(card.id)];
        const sameMark = old?.data.look === mark?.look && old?.data.note === mark?.note;
        const ports = portsInUse(card, typeOf(card, setting.catalogue), leaving.get(card.id) ?? []);
        const isSame = old?.data.card === card && old.data.ports.length === ports.length;
        if (isSame && sameMark && old.selected === (card.id === selected)) return old;
        const position = (old?.dragging ? old.position : card.position) ?? { x: 0, y: 0 };
        const drawn = { position, data: { card, ports, ...mark }, selected: card.id === selected };
        return { ...old, ...drawn, id: card.id, type: "card", ariaLabel: cardName(card, setting) };
      });
    });
  }, [graph, marks, selected, setting]);

  const edges = useMemo(
    () =>
      graph.links.map((link): Edge => {
        const id = linkId(link);
        const className = `${portClass(link.port)} ${marks.get(id)?.look ?? ""}`;
        return {
          id,
          source: link.from,
          sourceHandle: handleOf(link.port),
          target: link.to,
          className,
          selected: id === selectedLink,
        };
      }),
    [graph.links, marks, selectedLink],
  );

  function onNodesChange(changeset: NodeChangeset<CardNodeType>) {
    setNodes((nodes) => changeset.applyTo(nodes));
    const changes = [...changeset];
    const picks = changes.filter((change) => change.type === "select");
    if (picks.length) onSelect?.(picks.find((pick) => pick.selected)?.id);
    const dropped = changes.flatMap((change) =>
      change.type === "position" && !change.dragging && change.position ? [[change.id, change.position] as const] : [],
    );
    if (dropped.length) edit?.((graph) => moveCards(graph, new Map(dropped)));
  }

  /** React Flow deletes what is selected. With the focus on another card, that one is meant. */
  function deleteFocused(event: KeyboardEvent) {
    const { dataset, classList } = event.target as HTMLElement;
    const cardId = classList.contains("react-flow__node") ? dataset.id : undefined;
    if (!cardId || cardId === selected || !DELETE_KEYS.includes(event.key)) return;
    event.stopPropagation();
    edit?.((graph) => remove(graph, [cardId]));
  }

  // A new object would overwrite the options of a `fitView` that is still waiting for its cards to be measured.
  const firstView = useMemo(() => ({ ...FIT, nodes: focus?.map((id) => ({ id })) }), [focus]);
  const keysHelp = gettext("Enter opens this card. Space selects it: the arrows then move it, and Delete removes it.");
  const editing: ReactFlowProps<CardNodeType> = edit
    ? {
        deleteKeyCode: DELETE_KEYS,
        isValidConnection: ({ source, target }) => !upstream(graph, source).has(target),
        onConnect: ({ source, sourceHandle, target }) =>
          edit((graph) => connect(graph, { from: source, port: portOfHandle(sourceHandle ?? "next"), to: target })),
        onDelete: ({ nodes, edges }) => edit((graph) => remove(graph, idsOf(nodes), idsOf(edges))),
        onEdgesChange: (changes) =>
          setSelectedLink([...changes].filter((each) => each.type === "select").find((each) => each.selected)?.id),
      }
    : { deleteKeyCode: null, nodesDraggable: false, nodesConnectable: false };

  return (
    <ReactFlow
      {...editing}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      onNodesChange={onNodesChange}
      onKeyDownCapture={deleteFocused}
      onKeyUp={({ key, target }) => {
        const cardId = (target as HTMLElement).dataset.id;
        if (key === "Enter" && cardId === selected && cardId) onEnter?.(cardId);
      }}
      fitView
      fitViewOptions={firstView}
      id={useId()}
      zoomOnScroll={!focus}
      preventScrolling={!focus}
      minZoom={0.1}
      multiSelectionKeyCode={null}
      selectionKeyCode={null}
      selectNodesOnDrag={false}
      edgesFocusable={false}
      ariaLabelConfig={{
        "node.a11yDescription.default": keysHelp,
        "node.a11yDescription.keyboardDisabled": keysHelp,
        "controls.zoomIn.ariaLabel": gettext("Zoom in"),
        "controls.zoomOut.ariaLabel": gettext("Zoom out"),
        "controls.fitView.ariaLabel": gettext("Show every card"),
      }}
    >
      <Dots />
      <Controls position="bottom-right" showInteractive={false} fitViewOptions={FIT} />
    </ReactFlow>
  );
}

/** From far away the dots are only a haze, and slow to paint. */
function Dots() {
  return useViewportStore(({ transform }) => transform[2] > 0.4) ? <Background gap={22} /> : null;
}

const idsOf = (things: { id: string }[]) => things.map((thing) => thing.id);
