// Lays out each set of linked cards from top to bottom, and packs the sets into the shape of a screen.
import dagre from "@dagrejs/dagre";
import { groupNode, noteNode } from "./annotations";
import {
  type Box,
  boundsOf,
  CARD_WIDTH,
  cardBox,
  distance,
  FRAME,
  GAP,
  heightOf,
  leastBy,
  listedIn,
  noteBox,
  ROW_GAP,
  shifted,
} from "./geometry";
import type { Card, Graph, Group, Link, Note } from "./types";

/** Boxes by id, which move together. */
type Block = Map<string, Box>;

export const SCREEN_SHAPE = 1.5;
export const BLOCK_GAP = 2 * GAP;
// Up to this many cards are readable in any shape.
const LARGEST_UNFOLDED = 12;

const sizeOf = (block: Block) => boundsOf(block.values());
const joined = (blocks: Block[]): Block => new Map(blocks.flatMap((block) => [...block]));

function movedTo(block: Block, x: number, y: number): Block {
  const corner = sizeOf(block);
  return new Map([...block].map(([id, box]) => [id, shifted(box, x - corner.x, y - corner.y)]));
}

/** The cards in sets, each of which the `ties` hold together. */
function setsOf(cards: Card[], ties: string[][]): Card[][] {
  const leaders = new Map(cards.map(({ id }) => [id, id]));
  function leaderOf(id: string): string {
    const next = leaders.get(id) as string;
    if (next !== id) leaders.set(id, leaderOf(next));
    return leaders.get(id) as string;
  }
  for (const tie of ties) {
    const [first = "", ...others] = tie.filter((id) => leaders.has(id));
    for (const id of others) leaders.set(leaderOf(id), leaderOf(first));
  }
  return [...Map.groupBy(cards, ({ id }) => leaderOf(id)).values()];
}

/** Where a link's port is drawn on its card, from the left. */
function placeOf({ port }: Link, card?: Card): number {
  if (port === "yes" || port === "each") return 0;
  const isNumbered = /^\d+$/.test(port) && !Array.isArray(card?.fields.cases);
  return (isNumbered ? Number(port) : listedIn(card).indexOf(port) + 1) || Number.MAX_SAFE_INTEGER;
}

function inRanks(cards: Card[], links: Link[], groups: Group[] = []): Block {
  const compound = groups.length > 0;
  const drawing = new dagre.graphlib.Graph({ compound }).setGraph({ nodesep: GAP, ranksep: ROW_GAP });
  for (const card of cards) drawing.setNode(card.id, { width: CARD_WIDTH, height: heightOf(card) });
  const byId = new Map(cards.map((card) => [card.id, card]));
  for (const group of groups) {
    drawing.setNode(groupNode(group.id), { width: 0, height: 0 });
    for (const id of group.cards) if (byId.has(id)) drawing.setParent(id, groupNode(group.id));
  }
  const place = (link: Link) => placeOf(link, byId.get(link.from));
  const inside = links.filter(({ from, to }) => byId.has(from) && byId.has(to));
  for (const { from, to } of inside.sort((a, b) => place(a) - place(b))) drawing.setEdge(from, to, {});
  // Reordering would swap "yes" and "no", but only it keeps a group's cards side by side.
  dagre.layout(drawing, { disableOptimalOrderHeuristic: !compound });
  return new Map(
    cards.map((card) => {
      const [{ x, y }, box] = [drawing.node(card.id), cardBox(card)];
      return [card.id, { ...box, x: Math.round(x - box.width / 2), y: Math.round(y - box.height / 2) }];
    }),
  );
}

/** In rows as wide as `limit`, in their order. */
function cornersInRows(sizes: Box[], limit: number): Box[] {
  let [x, y, bottom] = [0, 0, 0];
  return sizes.map(({ width, height }) => {
    if (x > 0 && x + width > limit) [x, y] = [0, bottom + BLOCK_GAP];
    const box = { x, y, width, height };
    [x, bottom] = [x + width + BLOCK_GAP, Math.max(bottom, y + height)];
    return box;
  });
}

