// The three-way merge of graphs: the version that both started from, the one on screen, and a later saved one.
import { linkId } from "./edits";
import { mergeGroups, mergeNotes, sameAnnotations } from "./mergeAnnotations";
import { mergeValue } from "./mergeRecords";
import { settleRows } from "./mergeRows";
import type { Card, CardType, Graph, Link } from "./types";

export type Side = "mine" | "theirs";
/** Both changed this field. With no field, one deleted the card and the other changed it or linked to it. */
export type Clash = {
  key: string;
  field?: string;
  mine?: Card;
  theirs?: Card;
  /** Instead of cards: a note's text or a group's name. One that is missing was deleted. */
  texts?: { title: string; mine?: string; theirs?: string };
};

const sortKeys = (_key: string, value: unknown) =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const same = (a: unknown, b: unknown) => a === b || JSON.stringify(a, sortKeys) === JSON.stringify(b, sortKeys);
const sameContent = (a: Card, b: Card) => a.type === b.type && same(a.fields, b.fields);
const cardsById = (graph: Graph) => new Map(graph.cards.map((card) => [card.id, card]));
const linksByPort = (graph: Graph) => Map.groupBy(graph.links, (link) => JSON.stringify([link.from, link.port]));

/** The order of cards means nothing, and that of links counts only within a port. */
export function sameGraph(a: Graph, b: Graph): boolean {
  if (a === b) return true;
  if (a.cards.length !== b.cards.length || a.links.length !== b.links.length) return false;
  const [cards, links] = [cardsById(b), linksByPort(b)];
  return (
    sameAnnotations(a, b) &&
    a.cards.every((card) => same(card, cards.get(card.id))) &&
    [...linksByPort(a)].every(([port, each]) => same(each, links.get(port)))
  );
}

/** A script chooses its own ids. If it took the id of one of my new cards, mine gets another. */
function withOwnIds(base: Graph, mine: Graph, theirs: Graph): Graph {
  const [old, saved] = [cardsById(base), cardsById(theirs)];
  const ids = new Map<string, string>();
  for (const card of mine.cards) {
    const other = saved.get(card.id);
    if (old.has(card.id) || !other || sameContent(card, other)) continue;
    let id = card.id;
    while (saved.has(id) || mine.cards.some((each) => each.id === id)) id += "b";
    ids.set(card.id, id);
  }
  if (!ids.size) return mine;
  const renamed = (id: string) => ids.get(id) ?? id;
  return {
    ...mine,
    cards: mine.cards.map((card) => ({ ...card, id: renamed(card.id) })),
    links: mine.links.map((link) => ({ ...link, from: renamed(link.from), to: renamed(link.to) })),
    groups: mine.groups?.map((group) => ({ ...group, cards: group.cards.map(renamed) })),
  };
}

/** A port's links run in order. Mine is the order only if I changed it. */
function mergeLinks(base: Link[] = [], mine: Link[] = [], theirs: Link[] = []): Link[] {
  const [old, my, their] = [base.map(linkId), mine.map(linkId), theirs.map(linkId)];
  const reordered = !same([...new Set([...old.filter((id) => my.includes(id)), ...my])], my);
  const all = new Map((reordered ? [...mine, ...theirs] : [...theirs, ...mine]).map((link) => [linkId(link), link]));
  return [...all].flatMap(([id, link]) => (!old.includes(id) || (my.includes(id) && their.includes(id)) ? [link] : []));
}

/** `choose` settles each clash. A card that both moved stays where I put it, unasked. */
export function mergeGraphs(
  base: Graph,
  screen: Graph,
  saved: Graph,
  catalogue: CardType[],
  choose: (clash: Clash) => Side,
): Graph {
  const { mine, theirs } = settleRows(
    base,
    { mine: withOwnIds(base, screen, saved), theirs: saved },
    catalogue,
    choose,
  );
  const [oldCards, myCards, theirCards] = [cardsById(base), cardsById(mine), cardsById(theirs)];
  const oldLinks = new Set(base.links.map(linkId));
  const newlyLinked = ({ links }: Graph) =>
    new Set(links.filter((link) => !oldLinks.has(linkId(link))).flatMap(({ from, to }) => [from, to]));
  const linked = { mine: newlyLinked(mine), theirs: newlyLinked(theirs) };
  // Cards that stay although this side deleted them. Their links were deleted only with them, so those stay too.
  const spared = { mine: new Set<string>(), theirs: new Set<string>() };

  function mergeCard(id: string): Card | undefined {
    const [old, sides] = [oldCards.get(id), { mine: myCards.get(id), theirs: theirCards.get(id) }];
    if (!old) return sides.mine ?? sides.theirs;
    if (sides.mine && sides.theirs) return mergeFields(old, sides.mine, sides.theirs, choose);
    const keeper = sides.mine ? "mine" : "theirs";
    const card = sides[keeper];
    if (!card || (sameContent(card, old) && !linked[keeper].has(id))) return undefined;
    if (choose({ key: id, ...sides }) !== keeper) return undefined;
    spared[sides.mine ? "theirs" : "mine"].add(id);
    return card;
  }

  const cards = [...new Set([...theirCards.keys(), ...myCards.keys()])].flatMap((id) => mergeCard(id) ?? []);
  const ids = new Set(cards.map((card) => card.id));
  const portsOf = (graph: Graph, back: Set<string>) =>
    linksByPort({
      ...graph,
      links: [...graph.links, ...base.links.filter(({ from, to }) => back.has(from) || back.has(to))],
    });
  const [old, my, their] = [linksByPort(base), portsOf(mine, spared.mine), portsOf(theirs, spared.theirs)];
  const links = [...new Set([...their.keys(), ...my.keys()])]
    .flatMap((port) => mergeLinks(old.get(port), my.get(port), their.get(port)))
    .filter(({ from, to }) => ids.has(from) && ids.has(to));
  const three = { base, mine, theirs };
  return { ...theirs, cards, links, notes: mergeNotes(three, choose), groups: mergeGroups(three, ids, choose) };
}

function mergeFields(old: Card, mine: Card, theirs: Card, choose: (clash: Clash) => Side): Card {
  const position = (same(mine.position, old.position) && theirs.position) || mine.position;
  const sides = { mine, theirs };
  if (sameContent(theirs, old)) return position === mine.position ? mine : { ...mine, position };
  if (sameContent(mine, old)) return { ...theirs, position };
  if (mine.type !== theirs.type) return { ...sides[choose({ key: old.id, ...sides })], position };
  const fields = Object.keys({ ...theirs.fields, ...mine.fields }).flatMap((field) => {
    const { value } = mergeValue(old.fields[field], mine.fields[field], theirs.fields[field], same) ?? {
      value: sides[choose({ key: `${old.id} ${field}`, field, ...sides })].fields[field],
    };
    return value === undefined ? [] : [[field, value]];
  });
  return { ...mine, position, fields: Object.fromEntries(fields) };
}
