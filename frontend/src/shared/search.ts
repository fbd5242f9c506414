// Finding entries of a list by what is typed. Case, accents, the order of words and a leading @ or # do not count.

/** The compatibility form also turns the decorative letters of Discord's names into plain ones. */
const searchable = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const withoutSigil = (text: string) => text.replace(/^[@#]/, "");

export type Indexed<T> = { item: T; name: string; aliases: string; all: string };

/** A match in `name` comes before one in `aliases`, and that before one in `rest`. */
export const indexed = <T>(item: T, name: string, aliases = "", rest = ""): Indexed<T> => ({
  item,
  name: withoutSigil(searchable(name)),
  aliases: searchable(aliases),
  all: searchable(`${name} ${aliases} ${rest}`),
});

/** The items that have every word, best first. */
export function search<T>(index: Indexed<T>[], typed: string): T[] {
  const text = withoutSigil(searchable(typed.trim()));
  const words = text.split(/\s+/);
  const isIn = (whole: string) => words.every((word) => whole.includes(word));
  const rank = ({ name, aliases }: Indexed<T>) =>
    [!text || name === text, name.startsWith(text), isIn(name), isIn(`${name} ${aliases}`), true].indexOf(true);
  return index
    .filter(({ all }) => isIn(all))
    .map((each) => ({ item: each.item, rank: rank(each) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
