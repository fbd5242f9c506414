// Parts of a graph on their way to another place: copied cards, a template, an imported file.
import { randomId } from "../shared/request";
import { fill } from "../shared/text";
import { groupNode, MAX_GROUPS, MAX_NOTES, noteNode, withMembers } from "./annotations";
import { moveCards, remove } from "./edits";
import { boundsOf, boxesOf, shifted } from "./geometry";
import { placeBeside, placeNear, placeNewCards } from "./layout";
import { isRecord } from "./setting";
import type { Card, CardType, Graph, Position } from "./types";

// The server's limit.
const MAX_CARDS = 500;

export const newId = () => randomId(6);

export const nodesOf = ({ cards, notes = [], groups = [] }: Graph) => [
  ...cards.map(({ id }) => id),
  ...notes.map(({ id }) => noteNode(id)),
  ...groups.map(({ id }) => groupNode(id)),
];

/** What is selected, with the links among it and the groups that it fills. */
export function pieceOf(graph: Graph, selection: string[]): Graph {
  const ids = withMembers(graph, selection);
  return {
    ...graph,
    cards: graph.cards.filter(({ id }) => ids.has(id)),
    links: graph.links.filter(({ from, to }) => ids.has(from) && ids.has(to)),
    notes: graph.notes?.filter(({ id }) => ids.has(noteNode(id))),
    groups: graph.groups?.filter(({ cards }) => cards.every((id) => ids.has(id))),
  };
}

/** Its cards under these `ids`, and its notes and groups under new ones. */
export function renamed(piece: Graph, ids: Map<string, string>): Graph {
  const idOf = (id: string) => ids.get(id) ?? id;
  return {
    ...piece,
    cards: piece.cards.map((card) => ({ ...card, id: idOf(card.id) })),
    links: piece.links.map((link) => ({ ...link, from: idOf(link.from), to: idOf(link.to) })),
    notes: piece.notes?.map((note) => ({ ...note, id: newId() })),
    groups: piece.groups?.map((group) => ({ ...group, id: newId(), cards: group.cards.map(idOf) })),
  };
}

/** Adds a piece that has its own ids. It keeps its shape, and goes where it covers nothing: near `centre`, if given. */
export function bringIn(graph: Graph, other: Graph, centre?: Position): Graph {
  const piece = placeNewCards(other);
  const boxes = boxesOf(piece);
  const bounds = boundsOf(boxes.values());
  const wanted = centre && { ...bounds, x: centre.x - bounds.width / 2, y: centre.y - bounds.height / 2 };
  const { x, y } = wanted ? placeNear(graph, wanted) : nodesOf(graph).length ? placeBeside(graph, bounds) : bounds;
  const moved = moveCards(
    piece,
    new Map([...boxes].map(([id, box]) => [id, shifted(box, x - bounds.x, y - bounds.y)])),
  );
  return {
    ...graph,
    cards: [...graph.cards, ...moved.cards],
    links: [...graph.links, ...moved.links],
    notes: [...(graph.notes ?? []), ...(moved.notes ?? [])],
    groups: [...(graph.groups ?? []), ...(moved.groups ?? [])],
  };
}

export function requireRoom(graph: Graph, added: Partial<Graph>) {
  const limits = { cards: MAX_CARDS, notes: MAX_NOTES, groups: MAX_GROUPS };
  const parts = ["cards", "notes", "groups"] as const;
  if (parts.every((part) => (graph[part]?.length ?? 0) + (added[part]?.length ?? 0) <= limits[part])) return;
  throw new Error(
    fill(gettext("A graph may have at most %(cards)s cards, %(notes)s notes and %(groups)s groups."), limits),
  );
}

/** Copied text as a graph of this kind, without the cards that this kind lacks. The server checks the rest of it. */
export function readPiece(text: string, kind: Graph["kind"], catalogue: CardType[]) {
  try {
    const piece: Graph = { links: [], ...JSON.parse(text), kind };
    const isForeign = (card: Card) => isRecord(card) && !catalogue.some(({ type }) => type === card.type);
    const foreign = piece.cards.filter(isForeign).map(({ id }) => id);
    if (nodesOf(piece).length) return { piece: remove(piece, foreign), leftOut: foreign.length };
  } catch {
    // Any other text gets the same answer as an empty graph.
  }
  throw new Error(gettext("The clipboard holds no cards. Select some in a graph, and copy them first."));
}

const ANSWERED = ["command_used", "button_pressed", "menu_chosen", "form_submitted"];

/** A warning, if both have a path that starts at the same command, button, menu or form. */
export function answeringTwice(graph: Graph, other: Graph): string | undefined {
  const starts = ({ cards, links }: Graph) =>
    cards.filter(({ id, type }) => ANSWERED.includes(type) && links.some((link) => link.from === id));
  const own = starts(graph);
  const shared = starts(other).find(({ type, fields }) =>
    own.some((card) => card.type === type && card.fields.name === fields.name),
  );
  if (!shared) return undefined;
  return shared.type === "command_used"
    ? gettext("This command already has cards that answer it. With these beside them, it would answer twice.")
    : fill(gettext("“%(name)s” already has cards that answer it. With these beside them, it would answer twice."), {
        name: shared.fields.name,
      });
}
