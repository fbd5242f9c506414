import type { Mark } from "../editor/CardNode";
import { linkId } from "../editor/edits";
import type { ReachedCard, Result, RunProps } from "./types";

export const timesInWords = (times: number) => interpolate(ngettext("Ran %s time", "Ran %s times", times), [times]);

/** Every card that ran is lit, in the tone of the worst thing that became of it. */
function markOf({ times, passes }: ReachedCard, results: Result[]): Mark {
  const trouble = results.find(({ tone }) => tone === "error") ?? results.find(({ tone }) => tone === "warning");
  const readings = passes.at(-1)?.readings.map(({ label, value }) => `${label}: ${value}`) ?? [];
  const state = (trouble ?? results.at(-1))?.state ?? passes.at(-1)?.answer;
  const note = [state, ...(times > 1 ? [timesInWords(times)] : readings)].filter(Boolean).join(" · ");
  return { look: trouble ? `lit run-${trouble.tone}` : "lit", note: note || undefined };
}

export function marksOf({ graph, cards, links, results }: RunProps): Map<string, Mark> {
  const resultsOf = Map.groupBy(results, (result) => result.card);
  return new Map<string, Mark>([
    ...[...graph.cards.map(({ id }) => id), ...graph.links.map(linkId)].map((id) => [id, { look: "unlit" }] as const),
    ...cards.map((card) => [card.id, markOf(card, resultsOf.get(card.id) ?? [])] as const),
    ...links.map((link) => [linkId(link), { look: "lit" }] as const),
  ]);
}
