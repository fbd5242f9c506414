import { useEffect, useId, useState } from "react";
import type * as Api from "../shared/apiTypes";
import { Button, ErrorNotice, IconButton } from "../shared/controls";
import { MemberPicker } from "../shared/MemberPicker";
import { fill } from "../shared/text";
import { FieldInput } from "./fields/FieldInput";
import { Emphasised } from "./messages/Emphasised";
import { TestChat } from "./messages/TestChat";
import { cardName, typeOf, useSetting } from "./setting";
import { TestPath } from "./TestPath";
import type { Graph, MadeUpEvent } from "./types";
import { useAnswer } from "./useAnswer";
import { useSense } from "./useCheck";

export type Tried = Api.Tried;

const CLOCK = ":time";
const NO_STEPS: Api.TestStep[] = [];

type Props = {
  graph: Graph;
  event: MadeUpEvent;
  onEvent: (event: MadeUpEvent) => void;
  tried?: Tried;
  onTried: (tried?: Tried) => void;
  onClose: () => void;
};

/** Runs again whenever the graph or the event changes. */
export function TestPanel({ graph, event, onEvent, tried, onTried, onClose }: Props) {
  const setting = useSetting();
  const triggers = graph.cards.filter((card) => typeOf(card, setting.catalogue).category === "trigger");
  const { member, given } = event;
  const trigger = triggers.some((card) => card.id === event.trigger) ? event.trigger : "";
  const [sense, id] = [useSense(graph), useId()];
  // Steps follow from one event, so another event starts without them.
  const [taken, setTaken] = useState({ event, steps: NO_STEPS });
  const steps = taken.event === event ? taken.steps : NO_STEPS;
  const body = JSON.stringify({ graph: JSON.parse(sense), trigger, member, given, steps });
  const { answer, error } = useAnswer<Tried>(`graphs/${setting.id}/test/`, body);
  useEffect(() => onTried(answer), [answer, onTried]);

  return (
    <section className="tester stack nokey" aria-label={gettext("Test")}>
      <header className="row nowrap">
        <h2 className="grow">{gettext("Test")}</h2>
        <IconButton icon="x" label={gettext("Close the test")} onClick={onClose} />
      </header>
      <p className="hint">{gettext("A made-up event runs through the graph on screen. Nothing is sent.")}</p>
      <div role="status">{error ? <ErrorNotice error={error} /> : <Outcome tried={tried} />}</div>
      {triggers.length > 1 && (
        <div className="field">
          <label htmlFor={id}>{gettext("Event")}</label>
          <select
            id={id}
            value={trigger || tried?.trigger}
            onChange={({ target }) => onEvent({ member, trigger: target.value, given: {} })}
          >
            {triggers.map((card) => (
              <option key={card.id} value={card.id}>{`${cardName(card, setting)} (${card.id})`}</option>
            ))}
          </select>
        </div>
      )}
      {tried && <TestChat chat={tried.chat} steps={steps} onSteps={(steps) => setTaken({ event, steps })} />}
      {tried?.inputs.map((input) => {
        const value = Object.hasOwn(given, input.name) ? given[input.name] : input.value;
        const give = (value: unknown) => onEvent({ ...event, given: { ...given, [input.name]: value } });
        return (
          <FieldInput key={input.name} field={input} form={{ server: setting.server }} value={value} onChange={give}>
            {input.name === CLOCK && <TimeSteps time={String(value)} onMove={give} />}
          </FieldInput>
        );
      })}
      {tried && (
        <RealMember member={member} onPick={(id) => id !== member && onEvent({ trigger, member: id, given: {} })} />
      )}
      {tried && !error && tried.path.length > 0 && <TestPath path={tried.path} />}
    </section>
  );
}

/** `time` is a time on the server's clocks, with no zone, so a day later is the same time of day. */
function TimeSteps({ time, onMove }: { time: string; onMove: (time: string) => void }) {
  const start = Date.parse(`${time}Z`);
  const steps = [
    [1, gettext("+1 hour")],
    [24, gettext("+1 day")],
    [7 * 24, gettext("+1 week")],
  ] as const;
  return (
    <div className="row tight">
      {steps.map(([hours, label]) => (
        <Button
          key={hours}
          className="small"
          disabled={Number.isNaN(start)}
          onClick={() => onMove(new Date(start + hours * 3_600_000).toISOString().slice(0, 16))}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

function Outcome({ tried }: { tried?: Tried }) {
  if (!tried) return <p className="muted">{gettext("Running…")}</p>;
  // What a member typed is escaped in the message, but not in the sentence about it.
  const bodies = JSON.stringify(tried.chat.messages.map(({ body }) => body));
  const isMarkdown = tried.chat.messages.length > 0 && !/\\[*_~`]/.test(bodies);
  const nothing = tried.path.length ? gettext("Nothing happens.") : gettext("No trigger matches, so nothing happens.");
  return (
    <div className={`notice ${tried.fails ? "error" : tried.outcome.length ? "success" : "warning"}`}>
      <strong>{tried.event}</strong>
      {tried.outcome.map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line can repeat
        <p key={index}>→ {isMarkdown ? <Emphasised text={line} /> : line}</p>
      ))}
      {tried.outcome.length === 0 && <p>{nothing}</p>}
      {tried.left_out.length > 0 && (
        <p className="hint">
          {fill(gettext("Left out until they are filled in: %(cards)s"), { cards: tried.left_out.join(", ") })}
        </p>
      )}
    </div>
  );
}

function RealMember({ member, onPick }: { member: string | null; onPick: (id: string | null) => void }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{gettext("As a real member")}</label>
      <MemberPicker
        id={id}
        server={useSetting().server.id}
        value={member ?? ""}
        blank={gettext("A made-up member")}
        onPick={(id) => onPick(id || null)}
      />
    </div>
  );
}
