import { type KeyboardEvent, useMemo, useRef, useState } from "react";
import { useSetting } from "../editor/setting";
import { IconButton } from "../shared/controls";
import { useTeamEvents } from "../shared/live";
import { useResource } from "../shared/useResource";
import { CommandList, SkillWindow } from "./CommandList";
import { matching, type Row, rowsOf, searchIn, wordBeforeSubject } from "./commands";
import type { Commands, Skill } from "./types";

// Safari ends a composition before it sends the key that ended it, which only this code tells apart.
const INPUT_METHOD_KEY = 229;

type Props = {
  text: string;
  agent?: number;
  disabled: boolean;
  steering: boolean;
  onText: (text: string) => void;
  onSend: () => void;
};

export function Composer({ text, agent, disabled, steering, onText, onSend }: Props) {
  const { team } = useSetting();
  const path = agent ? `teams/${team}/agents/${agent}/commands/` : null;
  const { data: commands, reload } = useResource<Commands>(path);
  const word = wordBeforeSubject(text);
  const reader = useResource<Commands>(path && word ? `${path}?word=${encodeURIComponent(word)}` : null);
  const box = useRef<HTMLTextAreaElement>(null);
  const [dismissed, setDismissed] = useState(false);
  const [pointed, point] = useState<number>();
  const [reading, setReading] = useState<Skill>();
  const search = searchIn(text);
  const all = useMemo(() => (commands ? rowsOf(commands) : []), [commands]);
  const { rows, best } = useMemo(() => matching(all, search ?? ""), [all, search]);
  const isOpen = search !== undefined && !!commands && !dismissed && !disabled;
  const active = Math.min(pointed ?? best, rows.length - 1);
  const current = isOpen ? rows[active] : undefined;
  const canSend = !disabled && text.trim() !== "";

  useTeamEvents(team, ({ topic }) => {
    if (topic !== "agents" && topic !== "connected") return;
    reload();
    reader.reload();
  });

  function type(next: string) {
    setDismissed(false);
    point(undefined);
    onText(next);
  }

  function pick(row: Row) {
    type(`/${row.name} `);
    box.current?.focus();
  }

  function send() {
    setDismissed(true);
    if (canSend) onSend();
  }

  function onKey(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.keyCode === INPUT_METHOD_KEY) return;
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move && current) point((active + move + rows.length) % rows.length);
    else if (move && dismissed && search !== undefined) setDismissed(false);
    else if (event.key !== "Enter" || event.shiftKey) return;
    else if (current) pick(current);
    else send();
    event.preventDefault();
  }

  function onEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || !isOpen || event.nativeEvent.isComposing) return;
    event.stopPropagation();
    box.current?.focus();
    setDismissed(true);
  }

  return (
    <>
      {reader.data?.warning && (
        <p className="notice warning" role="status">
          {reader.data.warning}
        </p>
      )}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the box and the list inside it */}
      <div
        className="composer row nowrap tight"
        onKeyDown={onEscape}
        onBlur={(event) => reading || event.currentTarget.contains(event.relatedTarget) || setDismissed(true)}
      >
        <textarea
          id="composer"
          ref={box}
          rows={2}
          role="combobox"
          aria-label={gettext("Message to the assistant")}
          aria-autocomplete="list"
          aria-expanded={!!current}
          aria-controls={current && "command-list"}
          aria-activedescendant={current?.id}
          placeholder={
            steering ? gettext("Add something while it works") : gettext("Ask for a change, or type / for commands")
          }
          value={text}
          // A disabled box would lose the focus whenever a teammate asks, and the next keys would reach the canvas.
          readOnly={disabled}
          aria-disabled={disabled}
          onChange={(event) => type(event.target.value)}
          onKeyDown={onKey}
        />
        {isOpen && (
          <CommandList
            rows={rows}
            active={active}
            hasSkills={commands.skills.length > 0}
            onPoint={point}
            onPick={pick}
            onAbout={setReading}
          />
        )}
        <IconButton icon="send-horizontal" label={gettext("Send")} disabled={!canSend} onClick={send} />
      </div>
      {reading && <SkillWindow skill={reading} onClose={() => setReading(undefined)} />}
    </>
  );
}