function inRows(blocks: Block[], limit: number): Block {
  const corners = cornersInRows(blocks.map(sizeOf), limit);
  return joined(corners.map(({ x, y }, place) => movedTo(blocks[place] as Block, x, y)));
}

/** In the rows that a screen shows at the largest zoom. */
function packed(blocks: Block[]): Block {
  const sizes = blocks.map(sizeOf);
  const limits = cornersInRows(sizes, Infinity).map(({ x, width }) => x + width);
  const best = leastBy(limits.reverse(), (limit) => {
    const { width, height } = boundsOf(cornersInRows(sizes, limit));
    return Math.max(width / SCREEN_SHAPE, height);
  });
  return inRows(blocks, best ?? 0);
}

function strips(block: Block, count: number, axis: "x" | "y"): Block[] {
  const bounds = sizeOf(block);
  const length = (axis === "x" ? bounds.width : bounds.height) / count;
  const sorted = [...block].sort(([, a], [, b]) => a[axis] - b[axis]);
  const cut = Map.groupBy(sorted, ([, box]) => Math.floor((box[axis] - bounds[axis]) / length));
  return [...cut.values()].map((strip) => new Map(strip));
}

/** A long chain goes on in further columns, and a wide fan in further rows under the cards that it starts from. */
function folded(block: Block): Block {
  if (block.size <= LARGEST_UNFOLDED) return block;
  const { width, height } = sizeOf(block);
  const stretch = Math.sqrt(width / height / SCREEN_SHAPE);
  if (stretch <= 1 / 2) return inRows(strips(block, Math.round(1 / stretch), "y"), Infinity);
  if (stretch < 2) return block;
  const middle = ([, box]: [string, Box]) => Math.round(box.y + box.height / 2);
  const ranks = [...Map.groupBy(block, middle)].sort(([a], [b]) => a - b).map(([, rank]) => rank);
  const trunk = ranks
    .splice(
      0,
      Math.max(
        0,
        ranks.findIndex((rank) => rank.length > 1),
      ),
    )
    .flat();
  const fan = inRows(strips(new Map(ranks.flat()), Math.round(stretch), "x"), 0);
  const x = Math.round((sizeOf(fan).width - CARD_WIDTH) / 2);
  const top: Block = new Map(trunk.map(([id, box]) => [id, { ...box, x }]));
  return joined([movedTo(top, x, -sizeOf(top).height - BLOCK_GAP), fan]);
}

/** In a row above the block, from its first card on. */
function withNotes(block: Block, notes: Note[], clearance: number): Block {
  const { x, y } = leastBy(block.values(), (box) => box.y) as Box;
  const above = notes.map((note, place) => {
    const box = noteBox(note);
    return [noteNode(note.id), { ...box, x: x + place * (CARD_WIDTH + GAP), y: y - box.height - clearance }] as const;
  });
  return new Map([...block, ...above]);
}

/** A place for every card and note, from the origin. A note stays with the cards that it was nearest to. */
export function arrange({ cards, links, notes = [], groups = [] }: Graph): Block {
  const linked = links.map(({ from, to }) => [from, to]);
  const placed = cards.filter((card) => card.position).map((card) => ({ id: card.id, ...cardBox(card) }));
  const notesAt = Map.groupBy(notes, (note) => {
    const box = noteBox(note);
    return note.position && leastBy(placed, (card) => distance(card, box))?.id;
  });
  const blocks = setsOf(cards, [...linked, ...groups.map((group) => group.cards)]).map((set) => {
    const ids = new Set(set.map(({ id }) => id));
    const own = groups.filter((group) => group.cards.some((id) => ids.has(id)));
    const block = own.every((group) => group.cards.length === set.length)
      ? packed(setsOf(set, linked).map((each) => folded(inRanks(each, links))))
      : inRanks(set, links, own);
    const near = set.flatMap(({ id }) => notesAt.get(id) ?? []);
    return withNotes(block, near, FRAME.side + (own.length ? FRAME.top : 0));
  });
  const loose = (notesAt.get(undefined) ?? []).map((note) => new Map([[noteNode(note.id), noteBox(note)]]));
  return packed([...loose, ...blocks]);
}
