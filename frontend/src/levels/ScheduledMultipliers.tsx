import { Button, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { type Settings, usePage } from "./page";
import { Check, Input, Section } from "./parts";
import type { Editing } from "./SettingsForm";

type Scheduled = Settings["scheduled_multipliers"][number];

const WEEKDAYS = [1, 2, 3, 4, 5, 6, 7];
const DOUBLE_WEEKEND: Scheduled = { multiplier: 2, weekdays: [6, 7], first_day: null, last_day: null };

/** 1 January 2024 was a Monday. */
const weekdayName = (day: number) =>
  new Date(2024, 0, day).toLocaleDateString(document.documentElement.lang, { weekday: "short" });

export function ScheduledMultipliers({ draft, change, errorIn }: Editing) {
  const list = draft.scheduled_multipliers;
  const set = (scheduled_multipliers: Scheduled[]) => change({ scheduled_multipliers });
  const about = gettext(
    "For a double weekend or an event, on top of the other multipliers. Of several on one day, the largest counts. Days follow the server's time zone, %(zone)s.",
  );
  return (
    <Section title={gettext("Scheduled multipliers")} about={fill(about, { zone: usePage().timeZone })}>
      {list.map((each, index) => (
        <Row
          // biome-ignore lint/suspicious/noArrayIndexKey: a row has no id, and holds no state
          key={index}
          name={fill(gettext("Scheduled multiplier %(number)s"), { number: index + 1 })}
          scheduled={each}
          onChange={(changes) => set(list.map((other) => (other === each ? { ...each, ...changes } : other)))}
          onRemove={() => set(list.filter((other) => other !== each))}
        />
      ))}
      {errorIn("scheduled_multipliers") && <p className="errorlist">{errorIn("scheduled_multipliers")}</p>}
      <div className="row">
        <Button onClick={() => set([...list, { ...DOUBLE_WEEKEND }])}>{gettext("Add a scheduled multiplier")}</Button>
      </div>
    </Section>
  );
}

type RowProps = {
  name: string;
  scheduled: Scheduled;
  onChange: (changes: Partial<Scheduled>) => void;
  onRemove: () => void;
};

function Row({ name, scheduled, onChange, onRemove }: RowProps) {
  const weekdays = scheduled.weekdays ?? [];
  const toggle = (day: number, on: boolean) =>
    onChange({ weekdays: WEEKDAYS.filter((each) => (each === day ? on : weekdays.includes(each))) });
  const day = (field: "first_day" | "last_day") => ({
    type: "date",
    required: false,
    value: scheduled[field] ?? "",
    onValue: (value: string) => onChange({ [field]: value || null }),
  });
  return (
    <fieldset className="stack tight levels-scheduled" aria-label={name}>
      <div className="levels-fields">
        <Input
          label={gettext("Multiply by")}
          min={0.01}
          max={100}
          step="any"
          value={scheduled.multiplier}
          onValue={(multiplier) => onChange({ multiplier })}
        />
        <Input label={gettext("First day (optional)")} {...day("first_day")} />
        <Input label={gettext("Last day (optional)")} {...day("last_day")} />
      </div>
      <div className="row">
        {WEEKDAYS.map((each) => (
          <Check
            key={each}
            label={weekdayName(each)}
            checked={weekdays.includes(each)}
            onCheck={(on) => toggle(each, on)}
          />
        ))}
        <span className="grow muted">{!weekdays.length && gettext("Every day")}</span>
        <IconButton icon="x" label={fill(gettext("Remove %(name)s"), { name })} onClick={onRemove} />
      </div>
    </fieldset>
  );
}
