// The three-way merge of notes and groups.
import type { Clash, Side } from "./merge";
import type { Graph, Group, Note } from "./types";

type Three<T> = Record<Side | "base", T>;
type Choose = (clash: Clash) => Side;

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const each = <T, U>({ base, mine, theirs }: Three<T>, read: (side: T) => U): Three<U> => ({
  base: read(base),
  mine: read(mine),
  theirs: read(theirs),
});

/** What both changed stays as I have it, unasked. */
const changed = <T>({ base, mine, theirs }: Three<T>) => (same(mine, base) ? theirs : mine);

/** A text that is undefined was deleted. */
function mergeText(key: string, title: string, { base, mine, theirs }: Three<string | undefined>, choose: Choose) {
  if (mine === base || theirs === base || mine === theirs) return changed({ base, mine, theirs });
  return { mine, theirs }[choose({ key, texts: { title, mine, theirs } })];
}

function byId<T extends { id: string }>(lists: Three<T[] | undefined>): [string, Three<T | undefined>][] {
  const ids = new Set([...(lists.theirs ?? []), ...(lists.mine ?? [])].map(({ id }) => id));
  return [...ids].map((id) => [id, each(lists, (list) => list?.find((part) => part.id === id))]);
}

export function mergeNotes(graphs: Three<Graph>, choose: Choose): Note[] {
  return byId(each(graphs, (graph) => graph.notes)).flatMap(([id, notes]) => {
    const text = mergeText(
      `note ${id}`,
      gettext("Note"),
      each(notes, (note) => note?.text),
      choose,
    );
    const position = changed(each(notes, (note) => note?.position)) ?? (notes.mine ?? notes.theirs)?.position;
    return text === undefined ? [] : [{ id, text, position }];
  });
}

/** Which group a card is in is merged card by card, so that two people can each add one. */
export function mergeGroups(graphs: Three<Graph>, cardIds: Set<string>, choose: Choose): Group[] {
  const homes = each(
    graphs,
    ({ groups = [] }) => new Map(groups.flatMap(({ id, cards }) => cards.map((card) => [card, id]))),
  );
  return byId(each(graphs, (graph) => graph.groups)).flatMap(([id, groups]) => {
    const name = mergeText(
      `group ${id}`,
      gettext("Group name"),
      each(groups, (group) => group?.name),
      choose,
    );
    // A group that stays although one side removed it keeps the cards that left only with it.
    const homeOf = (card: string) =>
      changed(each(homes, (home) => home.get(card))) ?? (groups.mine && groups.theirs ? undefined : id);
    const named = new Set([...(groups.theirs?.cards ?? []), ...(groups.mine?.cards ?? [])]);
    const cards = [...named].filter((card) => cardIds.has(card) && homeOf(card) === id);
    return name === undefined || !cards.length ? [] : [{ id, name, cards }];
  });
}

/** Order means nothing, among them or among a group's cards. */
export function sameAnnotations(a: Graph, b: Graph): boolean {
  const lines = ({ notes = [], groups = [] }: Graph) =>
    [
      ...notes.map(({ id, text, position }) => JSON.stringify([id, text, position?.x, position?.y])),
      ...groups.map(({ id, name, cards }) => JSON.stringify([id, name, cards.toSorted()])),
    ].sort();
  return same(lines(a), lines(b));
}
