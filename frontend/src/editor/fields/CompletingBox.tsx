import { type ComponentProps, type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Offer, Suggestion } from "./suggestions";

export type BoxProps = { value: string; onText: (text: string) => void } & ComponentProps<"textarea">;

type Props = BoxProps & { offer: (before: string, after: string) => Offer; oneLine?: boolean };

/** Suggestions are under the box. The arrows pick one, Tab or Enter takes it, and Escape leaves the text as it is. */
export function CompletingBox({ value, onText, offer, oneLine, ...rest }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(value.length);
  const [picked, pick] = useState<number | "none">();
  const { suggestions, replaces, keys } = offer(value.slice(0, caret), value.slice(caret));
  const takesKeys = keys && picked !== "none" && suggestions.length > 0;
  const place = typeof picked === "number" ? picked : keys === "first" ? 0 : -1;
  const active = takesKeys ? suggestions[place] : undefined;

  function insert({ text }: Suggestion) {
    const at = Math.min(caret, value.length);
    const start = value.slice(0, at - replaces[0]) + text;
    flushSync(() => onText(start + value.slice(at + replaces[1])));
    box.current?.focus();
    box.current?.setSelectionRange(start.length, start.length);
    setCaret(start.length);
    pick(undefined);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, shiftKey } = event;
    if (event.nativeEvent.isComposing) return;
    if (oneLine && key === "Enter") event.preventDefault();
    if (!takesKeys || shiftKey) return;
    if (key === "ArrowDown") pick((place + 1) % suggestions.length);
    else if (key === "ArrowUp") pick((place < 1 ? suggestions.length : place) - 1);
    else if (active && key === "Escape") pick("none");
    else if (active && (key === "Tab" || key === "Enter")) insert(active);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <>
      <textarea
        {...(oneLine && { rows: 1, className: "one-line", spellCheck: false, autoCapitalize: "off" })}
        {...rest}
        ref={box}
        value={value}
        onChange={({ target }) => {
          onText(target.value);
          setCaret(target.selectionStart);
          pick(undefined);
        }}
        // Someone who moves through several lines needs the arrows for that, until they type again.
        onSelect={({ currentTarget }) => {
          if (currentTarget.selectionStart !== caret) pick(oneLine ? undefined : "none");
          setCaret(currentTarget.selectionStart);
        }}
        onKeyDown={onKeyDown}
      />
      <div className="row tight suggestions">
        {suggestions.map((each) => (
          <button
            key={each.text}
            type="button"
            className="chip"
            tabIndex={-1}
            title={each.help}
            aria-current={each === active}
            onClick={() => insert(each)}
          >
            {each.text}
          </button>
        ))}
        <p className="hint" aria-live="polite">
          {active && <span className="unseen">{active.text} </span>}
          {active?.help}
        </p>
      </div>
    </>
  );
}
