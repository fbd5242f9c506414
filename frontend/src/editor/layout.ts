// Places for what is new on the canvas.
import { joinGroupOf, noteNode } from "./annotations";
import { downstream, insertInLink, moveCards } from "./edits";
import { type Box, boundsOf, boxesOf, CARD_WIDTH, crowds, GAP, leastBy, ROW_GAP, type Size, shifted } from "./geometry";
import { arrange, BLOCK_GAP, SCREEN_SHAPE } from "./tidy";
import type { Graph, Link, Position } from "./types";

const LEAST_ROW_WIDTH = 5 * (CARD_WIDTH + BLOCK_GAP);

export const tidy = (graph: Graph) => moveCards(graph, arrange(graph));

/** At the end of the last row of paths, or at the start of a new row if that one is full. */
export function placeBeside(graph: Graph, { width }: Size): Position {
  const boxes = boxesOf(graph);
  const all = boundsOf(boxes.values());
  if (!boxes.size) return all;
  const followers = new Set(graph.links.map((link) => link.to));
  const y = Math.max(all.y, ...graph.cards.map(({ id }) => (followers.has(id) ? all.y : (boxes.get(id) ?? all).y)));
  const row = boundsOf([...boxes.values()].filter((box) => box.y + box.height + GAP > y));
  const x = row.x + row.width + BLOCK_GAP;
  const hasRoom = x + width - all.x <= Math.max(LEAST_ROW_WIDTH, all.width, all.height * SCREEN_SHAPE);
  return hasRoom ? { x, y } : { x: all.x, y: all.y + all.height + BLOCK_GAP };
}

/** The free place that is nearest to the wanted one. */
export function placeNear(graph: Graph, wanted: Box): Position {
  const boxes = [...boxesOf(graph).values()];
  const places = boxes.flatMap(({ x, y, width, height }) => [
    { ...wanted, x: x + width + GAP },
    { ...wanted, x: x - wanted.width - GAP },
    { ...wanted, y: y + height + ROW_GAP },
  ]);
  const free = [wanted, ...places].filter((place) => !boxes.some((box) => crowds(box, place)));
  const { x, y } = leastBy(free, (place) => Math.hypot(place.x - wanted.x, place.y - wanted.y)) ?? wanted;
  return { x: Math.round(x), y: Math.round(y) };
}

/** Gives a place to each card and note that has none, and moves no other. A card goes under the one that leads to it. */
export function placeNewCards(graph: Graph): Graph {
  const cards = graph.cards.filter((card) => !card.position);
  const notes = graph.notes?.filter((note) => !note.position) ?? [];
  if (!cards.length && !notes.length) return graph;
  const placed = boxesOf(graph);
  if (!placed.size) return tidy(graph);
  const arranged = arrange({ ...graph, cards, notes, groups: [] });
  const corner = placeBeside(graph, boundsOf(arranged.values()));
  const at = (id: string) => arranged.get(id) as Box;
  const ids = [...cards.map(({ id }) => id), ...notes.map(({ id }) => noteNode(id))];
  // Cards that start a path keep the arrangement, and so do those that follow them.
  const keepsArrangement = new Set<string>();
  for (const id of ids.sort((a, b) => at(a).y - at(b).y)) {
    const from = graph.links.find((link) => link.to === id && placed.has(link.from))?.from ?? "";
    const source = keepsArrangement.has(from) ? undefined : placed.get(from);
    const box = source
      ? { ...at(id), x: source.x, y: source.y + source.height + ROW_GAP }
      : shifted(at(id), corner.x, corner.y);
    if (!source) keepsArrangement.add(id);
    while ([...placed.values()].some((other) => crowds(other, box))) box.x += CARD_WIDTH + GAP;
    placed.set(id, box);
  }
  return moveCards(graph, new Map(ids.map((id) => [id, placed.get(id) as Box])));
}

/** Puts a card between the two ends of a link, and moves down what is then in its way. */
export function placeInLink(graph: Graph, link: Link, cardId: string, port: string): Graph {
  const linked = joinGroupOf(insertInLink(graph, link, cardId, port), link.from, cardId);
  const placed = boxesOf(graph);
  const [source, target] = [placed.get(link.from), placed.get(link.to)];
  if (!source || !target) return linked;
  const under = source.y + source.height + ROW_GAP;
  const wanted = placed.get(cardId) ?? { x: target.x, y: under };
  const isDownward = target.y > source.y;
  if (!isDownward) return linked;
  const next = moveCards(linked, new Map([[cardId, { x: wanted.x, y: Math.max(wanted.y, under) }]]));
  const boxes = boxesOf(next);
  const own = boxes.get(cardId) as Box;
  const push = own.y + own.height + ROW_GAP - target.y;
  if (push <= 0) return next;
  const moved = new Map<string, Box>();
  const move = (id: string) => {
    for (const each of downstream(graph, id)) {
      const box = boxes.get(each);
      if (box && each !== cardId && each !== link.from) moved.set(each, shifted(box, 0, push));
    }
  };
  move(link.to);
  for (const box of moved.values()) {
    for (const [id, other] of boxes) if (!moved.has(id) && crowds(box, other)) move(id);
  }
  return moveCards(next, moved);
}
