import { useEffect, useId, useState } from "react";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { ErrorNotice, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { useResource } from "../shared/useResource";
import type { Mark } from "./CardNode";
import { linkId } from "./edits";
import { FieldInput } from "./FieldInput";
import { cardName, typeOf, useSetting } from "./setting";
import type { Graph } from "./types";
import { TYPING_PAUSE_MS, useSense } from "./useCheck";

export type Tried = Api.Tried;

/** The cards and links that the test went through are lit, and the rest dimmed. */
export function lightPath(graph: Graph, { path }: Tried): Map<string, Mark> {
  const steps = new Map(path.map((step) => [step.card, step]));
  const taken = (from: string, port: string, to: string) => steps.get(from)?.port === port && steps.has(to);
  return new Map<string, Mark>([
    ...graph.cards.map(({ id }) => [id, { look: steps.has(id) ? "lit" : "unlit" }] as const),
    ...graph.links.map(
      (link) => [linkId(link), { look: taken(link.from, link.port, link.to) ? "lit" : "unlit" }] as const,
    ),
  ]);
}

type Props = { graph: Graph; tried?: Tried; onTried: (tried?: Tried) => void; onClose: () => void };

/** Runs again whenever the graph or the event changes. */
export function TestPanel({ graph, tried, onTried, onClose }: Props) {
  const setting = useSetting();
  const triggers = graph.cards.filter((card) => typeOf(card, setting.catalogue).category === "trigger");
  const [picked, pick] = useState("");
  const [member, setMember] = useState<string | null>(null);
  const [given, setGiven] = useState<Record<string, unknown>>({});
  const [error, setError] = useState("");
  const trigger = triggers.some((card) => card.id === picked) ? picked : "";
  const [sense, id] = [useSense(graph), useId()];

  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      try {
        const body = { graph: JSON.parse(sense), trigger, member, given };
        const answer = await api<Tried>("POST", `graphs/${setting.id}/test/`, body);
        if (!wanted) return;
        onTried(answer);
        setError("");
      } catch (failure) {
        if (wanted) setError((failure as Error).message);
      }
    }, TYPING_PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [setting.id, sense, trigger, member, given, onTried]);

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
            onChange={({ target }) => {
              pick(target.value);
              setGiven({});
            }}
          >
            {triggers.map((card) => (
              <option key={card.id} value={card.id}>{`${cardName(card, setting)} (${card.id})`}</option>
            ))}
          </select>
        </div>
      )}
      {tried?.inputs.map((input) => (
        <FieldInput
          key={input.name}
          field={input}
          value={input.name in given ? given[input.name] : input.value}
          onChange={(value) => setGiven({ ...given, [input.name]: value })}
        />
      ))}
      {tried && (
        <MemberPicker
          onPick={(id) => {
            if (id !== member) setGiven({});
            setMember(id);
          }}
        />
      )}
      {tried && !error && tried.path.length > 0 && (
        <ol className="test-path hint" aria-label={gettext("The way it took")}>
          {tried.path.map((step) => (
            <li key={step.card}>{step.text}</li>
          ))}
        </ol>
      )}
    </section>
  );
}

function Outcome({ tried }: { tried?: Tried }) {
  if (!tried) return <p className="muted">{gettext("Running…")}</p>;
  const nothing = tried.path.length ? gettext("Nothing happens.") : gettext("No trigger matches, so nothing happens.");
  return (
    <div className={`notice ${tried.fails ? "error" : tried.outcome.length ? "success" : "warning"}`}>
      <strong>{tried.event}</strong>
      {tried.outcome.map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line can repeat
        <p key={index}>→ {line}</p>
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

type Member = Api.MemberChoice;

function MemberPicker({ onPick }: { onPick: (id: string | null) => void }) {
  const [search, setSearch] = useState("");
  const [chosen, choose] = useState<Member>();
  const path = `servers/${useSetting().server.id}/members/?q=${encodeURIComponent(search)}`;
  const found = useResource<Member[]>(search ? path : null).lastData ?? [];
  const id = useId();

  function pick(member: Member | undefined, text: string) {
    choose(member);
    setSearch(text);
    onPick(member?.id ?? null);
  }

  return (
    <div className="field">
      <label htmlFor={id}>{gettext("As a real member")}</label>
      <input
        id={id}
        type="search"
        maxLength={100}
        placeholder={gettext("A name or id")}
        value={search}
        onChange={({ target }) => pick(undefined, target.value)}
      />
      {search && !chosen && (
        <div className="row tight">
          {found.slice(0, 6).map((member) => (
            <button
              key={member.id}
              type="button"
              className="chip"
              title={member.username}
              onClick={() => pick(member, member.name)}
            >
              {member.name}
            </button>
          ))}
          {found.length === 0 && <p className="hint">{gettext("Nobody here has that name.")}</p>}
        </div>
      )}
    </div>
  );
}
