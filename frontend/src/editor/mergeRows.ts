// A list whose rows are ports cannot be merged apart from the links that leave by them.
import type { Clash, Side } from "./merge";
import { rowsOf } from "./ports";
import type { Card, CardType, Graph } from "./types";

type Sides = Record<Side, Graph>;

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const linksFrom = (graph: Graph, id: string) => graph.links.filter((link) => link.from === id);

function changesTo(old: Card, type: CardType, base: Graph, side: Graph) {
  const card = side.cards.find((each) => each.id === old.id && each.type === old.type);
  const [before, rows] = [rowsOf(old.fields[type.ports_from]), rowsOf(card?.fields[type.ports_from])];
  const relinked = !same(linksFrom(base, old.id), linksFrom(side, old.id));
  const onlyAppended = same(before, rows.slice(0, before.length));
  const movedPorts = !onlyAppended && (!type.numbers_ports || relinked || rows.length < before.length);
  return card && { card, rows, edited: !same(before, rows), relinked, movedPorts };
}

function withRowsOf(base: Graph, old: Card, field: string, side: Graph): Graph {
  const restore = (card: Card) => ({ ...card, fields: { ...card.fields, [field]: old.fields[field] } });
  return {
    ...side,
    cards: side.cards.map((card) => (card.id === old.id ? restore(card) : card)),
    links: [...side.links.filter((link) => link.from !== old.id), ...linksFrom(base, old.id)],
  };
}

/** Where both sides changed such a list or its links, one is chosen, and the other's changes to them are undone. */
export function settleRows(base: Graph, sides: Sides, catalogue: CardType[], choose: (clash: Clash) => Side): Sides {
  const settled = { ...sides };
  for (const old of base.cards) {
    const type = catalogue.find((each) => each.type === old.type);
    if (!type?.ports_from) continue;
    const [mine, theirs] = [changesTo(old, type, base, sides.mine), changesTo(old, type, base, sides.theirs)];
    if (!mine || !theirs || same(mine.rows, theirs.rows)) continue;
    const crossed = (mine.movedPorts && theirs.relinked) || (theirs.movedPorts && mine.relinked);
    if (!crossed && !(mine.edited && theirs.edited)) continue;
    const field = type.ports_from;
    const winner = choose({ key: `${old.id} ${field}`, field, mine: mine.card, theirs: theirs.card });
    const loser = winner === "mine" ? "theirs" : "mine";
    settled[loser] = withRowsOf(base, old, field, settled[loser]);
  }
  return settled;
}
