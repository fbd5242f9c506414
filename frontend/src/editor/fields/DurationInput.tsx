import { type ComponentProps, useState } from "react";

type Props = { value: string; label: string; onText: (text: string) => void };

/** A number and a unit, stored together as "7d". */
export function DurationInput({ value, label, onText, ...rest }: Props & ComponentProps<"input">) {
  const [chosen, choose] = useState("d");
  const [, count = "", unit = chosen] = /^(.*)([smhdw])$/.exec(value) ?? [];
  const units = {
    s: gettext("seconds"),
    m: gettext("minutes"),
    h: gettext("hours"),
    d: gettext("days"),
    w: gettext("weeks"),
  };

  function change(count: string, unit: string) {
    choose(unit);
    onText(count && count + unit);
  }

  return (
    <div className="row nowrap tight">
      <input {...rest} type="number" min={1} value={count} onChange={({ target }) => change(target.value, unit)} />
      <select
        aria-label={interpolate(gettext("Unit of “%s”"), [label])}
        value={unit}
        onChange={({ target }) => change(count, target.value)}
      >
        {Object.entries(units).map(([key, name]) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
