import { useState } from "react";
import type * as Api from "../shared/apiTypes";
import { BarChart, RankedBars } from "../shared/charts";
import { Button, ErrorNotice, Icon } from "../shared/controls";
import { fill } from "../shared/text";
import { useResource } from "../shared/useResource";
import "./usage.css";

type Measure = "tokens" | "credits" | "calls";
type Slice = Api.UsageSlice;
type Summary = Api.UsageSummary;

const language = document.documentElement.lang;
const figure = (value: number) =>
  value.toLocaleString(language, value < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });
const named = (date: string, options: Intl.DateTimeFormatOptions) =>
  new Date(date).toLocaleDateString(language, { timeZone: "UTC", ...options });

export function UsagePage({ team, months }: { team: string; months: [string, ...string[]] }) {
  const [month, setMonth] = useState(months[0]);
  const { lastData: usage, error } = useResource<Summary>(`teams/${team}/usage/?month=${month}`);
  return (
    <div className="stack">
      <div className="page-head">
        <div>
          <h1>{gettext("Usage")}</h1>
          <p className="muted">{gettext("Every call to a model. Your own key costs no credits. Days are in UTC.")}</p>
        </div>
        <div className="row nowrap">
          <select aria-label={gettext("Month")} value={month} onChange={(event) => setMonth(event.target.value)}>
            {months.map((each) => (
              <option key={each} value={each}>
                {named(each, { month: "long", year: "numeric" })}
              </option>
            ))}
          </select>
          <a className="button" href={`/api/v1/teams/${team}/usage/export/?month=${month}`}>
            <Icon icon="download" />
            {gettext("Export CSV")}
          </a>
        </div>
      </div>
      <ErrorNotice error={error?.message} />
      {usage && <Totals usage={usage} isCurrent={usage.month === months[0]} />}
      {usage?.calls === 0 && (
        <p className="empty">{gettext("No calls in this month. Ask the assistant, or mention the bot in Discord.")}</p>
      )}
      {usage && usage.calls > 0 && <Charts usage={usage} />}
    </div>
  );
}

function Totals({ usage, isCurrent }: { usage: Summary; isCurrent: boolean }) {
  const cap = isCurrent ? usage.cap : null;
  const { estimated_calls: estimated, failed_calls: failed } = usage;
  return (
    <>
      {cap !== null && usage.credits >= cap && (
        <p className="notice warning">
          {gettext("This month's cap is reached. Ask staff to raise it, or add your own key under “Assistant model”.")}
        </p>
      )}
      <dl className="usage-totals">
        <div className="panel">
          <dt>{gettext("Tokens")}</dt>
          <dd>{figure(usage.tokens)}</dd>
          {estimated > 0 && (
            <dd className="hint">
              {fill(ngettext("Estimated for %(count)s call", "Estimated for %(count)s calls", estimated), {
                count: figure(estimated),
              })}
            </dd>
          )}
        </div>
        <div className="panel">
          <dt>{gettext("Credits")}</dt>
          <dd>{figure(usage.credits)}</dd>
          {cap !== null && (
            <dd className="hint">
              <label>
                <progress max={cap} value={usage.credits} />
                {fill(gettext("Monthly cap: %(cap)s"), { cap: figure(cap) })}
              </label>
            </dd>
          )}
        </div>
        <div className="panel">
          <dt>{gettext("Calls")}</dt>
          <dd>{figure(usage.calls)}</dd>
          {failed > 0 && (
            <dd className="hint">
              {fill(ngettext("%(count)s failed or was stopped", "%(count)s failed or were stopped", failed), {
                count: figure(failed),
              })}
            </dd>
          )}
        </div>
      </dl>
    </>
  );
}

function Charts({ usage }: { usage: Summary }) {
  const [measure, setMeasure] = useState<Measure>("tokens");
  const measures = { tokens: gettext("Tokens"), credits: gettext("Credits"), calls: gettext("Calls") };
  const points = (slices: Slice[]) => slices.map((slice) => ({ label: slice.label, value: slice[measure] }));
  const rankings: [string, Slice[]][] = [
    [gettext("By model"), usage.by_model],
    [gettext("By person"), usage.by_person],
    [gettext("By feature"), usage.by_feature],
  ];
  return (
    <>
      <fieldset className="row tight" aria-label={gettext("What the charts count")}>
        {Object.entries(measures).map(([name, label]) => (
          <Button
            key={name}
            className={`small ${name === measure ? "primary" : ""}`}
            aria-pressed={name === measure}
            onClick={() => setMeasure(name as Measure)}
          >
            {label}
          </Button>
        ))}
      </fieldset>
      <div className="panel">
        <BarChart
          title={gettext("By day")}
          labelHeading={gettext("Day")}
          valueHeading={measures[measure]}
          format={figure}
          points={points(usage.by_day).map(({ label, value }) => ({
            label: named(label, { day: "numeric", month: "short" }),
            value,
          }))}
        />
      </div>
      <div className="tiles">
        {rankings.map(([title, slices]) => (
          <div key={title} className="panel">
            <RankedBars title={title} format={figure} points={points(slices).sort((a, b) => b.value - a.value)} />
          </div>
        ))}
      </div>
    </>
  );
}
