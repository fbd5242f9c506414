import type * as Api from "../shared/apiTypes";
import { fill } from "../shared/text";
import type { Mark } from "./CardNode";
import { linkId } from "./edits";
import { Emphasised } from "./messages/Emphasised";
import type { Graph, Link } from "./types";

/** The cards and links that the test went through are lit, and the rest dimmed. */
export function lightPath(graph: Graph, { path }: Api.Tried): Map<string, Mark> {
  const steps = Map.groupBy(path, (step) => step.card);
  const looped = new Set(path.flatMap((step) => step.iteration.split("/").map((each) => each.replace(/:\d+$/, ""))));
  const leftBy = ({ from, port }: Link) =>
    (port === "each" && looped.has(from)) || steps.get(from)?.some((step) => step.port === port);
  function markOf(cardId: string): Mark {
    const count = steps.get(cardId)?.length ?? 0;
    const note = interpolate(ngettext("Ran %s time", "Ran %s times", count), [count]);
    return { look: count ? "lit" : "unlit", note: count > 1 ? note : undefined };
  }
  return new Map<string, Mark>([
    ...graph.cards.map(({ id }) => [id, markOf(id)] as const),
    ...graph.links.map(
      (link) => [linkId(link), { look: leftBy(link) && steps.has(link.to) ? "lit" : "unlit" }] as const,
    ),
  ]);
}

/** "c5:2/c8:1" is item 1 of a loop within item 2 of another. */
const itemOf = (iteration: string) => iteration.replace(/[^/]*:/g, "").replaceAll("/", ".");

export function TestPath({ path }: { path: Api.TestedCard[] }) {
  return (
    <ol className="test-path hint" aria-label={gettext("The way it took")}>
      {path.map(({ card, iteration, text }, place) => (
        <li key={`${card} ${iteration}`} className={iteration ? "in-loop" : undefined}>
          {iteration && iteration !== path[place - 1]?.iteration && (
            <span className="badge">{fill(gettext("Item %(number)s"), { number: itemOf(iteration) })}</span>
          )}{" "}
          <Emphasised text={text} />
        </li>
      ))}
    </ol>
  );
}
