import { useEffect, useId, useRef, useState } from "react";
import type * as Api from "../../shared/apiTypes";
import { Button } from "../../shared/controls";
import { fill } from "../../shared/text";
import { useSetting } from "../setting";
import { BotMessage } from "./BotMessage";
import { DiscordForm, type FormBody } from "./DiscordForm";

// The server's limit.
const MAX_STEPS = 50;

type Props = { chat: Api.TestedChat; steps: Api.TestStep[]; onSteps: (steps: Api.TestStep[]) => void };

/** The messages that the made-up event sends. Using one of their buttons or menus is the next made-up event. */
export function TestChat({ chat, steps, onSteps }: Props) {
  const [presser, setPresser] = useState<Presser>({ by: 0, roles: [] });
  const [cancelled, cancel] = useState<Api.TestedChat>();
  const end = useRef<HTMLDivElement>(null);
  const form = chat.form && chat !== cancelled ? (chat.form as FormBody) : undefined;
  const canPress = chat.messages.some(({ body }) => (body.components as unknown[] | undefined)?.length);
  const isFull = steps.length >= MAX_STEPS;
  const take = (step: Api.TestStep) => !isFull && onSteps([...steps, step]);
  const newest = steps.length > 0 && `${chat.messages.at(-1)?.number} ${Boolean(form)}`;
  useEffect(() => {
    if (newest) end.current?.scrollIntoView({ block: "nearest" });
  }, [newest]);

  if (!chat.messages.length && !chat.form && !chat.wait && !steps.length) return null;
  return (
    <section className="stack tight" aria-label={gettext("In Discord")}>
      <h3>{gettext("In Discord")}</h3>
      {(chat.messages.length > 0 || form) && (
        <div className="discord-look">
          {chat.messages.map(({ number, body, place, is_edited }) => {
            const press = (customId: string, chosen?: string[]) =>
              take({ kind: "press", message: number, name: customId.split(":").at(-1), chosen, ...presser });
            const note = [place, is_edited && gettext("(edited)")].filter(Boolean).join(" ");
            return (
              <BotMessage key={number} body={body} names={chat.names} note={note} onPress={press} onChoose={press} />
            );
          })}
          {form && (
            <DiscordForm
              form={form}
              onCancel={() => cancel(chat)}
              onSubmit={(answers) => {
                cancel(chat);
                take({ kind: "submit", answers });
              }}
            />
          )}
        </div>
      )}
      <div ref={end} />
      {canPress && <PresserInput chat={chat} presser={presser} onChange={setPresser} />}
      {isFull && <p className="notice warning">{gettext("That is as far as one test goes. Start again.")}</p>}
      <div className="row tight">
        {chat.wait && (
          <Button className="small" onClick={() => take({ kind: "wait" })}>
            {fill(gettext("Let %(time)s pass"), { time: chat.wait })}
          </Button>
        )}
        {(steps.length > 0 || chat === cancelled) && (
          <Button
            className="small"
            onClick={() => {
              cancel(undefined);
              onSteps([]);
            }}
          >
            {gettext("Start again")}
          </Button>
        )}
      </div>
    </section>
  );
}

type Presser = { by: number; roles: string[] };
type PresserProps = { chat: Api.TestedChat; presser: Presser; onChange: (presser: Presser) => void };

function PresserInput({ chat, presser: { by, roles }, onChange }: PresserProps) {
  const id = useId();
  const asked = useSetting().server.roles.filter((role) => chat.roles.includes(role.id));
  return (
    <div className="field">
      <label htmlFor={id}>{gettext("Press as")}</label>
      <select id={id} value={by} onChange={({ target }) => onChange({ by: Number(target.value), roles: [] })}>
        {[...chat.cast.entries()].map(([place, name]) => (
          <option key={place} value={place}>
            {name}
          </option>
        ))}
      </select>
      {asked.map((role) => (
        <label key={role.id} className="check">
          <input
            type="checkbox"
            checked={roles.includes(role.id)}
            onChange={({ target }) =>
              onChange({ by, roles: target.checked ? [...roles, role.id] : roles.filter((each) => each !== role.id) })
            }
          />
          {fill(gettext("With %(role)s"), { role: `@${role.name}` })}
        </label>
      ))}
    </div>
  );
}
