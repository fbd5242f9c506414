import type { ComponentProps } from "react";
import type * as Api from "../../shared/apiTypes";
import { DiscordMessage } from "../../shared/DiscordMessage";
import { DiscordForm, type FormBody } from "./DiscordForm";
import "./messages.css";

/** `names` are by id, and `note` stands beside the bot's name. */
type Props = Omit<ComponentProps<typeof DiscordMessage>, "names"> & { names: Record<string, string>; note?: string };

export function BotMessage({ names, note, ...rest }: Props) {
  return (
    <div className="bot-message">
      <p className="bot-author">
        <strong>Tomori</strong> <span className="app-tag">{gettext("APP")}</span> <span className="hint">{note}</span>
      </p>
      <DiscordMessage {...rest} names={Object.entries(names).map(([id, name]) => ({ id, name }))} />
    </div>
  );
}

export const showsAnything = ({ messages, form }: Api.CardPreview) => messages.length > 0 || Boolean(form);

/** One card's messages, or its form. */
export function Drawn({ preview: { messages, form, names } }: { preview: Api.CardPreview }) {
  return (
    <>
      {[...messages.entries()].map(([place, body]) => (
        <BotMessage key={place} body={body} names={names} />
      ))}
      {form && <DiscordForm form={form as FormBody} />}
    </>
  );
}
