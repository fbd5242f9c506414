import { type ComponentProps, useId } from "react";

const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

export function TimezoneInput({ onText, ...rest }: { onText: (text: string) => void } & ComponentProps<"input">) {
  const id = useId();
  return (
    <>
      <input {...rest} list={id} autoComplete="off" onChange={({ target }) => onText(target.value)} />
      <datalist id={id}>
        {ZONES.map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}
