import { IconButton } from "../shared/controls";
import { Markdown } from "../shared/Markdown";
import { cssColor } from "../shared/text";
import { drawMarkup, withLinks } from "./markup";
import type { Embed, Message, View } from "./types";

// Discord shows a line that starts like this in small print.
const SMALL_PRINT = "-# ";

function Content({ text }: { text: string }) {
  const lines = withLinks(text).split("\n");
  const small = lines.filter((line) => line.startsWith(SMALL_PRINT)).map((line) => line.slice(SMALL_PRINT.length));
  return (
    <>
      <Markdown text={lines.filter((line) => !line.startsWith(SMALL_PRINT)).join("\n")} />
      {small.length > 0 && (
        <div className="hint">
          <Markdown text={small.join("\n\n")} />
        </div>
      )}
    </>
  );
}

type Props = { message: Message; view: View; onReply: () => void; onCross: () => void };

export function MessageRow({ message, view, onReply, onCross }: Props) {
  const { author, command, reply_to } = message;
  return (
    <article className="chat-message">
      <span className="avatar" aria-hidden="true">
        {[...author.name][0]}
      </span>
      <div className="grow">
        {command && <p className="hint">{`↱ ${command.user}: /${command.path}`}</p>}
        {reply_to && <p className="hint clip">{`↱ ${reply_to.author}: ${drawMarkup(reply_to.content, view)}`}</p>}
        <p className="row tight">
          <strong>{author.name}</strong>
          {author.is_bot && <span className="badge accent">{gettext("App")}</span>}
          <time className="hint">{new Date(message.at).toLocaleTimeString([], { timeStyle: "short" })}</time>
          {message.private && <span className="badge">{gettext("Only you can see this")}</span>}
        </p>
        <Content text={message.loading ? "…" : drawMarkup(message.content, view)} />
        {message.embeds.map((embed) => (
          <div key={embedText(embed)} className="embed" style={{ borderColor: cssColor(embed.color ?? 0) }}>
            <strong>{embed.title ?? embed.author?.name}</strong>
            <Content text={drawMarkup(embedText(embed), view)} />
          </div>
        ))}
        {message.attachments.map(({ filename, text }) => (
          <a
            key={filename}
            download={filename}
            href={`data:text/plain;charset=utf-8,${encodeURIComponent(text ?? "")}`}
          >
            {filename}
          </a>
        ))}
      </div>
      {message.is_my_repost && <IconButton icon="x" label={gettext("Delete through PluralKit")} onClick={onCross} />}
      {!message.private && <IconButton icon="reply" label={pgettext("verb", "Reply")} onClick={onReply} />}
    </article>
  );
}

function embedText({ description, fields = [], footer }: Embed): string {
  const parts = [description, ...fields.map(({ name, value }) => `**${name}**\n${value}`), footer?.text];
  return parts.filter(Boolean).join("\n\n");
}
