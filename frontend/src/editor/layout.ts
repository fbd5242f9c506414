import dagre from "@dagrejs/dagre";
import { moveCards } from "./edits";
import type { Card, Graph, Link, Position } from "./types";

export const CARD_WIDTH = 220;
const GAP = 48;

const PORTS_A_ROW = 3;

const listedIn = (card?: Card) =>
  Object.values(card?.fields ?? {})
    .filter(Array.isArray)
    .flat()
    .map(String);

/** A list's rows may be ports, which wrap. */
const heightOf = (card: Card) =>
  52 + 22 * (Object.keys(card.fields).length + Math.floor(listedIn(card).length / PORTS_A_ROW));

/** Where a link's port is drawn on its card, from the left. */
function placeOf({ port }: Link, card?: Card): number {
  if (port === "yes" || port === "each") return 0;
  const isNumbered = /^\d+$/.test(port) && !Array.isArray(card?.fields.cases);
  return (isNumbered ? Number(port) : listedIn(card).indexOf(port) + 1) || Number.MAX_SAFE_INTEGER;
}

function arrange(cards: Card[], links: Link[]): Map<string, Position> {
  const drawing = new dagre.graphlib.Graph().setGraph({ nodesep: GAP, ranksep: GAP + 12 });
  for (const card of cards) drawing.setNode(card.id, { width: CARD_WIDTH, height: heightOf(card) });
  const byId = new Map(cards.map((card) => [card.id, card]));
  const place = (link: Link) => placeOf(link, byId.get(link.from));
  for (const { from, to } of links.toSorted((a, b) => place(a) - place(b))) {
    if (drawing.hasNode(from) && drawing.hasNode(to)) drawing.setEdge(from, to, {});
  }
  dagre.layout(drawing, { disableOptimalOrderHeuristic: true });
  const corner = (card: Card) => {
    const { x, y } = drawing.node(card.id);
    return { x: Math.round(x - CARD_WIDTH / 2), y: Math.round(y - heightOf(card) / 2) };
  };
  return new Map(cards.map((card) => [card.id, corner(card)]));
}

export const tidy = (graph: Graph) => moveCards(graph, arrange(graph.cards, graph.links));

/** Gives a place to each card that has none, and moves no other: under the card that leads to it, or to the right. */
export function placeNewCards(graph: Graph): Graph {
  const fresh = graph.cards.filter((card) => !card.position);
  if (!fresh.length) return graph;
  if (fresh.length === graph.cards.length) return tidy(graph);
  const placed = new Map(graph.cards.flatMap((card) => (card.position ? [[card.id, { card, ...card.position }]] : [])));
  const right = Math.max(...[...placed.values()].map(({ x }) => x)) + CARD_WIDTH + GAP;
  const top = Math.min(...[...placed.values()].map(({ y }) => y));
  const arranged = arrange(fresh, graph.links);
  const at = (card: Card) => arranged.get(card.id) as Position;
  for (const card of fresh.toSorted((a, b) => at(a).y - at(b).y)) {
    const source = placed.get(graph.links.find((link) => link.to === card.id && placed.has(link.from))?.from ?? "");
    const place = source
      ? { x: source.x, y: source.y + heightOf(source.card) + GAP + 12 }
      : { x: right + at(card).x, y: top + at(card).y };
    const covers = (other: Position & { card: Card }) =>
      Math.abs(other.x - place.x) < CARD_WIDTH + 10 &&
      place.y < other.y + heightOf(other.card) + 10 &&
      other.y < place.y + heightOf(card) + 10;
    while ([...placed.values()].some(covers)) place.x += CARD_WIDTH + GAP;
    placed.set(card.id, { card, ...place });
    arranged.set(card.id, place);
  }
  return moveCards(graph, arranged);
}
