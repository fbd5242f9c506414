import { useEffect, useState } from "react";
import { api } from "../shared/api";
import { LineChart } from "../shared/charts";
import { ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { grouped, usePage } from "./page";
import { Input, Section, Select } from "./parts";
import type { Editing } from "./SettingsForm";

const POWERS = ["", "L", "L²", "L³", "L⁴"];
const MILESTONES = [1, 5, 10, 25, 50, 100];
const TYPING_PAUSE_MS = 200;

export function CurveEditor({ draft, change }: Editing) {
  const { base, presets } = usePage();
  const { curve_coefficients, curve_rounding, max_level } = draft;
  const [custom, setCustom] = useState(false);
  const [plot, setPlot] = useState<{ totals: number[]; error?: string }>({ totals: [] });
  const isCurrent = (each: (typeof presets)[number]) =>
    `${each.curve_coefficients}` === `${curve_coefficients}` && each.curve_rounding === Number(curve_rounding);
  const preset = custom ? undefined : presets.find(isCurrent);

  useEffect(() => {
    let current = true;
    const timer = setTimeout(() => {
      api<{ totals: number[] }>("POST", `${base}curve/`, { curve_coefficients, curve_rounding, max_level }).then(
        (answer) => current && setPlot(answer),
        (error) => current && setPlot((old) => ({ ...old, error: error.message })),
      );
    }, TYPING_PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [base, curve_coefficients, curve_rounding, max_level]);

  function choose(key: string) {
    const chosen = presets.find((each) => each.key === key);
    setCustom(!chosen);
    if (chosen) change({ curve_coefficients: chosen.curve_coefficients, curve_rounding: chosen.curve_rounding });
  }

  return (
    <Section
      title={gettext("Level curve")}
      about={gettext("A new curve changes members' levels and leaves their XP. Sync roles afterwards.")}
    >
      <div className="levels-halves">
        <Select
          label={gettext("Curve")}
          choices={[...presets.map(({ key, name }) => ({ id: key, name })), { id: "custom", name: gettext("Custom") }]}
          value={preset?.key ?? "custom"}
          onValue={choose}
        />
        <Input
          label={gettext("Highest level")}
          min={1}
          max={10_000}
          value={max_level}
          onValue={(value) => change({ max_level: value })}
        />
      </div>
      {!preset && <Polynomial draft={draft} change={change} onEdit={() => setCustom(true)} />}
      <ErrorNotice error={plot.error} />
      {plot.totals.length > 0 && !plot.error && <Plot totals={plot.totals} />}
    </Section>
  );
}

function Polynomial({ draft, change, onEdit }: Omit<Editing, "errorIn"> & { onEdit: () => void }) {
  const [typed, setTyped] = useState(POWERS.map((_, power) => draft.curve_coefficients[power] ?? "0"));

  function set(power: number, text: string) {
    const next = typed.with(power, text);
    setTyped(next);
    onEdit();
    change({ curve_coefficients: next.map((each) => each.trim() || "0") });
  }

  return (
    <>
      <p className="muted">{gettext("The total XP for level L is the sum of these. Fractions such as 5/3 work.")}</p>
      <div className="levels-fields narrow">
        {POWERS.map((name, power) => (
          <Input
            key={name}
            label={name ? `× ${name}` : gettext("Constant")}
            type="text"
            required={false}
            value={typed[power]}
            onValue={(text) => set(power, text)}
          />
        ))}
        <Input
          label={gettext("Round to")}
          min={1}
          value={draft.curve_rounding}
          onValue={(value) => change({ curve_rounding: value })}
        />
      </div>
    </>
  );
}

function Plot({ totals }: { totals: number[] }) {
  return (
    <>
      <LineChart
        title={gettext("Total XP for each level")}
        labelHeading={gettext("Level")}
        valueHeading={gettext("Total XP")}
        points={totals.map((value, level) => ({ label: String(level), value }))}
      />
      <dl className="levels-figures">
        {MILESTONES.filter((level) => level < totals.length).map((level) => (
          <div key={level}>
            <dt>{fill(gettext("Level %(level)s"), { level })}</dt>
            <dd>{grouped(totals[level] ?? 0)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
