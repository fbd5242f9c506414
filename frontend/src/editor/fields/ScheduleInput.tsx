import { type ComponentProps, useId, useState } from "react";
import type * as Api from "../../shared/apiTypes";
import { showTime } from "../../shared/dates";
import { fill } from "../../shared/text";
import { useResource } from "../../shared/useResource";
import { cronOf, FIRST_PLAN, type Plan, planOf, type Repeat, timeOf, WEEK, weekdayName } from "./cron";
import { type ControlProps, textOf } from "./form";

const CUSTOM = "custom";
const SHORTEST_MONTH = 28;

export function ScheduleInput({ form, value, wiring, onChange }: ControlProps) {
  const cron = textOf(value);
  const plan = planOf(cron);
  // The form must not change under someone who ticks Monday to Friday, or whose expression has words for a moment.
  const [chosen, choose] = useState("");
  const isWeekly = chosen === "weekly" && plan?.repeat === "weekdays";
  const repeat = chosen === CUSTOM || (cron && !plan) ? CUSTOM : isWeekly ? "weekly" : (plan?.repeat ?? "");
  const repeats = {
    daily: gettext("Every day"),
    weekdays: gettext("Monday to Friday"),
    weekly: gettext("On chosen days"),
    monthly: gettext("Every month"),
    hourly: gettext("Every hour"),
    [CUSTOM]: gettext("A cron expression"),
  };

  function changeRepeat(next: string) {
    choose(next);
    if (next !== CUSTOM) onChange(cronOf({ ...(plan ?? FIRST_PLAN), repeat: next as Repeat }));
  }

  function typeExpression(text: string) {
    choose(CUSTOM);
    onChange(text);
  }

  return (
    <>
      <select {...wiring} value={repeat} onChange={({ target }) => changeRepeat(target.value)}>
        {!repeat && <option value="">{gettext("Choose…")}</option>}
        {Object.entries(repeats).map(([key, label]) => (
          <option key={key} value={key}>
            {label}
          </option>
        ))}
      </select>
      {repeat === CUSTOM && (
        <>
          <input aria-label={repeats.custom} value={cron} onChange={({ target }) => typeExpression(target.value)} />
          <p className="hint">{gettext("Minute, hour, day, month and weekday, such as 0 9 * * 1.")}</p>
        </>
      )}
      {repeat !== CUSTOM && plan && (
        <PlanFields plan={{ ...plan, repeat: repeat as Repeat }} onPlan={(next) => onChange(cronOf(next))} />
      )}
      {cron && form.editing && (
        <NextTimes graphId={form.editing.graphId} cron={cron} timezone={textOf(form.editing.card.fields.timezone)} />
      )}
    </>
  );
}

function PlanFields({ plan, onPlan }: { plan: Plan; onPlan: (plan: Plan) => void }) {
  const id = useId();
  function toggle(day: number) {
    const weekdays = WEEK.filter((each) => plan.weekdays.includes(each) !== (each === day));
    if (weekdays.length) onPlan({ ...plan, weekdays });
  }
  if (plan.repeat === "hourly") {
    return (
      <Part
        label={gettext("At minute")}
        type="number"
        min={0}
        max={59}
        value={String(plan.minute)}
        onValid={(minute) => onPlan({ ...plan, minute: Number(minute) })}
      />
    );
  }
  return (
    <>
      {plan.repeat === "weekly" && (
        <fieldset className="row tight" aria-label={gettext("On chosen days")}>
          {WEEK.map((day) => (
            <label key={day} className="check">
              <input type="checkbox" checked={plan.weekdays.includes(day)} onChange={() => toggle(day)} />
              {weekdayName(day)}
            </label>
          ))}
        </fieldset>
      )}
      {plan.repeat === "monthly" && (
        <div className="schedule-part">
          <label htmlFor={id}>{gettext("On day")}</label>
          <select id={id} value={plan.day} onChange={({ target }) => onPlan({ ...plan, day: target.value })}>
            {Array.from({ length: 31 }, (_, place) => place + 1).map((day) => (
              <option key={day}>{day}</option>
            ))}
            <option value="L">{gettext("The last")}</option>
          </select>
        </div>
      )}
      {plan.repeat === "monthly" && Number(plan.day) > SHORTEST_MONTH && (
        <p className="hint">{gettext("A month that has no such day is skipped.")}</p>
      )}
      <Part
        label={pgettext("a time of day", "At")}
        type="time"
        value={timeOf(plan)}
        onValid={(time) => onPlan({ ...plan, hour: Number(time.slice(0, 2)), minute: Number(time.slice(3, 5)) })}
      />
    </>
  );
}

type PartProps = { label: string; value: string; onValid: (text: string) => void } & ComponentProps<"input">;

/** Half a time cannot be stored, so it stays in the box until it is whole or the box is left. */
function Part({ label, value, onValid, ...rest }: PartProps) {
  const [unfinished, setUnfinished] = useState<string>();
  const id = useId();
  return (
    <div className="schedule-part">
      <label htmlFor={id}>{label}</label>
      <input
        {...rest}
        id={id}
        required
        value={unfinished ?? value}
        onBlur={() => setUnfinished(undefined)}
        onChange={({ target }) => {
          setUnfinished(target.validity.valid ? undefined : target.value);
          if (target.validity.valid) onValid(target.value);
        }}
      />
    </div>
  );
}

function NextTimes({ graphId, ...asked }: { graphId: number; cron: string; timezone: string }) {
  const { lastData: next } = useResource<Api.NextTimes>(`graphs/${graphId}/next-times/?${new URLSearchParams(asked)}`);
  return next?.times.length ? (
    <div className="hint next-times">
      <p>{fill(gettext("Next, in %(timezone)s:"), next)}</p>
      <ul>
        {next.times.map((time) => (
          <li key={time}>{showTime(time, next.timezone)}</li>
        ))}
      </ul>
    </div>
  ) : null;
}
