import { isRecord } from "./setting";

type Same = (a: unknown, b: unknown) => boolean;
/** A part that is not set is undefined, so a merged value comes in a box. No box means a clash. */
type Merged = { value: unknown } | undefined;

const namesOf = (rows: unknown) => (Array.isArray(rows) && rows.every(isRecord) ? rows.map(({ name }) => name) : null);

/** Edits to different parts of a record both stay. So do those to different rows, if none was moved or renamed. */
export function mergeValue(before: unknown, mine: unknown, theirs: unknown, same: Same): Merged {
  if (same(mine, before)) return { value: theirs };
  if (same(theirs, before) || same(mine, theirs)) return { value: mine };
  const sides = [before, mine, theirs] as Record<string, unknown>[];
  const haveSameRows = sides.every((rows) => namesOf(rows) && same(namesOf(rows), namesOf(before)));
  if (!haveSameRows && !sides.every(isRecord)) return undefined;
  const parts: [string, unknown][] = [];
  for (const key of new Set(sides.flatMap(Object.keys))) {
    const merged = mergeValue(sides[0]?.[key], sides[1]?.[key], sides[2]?.[key], same);
    if (!merged) return undefined;
    if (merged.value !== undefined) parts.push([key, merged.value]);
  }
  return { value: haveSameRows ? parts.map(([, row]) => row) : Object.fromEntries(parts) };
}
