// A card's ports. Switch and Random pick have one for each row of a list, named by its text or by its place.
import type { Card, CardType, Graph, Link } from "./types";

/** For each row of a list after an edit, the place that it had before. A new row has none. */
export type Origins = (number | undefined)[];

/** A figure space. The server strips it, so it still refuses a row that is empty or repeats another. */
const FILLER = "\u2007";

export const withoutFiller = (text: string) => text.replace(/\u2007+$/, "");

export const rowsOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined || value === null || value === "" ? [] : [value];

const rowPorts = (rows: unknown[], type: CardType) =>
  rows.map((row, place) => String(type.numbers_ports ? place + 1 : row));

export const portsOf = (card: Card, type: CardType) => [
  ...new Set([...rowPorts(rowsOf(card.fields[type.ports_from]), type), ...type.ports]),
];

/** With those that it no longer has but a link still leaves by, so that the link can be seen and removed. */
export const portsInUse = (card: Card, type: CardType, links: Link[]) => [
  ...new Set([...portsOf(card, type), ...links.filter((link) => link.from === card.id).map((link) => link.port)]),
];

/** A row that is being typed may be empty or read like another for a moment. Its port has to stay its own. */
function distinct(rows: unknown[], type: CardType): string[] {
  const taken = new Set(["", ...type.ports]);
  return rows.map((row) => {
    let text = withoutFiller(String(row ?? ""));
    while (taken.has(text)) text += FILLER;
    taken.add(text);
    return text;
  });
}

/** Each link stays with its row, and goes when its row does. */
export function setRows(graph: Graph, cardId: string, type: CardType, edited: unknown[], origins: Origins): Graph {
  const card = graph.cards.find((each) => each.id === cardId);
  if (!card) return graph;
  const rows = type.numbers_ports ? edited : distinct(edited, type);
  const [before, after] = [rowPorts(rowsOf(card.fields[type.ports_from]), type), rowPorts(rows, type)];
  const links = graph.links.flatMap((link) => {
    const place = link.from === cardId ? before.indexOf(link.port) : -1;
    if (place < 0) return [link];
    const port = after[origins.indexOf(place)];
    return port === undefined ? [] : [{ ...link, port }];
  });
  const { [type.ports_from]: _old, ...others } = card.fields;
  const fields = rows.length ? { ...card.fields, [type.ports_from]: rows } : others;
  return { ...graph, links, cards: graph.cards.map((each) => (each === card ? { ...card, fields } : each)) };
}

export function portLabel(port: string): string {
  const known = new Map([
    ["next", gettext("then")],
    ["yes", gettext("yes")],
    ["no", gettext("no")],
    ["each", gettext("each")],
    ["other", gettext("other")],
  ]);
  return known.get(port) ?? (withoutFiller(port) || "…");
}

/** A port's name may be any text, which must not become a class or break React Flow's selectors. */
export const portClass = (port: string) => (port === "yes" || port === "no" ? `port-${port}` : "");
export const handleOf = (port: string) => encodeURIComponent(port);
export const portOfHandle = (handle: string) => decodeURIComponent(handle);
