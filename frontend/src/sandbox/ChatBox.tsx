import { useState } from "react";
import { ErrorNotice, IconButton } from "../shared/controls";
import { contains, fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useTabState } from "../shared/useTabState";
import { CommandForm, type Post } from "./CommandForm";
import { timeoutInWords } from "./People";
import type { Command, Message, View } from "./types";

type Props = { view: View; channelName: string; replyTo?: Message; onReplied: () => void; post: Post };

export function ChatBox({ view, channelName, replyTo, onReplied, post }: Props) {
  const [text, setText] = useTabState(`message ${location.pathname}`);
  const [command, setCommand] = useState<Command>();
  const { run, error } = useAction();
  const offered = text.startsWith("/") ? view.commands.filter(({ path }) => contains(path, text.slice(1))) : [];
  const timedOutUntil = view.people.find(({ id }) => id === view.person)?.timed_out_until;
  const label = fill(gettext("Message %(channel)s"), { channel: channelName });

  async function pick(picked: Command) {
    setText("");
    if (picked.options.length) setCommand(picked);
    else await post("commands", { path: picked.path });
  }

  async function send() {
    const typed = offered.find(({ path }) => `/${path}` === text.trim()) ?? offered[0];
    if (typed) return pick(typed);
    // Discord's own client turns "@Name" into a mention.
    const mention = (whole: string, name: string) => {
      const person = view.people.find((each) =>
        [each.name, each.account_name].some((known) => known.toLowerCase() === name.toLowerCase()),
      );
      return person ? `<@${person.id}>` : whole;
    };
    await post("messages", { text: text.replace(/@(\p{L}+)/gu, mention), reply_to: replyTo?.id });
    setText((now) => (now === text ? "" : now));
    onReplied();
  }

  if (command) return <CommandForm command={command} view={view} post={post} onDone={() => setCommand(undefined)} />;
  return (
    <footer className="stack tight">
      <ErrorNotice error={error} />
      {timedOutUntil && <p className="notice warning">{timeoutInWords(timedOutUntil)}</p>}
      <div className="offered">
        {offered.map((each) => (
          <button key={each.path} type="button" onClick={() => run(() => pick(each))}>
            <strong>/{each.path}</strong> <span className="muted">{each.description}</span>
          </button>
        ))}
      </div>
      {replyTo && (
        <div className="row hint">
          {fill(gettext("Replying to %(name)s"), replyTo.author)}
          <IconButton icon="x" label={gettext("Cancel")} onClick={onReplied} />
        </div>
      )}
      <div className="row nowrap tight">
        <textarea
          rows={1}
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            if (text.trim()) run(send);
          }}
        />
        <IconButton icon="send-horizontal" label={gettext("Send")} disabled={!text.trim()} onClick={() => run(send)} />
      </div>
    </footer>
  );
}
