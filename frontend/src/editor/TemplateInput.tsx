import { type ComponentProps, useRef, useState } from "react";
import { flushSync } from "react-dom";

type Props = { value: string; onText: (text: string) => void; placeholders: Record<string, string> };

/** Offers the placeholders under the box. Typing "{" narrows them, and Tab completes the first. */
export function TemplateInput({ value, onText, placeholders, ...rest }: Props & ComponentProps<"textarea">) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(value.length);
  const begun = /\{[\w.-]*$/.exec(value.slice(0, caret))?.[0] ?? "";
  const offered = Object.keys(placeholders).filter((name) => name.startsWith(begun.slice(1)));

  function insert(name: string) {
    const start = `${value.slice(0, caret - begun.length)}{${name}}`;
    flushSync(() => onText(start + value.slice(caret).replace(begun ? /^[\w.-]*\}/ : /^/, "")));
    box.current?.focus();
    box.current?.setSelectionRange(start.length, start.length);
    setCaret(start.length);
  }

  return (
    <>
      <textarea
        {...rest}
        ref={box}
        value={value}
        onChange={({ target }) => {
          onText(target.value);
          setCaret(target.selectionStart);
        }}
        onSelect={(event) => setCaret(event.currentTarget.selectionStart)}
        onKeyDown={(event) => {
          if (event.key !== "Tab" || event.shiftKey || !begun || !offered[0]) return;
          event.preventDefault();
          insert(offered[0]);
        }}
      />
      <div className="row tight">
        {offered.map((name) => (
          <button key={name} type="button" className="chip" title={placeholders[name]} onClick={() => insert(name)}>
            {`{${name}}`}
          </button>
        ))}
      </div>
    </>
  );
}
