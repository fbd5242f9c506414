import { useState } from "react";
import { Button, Icon, IconButton } from "../shared/controls";
import { DiscordMessage, emojiText } from "../shared/DiscordMessage";
import { toPlainText } from "../shared/discordMarkup";
import { fill } from "../shared/text";
import type { Post } from "./CommandForm";
import { EditDialog, ReactDialog } from "./MessageDialogs";
import type { Message, View } from "./types";

type Props = {
  message: Message;
  view: View;
  server: string;
  post: Post;
  /** Shows the reason above the messages if the action is refused. */
  run: (action: () => Promise<unknown>) => void;
  onReply: () => void;
  onOpen: (channel: string) => void;
};

export function MessageRow({ message, view, server, post, run, onReply, onOpen }: Props) {
  const { id, author, command, reply_to, notice } = message;
  const [dialog, setDialog] = useState<"react" | "edit">();
  const names = [...view.people, ...view.roles, ...view.channels];
  const thread = view.channels.find((each) => each.id === id && each.id !== view.channel);
  const send = (path: string, body = {}) => post(path, { message: id, ...body });
  const act = (path: string, body = {}) => run(() => send(path, body));
  const openThread = thread && (
    <Button className="small" onClick={() => onOpen(thread.id)}>
      <Icon icon="messages-square" /> {thread.name}
    </Button>
  );

  if (notice) {
    const text = notice === "pin" ? gettext("%(name)s pinned a message.") : gettext("%(name)s started a thread.");
    return (
      <p className="chat-notice row tight hint">
        {fill(text, author)} {openThread}
      </p>
    );
  }
  return (
    <article className="chat-message">
      <span className="avatar" aria-hidden="true">
        {[...author.name][0]}
      </span>
      <div className="grow">
        {command && <p className="hint">{`↱ ${command.user}: /${command.path}`}</p>}
        {reply_to && <p className="hint clip">{`↱ ${reply_to.author}: ${toPlainText(reply_to.content, names)}`}</p>}
        <div className="row tight">
          <strong>{author.name}</strong>
          {author.is_bot && <span className="badge accent">{gettext("App")}</span>}
          <time className="hint">{new Date(message.at).toLocaleTimeString([], { timeStyle: "short" })}</time>
          {message.edited && <span className="hint">{gettext("(edited)")}</span>}
          {message.pinned && <span className="badge">{gettext("Pinned")}</span>}
          {!message.private && (
            <span className="message-actions">
              <IconButton icon="smile-plus" label={gettext("Add reaction")} onClick={() => setDialog("react")} />
              <IconButton icon="reply" label={pgettext("verb", "Reply")} onClick={onReply} />
              {author.id === view.person && (
                <IconButton icon="pencil" label={gettext("Edit")} onClick={() => setDialog("edit")} />
              )}
              {message.can_delete && (
                <IconButton icon="trash-2" label={gettext("Delete")} onClick={() => act("delete")} />
              )}
              {message.is_my_repost && (
                <IconButton icon="x" label={gettext("Delete through PluralKit")} onClick={() => act("cross")} />
              )}
            </span>
          )}
        </div>
        <DiscordMessage
          body={message.loading ? { content: "…" } : message}
          names={names}
          onPress={(custom_id) => act("components", { custom_id })}
          onChoose={(custom_id, values) => act("components", { custom_id, values })}
        />
        <div className="under-message row tight">
          {message.attachments.map(({ filename, text, picture, description }) =>
            picture ? (
              <img
                key={filename}
                src={`/api/v1/servers/${server}/sandbox/picture/?key=${picture}`}
                alt={description ?? filename}
              />
            ) : (
              <a
                key={filename}
                download={filename}
                href={`data:text/plain;charset=utf-8,${encodeURIComponent(text ?? "")}`}
              >
                {filename}
              </a>
            ),
          )}
          {message.reactions.map(({ written, emoji, count, mine }) => (
            <Button
              key={written}
              className="small"
              aria-pressed={mine}
              onClick={() => act("reactions", { emoji: written, add: !mine })}
            >
              {emojiText(emoji)} {count}
            </Button>
          ))}
          {openThread}
          {message.private && (
            <span className="hint row tight">
              <Icon icon="eye" /> {gettext("Only you can see this")}
            </span>
          )}
        </div>
      </div>
      {dialog === "react" && (
        <ReactDialog onSend={(emoji) => send("reactions", { emoji, add: true })} onClose={() => setDialog(undefined)} />
      )}
      {dialog === "edit" && (
        <EditDialog
          text={message.content}
          onSend={(text) => send("edit", { text })}
          onClose={() => setDialog(undefined)}
        />
      )}
    </article>
  );
}
