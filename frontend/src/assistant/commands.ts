import { contains } from "../shared/text";
import type { Command, Commands, Skill } from "./types";

/** With no skill, it is a built-in. */
export type Row = Command & { id: string; skill?: Skill; reserved?: boolean };

/** The word after a leading slash, while that is all that has been typed. */
export const searchIn = (text: string) => /^\/([^\s/]*)$/.exec(text)?.[1]?.toLowerCase();

/** The word after a leading slash, once more text follows it. */
export const wordBeforeSubject = (text: string) => /^\s*\/([^\s/]{1,80})\s+\S/.exec(text)?.[1];

export function rowsOf({ built_in, skills }: Commands): Row[] {
  const reserved = new Set(built_in.map((each) => each.name));
  return [
    ...built_in.map((each) => ({ ...each, id: `built-in-${each.name}` })),
    ...skills.flatMap((skill) =>
      skill.commands.map((each) => ({ ...each, skill, id: `skill-${each.name}`, reserved: reserved.has(each.name) })),
    ),
  ];
}

/** Built-ins stay first. `best` is where the selection starts. */
export function matching(rows: Row[], search: string): { rows: Row[]; best: number } {
  if (!search) return { rows, best: 0 };
  const rank = ({ name }: Row): number => (name === search ? 0 : name.startsWith(search) ? 1 : 2);
  const found = rows
    .filter((row) => contains(row.name, search))
    .sort((a, b) => Number(!!a.skill) - Number(!!b.skill) || rank(a) - rank(b));
  const ranks = found.map(rank);
  return { rows: found, best: Math.max(0, ranks.indexOf(Math.min(...ranks))) };
}
