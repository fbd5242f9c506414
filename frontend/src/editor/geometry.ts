// The room that things take on the canvas. Heights are worked out, so that they are known before anything is drawn.
import { noteNode } from "./annotations";
import type { Card, Graph, Note, Position } from "./types";

export type Size = { width: number; height: number };
export type Box = Position & Size;

export const CARD_WIDTH = 220;
export const GAP = 48;
export const ROW_GAP = 60;
export const ORIGIN = { x: 0, y: 0 };
/** Between a group's cards and its frame. Its name is at the top. */
export const FRAME = { side: 16, top: 40 };

const PORTS_A_ROW = 3;
const NOTE_LINE_CHARACTERS = 26;

export const listedIn = (card?: Card) =>
  Object.values(card?.fields ?? {})
    .filter(Array.isArray)
    .flat()
    .map(String);

/** A list's rows may be ports, which wrap. */
export const heightOf = (card: Card) =>
  52 + 22 * (Object.keys(card.fields).length + Math.floor(listedIn(card).length / PORTS_A_ROW));

const noteHeight = ({ text }: Note) =>
  text.split("\n").reduce((sum, line) => sum + 20 * (Math.ceil(line.length / NOTE_LINE_CHARACTERS) || 1), 24);

export const cardBox = (card: Card): Box => ({
  ...(card.position ?? ORIGIN),
  width: CARD_WIDTH,
  height: heightOf(card),
});
export const noteBox = (note: Note): Box => ({
  ...(note.position ?? ORIGIN),
  width: CARD_WIDTH,
  height: noteHeight(note),
});

/** Of the cards and notes that have a place, by their ids on the canvas. */
export const boxesOf = ({ cards, notes = [] }: Graph) =>
  new Map([
    ...cards.filter((card) => card.position).map((card) => [card.id, cardBox(card)] as const),
    ...notes.filter((note) => note.position).map((note) => [noteNode(note.id), noteBox(note)] as const),
  ]);

export function boundsOf(some: Iterable<Box>): Box {
  const boxes = [...some];
  if (!boxes.length) return { ...ORIGIN, width: 0, height: 0 };
  const [x, y] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  const right = Math.max(...boxes.map(({ x, width }) => x + width));
  const bottom = Math.max(...boxes.map(({ y, height }) => y + height));
  return { x, y, width: right - x, height: bottom - y };
}

export function frameAround(boxes: Iterable<Box>): Box {
  const { x, y, width, height } = boundsOf(boxes);
  const { side, top } = FRAME;
  return { x: x - side, y: y - top, width: width + 2 * side, height: height + top + side };
}

export const shifted = <T extends Position>(place: T, x: number, y: number): T => ({
  ...place,
  x: place.x + x,
  y: place.y + y,
});

/** The width of the space between two boxes, which is 0 where they touch or overlap. */
export const distance = (a: Box, b: Box) =>
  Math.hypot(
    Math.max(0, a.x - b.x - b.width, b.x - a.x - a.width),
    Math.max(0, a.y - b.y - b.height, b.y - a.y - a.height),
  );

export const crowds = (a: Box, b: Box) => distance(a, b) < 10;

export function leastBy<T>(items: Iterable<T>, measure: (item: T) => number): T | undefined {
  let [best, least]: [T | undefined, number] = [undefined, Infinity];
  for (const item of items) {
    const size = measure(item);
    if (size < least) [best, least] = [item, size];
  }
  return best;
}
