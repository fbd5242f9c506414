// The graph as React Flow's nodes. A node that has not changed stays the same object, and is not drawn again.
import type { Node } from "@xyflow/react";
import type { ReactNode } from "react";
import { groupName, groupNode, noteName, noteNode } from "./annotations";
import type { CardNodeType, Mark } from "./CardNode";
import { boxesOf, CARD_WIDTH, frameAround, heightOf, ORIGIN, shifted } from "./geometry";
import { portsInUse } from "./ports";
import { cardName, type Setting, typeOf } from "./setting";
import type { Graph, Group, Note, Position } from "./types";

export type NoteNodeType = Node<{ note: Note }, "note">;
export type FrameNodeType = Node<{ group: Group }, "frame">;
export type CanvasNode = CardNodeType | NoteNodeType | FrameNodeType;

type Drawing = {
  graph: Graph;
  marks: Map<string, Mark>;
  footers?: Map<string, ReactNode>;
  picked: Set<string>;
  /** Notes and groups can be selected. */
  isWorkbench: boolean;
  setting: Setting;
};

// Only its name can be grabbed, so that the canvas inside a frame still pans.
const FRAME_NODE = { type: "frame", style: { pointerEvents: "none" }, position: ORIGIN } as const;

export function nodesFor({ graph, marks, footers, picked, isWorkbench, setting }: Drawing, before: CanvasNode[]) {
  const known = new Map(before.map((node) => [node.id, node]));
  const leaving = Map.groupBy(graph.links, (link) => link.from);

  function node<T extends CanvasNode>(id: string, data: T["data"], rest: () => Partial<T>): T {
    const [old, selected] = [known.get(id) as T | undefined, picked.has(id)];
    const had: Record<string, unknown> = old?.data ?? {};
    const isSame = Object.entries(data).every(([key, value]) =>
      key === "ports" ? JSON.stringify(had[key]) === JSON.stringify(value) : had[key] === value,
    );
    if (old && isSame) return old.selected === selected ? old : { ...old, selected };
    return { ...old, ...rest(), ...(old?.dragging && { position: old.position }), id, data, selected } as T;
  }

  const cards = graph.cards.map((card) => {
    const { look, note, problem } = marks.get(card.id) ?? {};
    const ports = portsInUse(card, typeOf(card, setting.catalogue), leaving.get(card.id) ?? []);
    return node<CardNodeType>(card.id, { card, ports, look, note, problem, footer: footers?.get(card.id) }, () => ({
      type: "card",
      position: card.position ?? ORIGIN,
      ariaLabel: [cardName(card, setting), problem].filter(Boolean).join(". "),
    }));
  });
  const reach = { selectable: isWorkbench, focusable: isWorkbench };
  const notes = (graph.notes ?? []).map((note) =>
    node<NoteNodeType>(noteNode(note.id), { note }, () => ({
      ...reach,
      type: "note",
      position: note.position ?? ORIGIN,
      ariaLabel: `${gettext("Note")}: ${noteName(note)}`,
    })),
  );
  const frames = (graph.groups ?? []).map((group) =>
    node<FrameNodeType>(groupNode(group.id), { group }, () => ({
      ...reach,
      ...FRAME_NODE,
      ariaLabel: `${gettext("Group")}: ${groupName(group)}`,
    })),
  );
  return withFittedFrames([...frames, ...cards, ...notes]);
}

export function withFittedFrames(nodes: CanvasNode[]): CanvasNode[] {
  if (nodes[0]?.type !== "frame") return nodes;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  function boxOf(id: string) {
    const card = byId.get(id);
    if (card?.type !== "card") return [];
    return [{ ...card.position, width: CARD_WIDTH, height: card.measured?.height ?? heightOf(card.data.card) }];
  }
  return nodes.map((node) => {
    if (node.type !== "frame") return node;
    const { x, y, width, height } = frameAround(node.data.group.cards.flatMap(boxOf));
    const fits = node.position.x === x && node.position.y === y && node.width === width && node.height === height;
    return fits ? node : { ...node, position: { x, y }, width, height, measured: { width, height } };
  });
}

/** A frame has no place of its own: moving it moves its cards. */
export function withFramesAsCards(graph: Graph, places: Map<string, Position>): Map<string, Position> {
  const groups = graph.groups?.filter(({ id }) => places.has(groupNode(id))) ?? [];
  if (!groups.length) return places;
  const [all, moved] = [boxesOf(graph), new Map(places)];
  for (const { id, cards } of groups) {
    const boxes = [...all].filter(([id]) => cards.includes(id));
    const [from, to] = [frameAround(boxes.map(([, box]) => box)), places.get(groupNode(id)) as Position];
    for (const [card, { x, y }] of boxes) moved.set(card, shifted({ x, y }, to.x - from.x, to.y - from.y));
    moved.delete(groupNode(id));
  }
  return moved;
}
