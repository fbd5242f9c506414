import { useMemo } from "react";
import type * as Api from "../shared/apiTypes";
import { fill, plain } from "../shared/text";

const MAX_SHOWN = 100;

/** The cards that have every word of `search`, in themselves or in their graph's name. */
export function CardSearch({ graphs, search }: { graphs: Api.GraphCards[]; search: string }) {
  const index = useMemo(
    () =>
      graphs.flatMap((graph) =>
        graph.cards.map((card) => ({ graph, card, words: plain(`${graph.name} ${card.text}`) })),
      ),
    [graphs],
  );
  const wanted = plain(search).split(/\s+/);
  const found = index.filter(({ words }) => wanted.every((word) => words.includes(word)));
  const shown = Map.groupBy(found.slice(0, MAX_SHOWN), ({ graph }) => graph);
  const count = ngettext("%(count)s card found.", "%(count)s cards found.", found.length);
  return (
    <>
      <output className="muted">
        {fill(count, { count: found.length })}{" "}
        {found.length > MAX_SHOWN && fill(gettext("These are the first %(count)s."), { count: MAX_SHOWN })}
      </output>
      {[...shown].map(([{ name, url }, cards]) => (
        <section key={url} className="panel stack tight" aria-label={name}>
          <h2>{name}</h2>
          {cards.map(({ card }) => (
            <a key={card.id} className="found-card" href={`${url}?card=${encodeURIComponent(card.id)}`}>
              {card.text}
            </a>
          ))}
        </section>
      ))}
    </>
  );
}
