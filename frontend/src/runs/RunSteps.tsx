import { useEffect, useRef } from "react";
import { showTime } from "../shared/dates";
import { fill } from "../shared/text";
import { timesInWords } from "./marks";
import type { Pass, ReachedCard, Result, RunProps, Shown } from "./types";

const ANSWER_TONES: Record<string, string> = { yes: "success", no: "error" };

type Props = { run: RunProps; selected?: string; onChoose: (cardId: string) => void };

/** What each card read, decided and did, in the order in which the run reached them. */
export function RunSteps({ run, selected, onChoose }: Props) {
  const resultsOf = Map.groupBy(run.results, (result) => result.card);
  const isUnreached = selected && !run.withheld && !run.cards.some(({ id }) => id === selected);
  return (
    <section className="run-steps stack" aria-label={gettext("The way it took")}>
      {run.withheld && <p className="notice">{run.withheld}</p>}
      <Values values={run.options} />
      {isUnreached && <p className="notice">{fill(gettext("This run did not reach %(card)s."), { card: selected })}</p>}
      <ol>
        {run.cards.map((card) => (
          <CardResults
            key={card.id}
            card={card}
            results={resultsOf.get(card.id) ?? []}
            timezone={run.timezone}
            isSelected={card.id === selected}
            onChoose={() => onChoose(card.id)}
          />
        ))}
      </ol>
      <Results results={resultsOf.get("") ?? []} timezone={run.timezone} />
      {run.results.length === 0 && (
        <p className="muted">{gettext("The path ended before any action, so nothing was done.")}</p>
      )}
    </section>
  );
}

type CardResultsProps = {
  card: ReachedCard;
  results: Result[];
  timezone: string;
  isSelected: boolean;
  onChoose: () => void;
};

function CardResults({ card, results, timezone, isSelected, onChoose }: CardResultsProps) {
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isSelected) element.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);
  return (
    <li ref={element} className="stack tight" aria-current={isSelected || undefined}>
      <button type="button" onClick={onChoose}>
        <strong>{card.name}</strong> <span className="hint">{card.id}</span>
        {card.times > 1 && <span className="hint"> · {timesInWords(card.times)}</span>}
      </button>
      {card.passes.map((pass) => (
        <OnePass key={pass.item} {...pass} />
      ))}
      <Results results={results} timezone={timezone} />
    </li>
  );
}

function OnePass({ item, port, answer, readings }: Pass) {
  if (!answer && !readings.length) return null;
  return (
    <div className="run-pass">
      {item && <span className="badge info">{fill(gettext("Item %(number)s"), { number: item })}</span>}
      <Values values={readings} />
      {answer && <span className={`badge ${ANSWER_TONES[port] ?? ""}`}>{answer}</span>}
    </div>
  );
}

function Values({ values }: { values: Shown[] }) {
  return values.length === 0 ? null : (
    <dl className="run-values">
      {values.map(({ label, value }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Results({ results, timezone }: { results: Result[]; timezone: string }) {
  return results.map(({ state, tone, text, why, due_at, ending }, place) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes, and two results can be the same
    <div key={place} className="run-result">
      <span className={`badge ${tone}`}>{state}</span>
      <div>
        <p>{text.charAt(0).toUpperCase() + text.slice(1)}</p>
        {due_at && <p className="hint">{fill(gettext("Goes on: %(time)s"), { time: showTime(due_at, timezone) })}</p>}
        {ending && <p className="hint">{ending}</p>}
        {why && <p className={`notice ${tone}`}>{why}</p>}
      </div>
    </div>
  ));
}
