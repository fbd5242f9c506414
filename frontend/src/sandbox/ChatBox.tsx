import { useEffect, useRef, useState } from "react";
import { ErrorNotice, IconButton } from "../shared/controls";
import { keep, recall } from "../shared/tabStorage";
import { contains, fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { CommandForm, type Post } from "./CommandForm";
import { timeoutInWords } from "./People";
import { optionValues, readCommand, type Texts } from "./typedCommand";
import type { Command, Message, View } from "./types";

// Not inside an email address.
const TYPED_MENTION = /(?<![\p{L}\p{N}_.+-])@(\p{L}+)(?![\p{L}\p{N}_]|\.\p{L})/gu;

type Props = { view: View; person: string; channelName: string; replyTo?: Message; onReplied: () => void; post: Post };

/** Discord's own client turns "@Name" into a mention. */
const withMentions = (text: string, { people }: View) =>
  text.replace(TYPED_MENTION, (whole, name: string) => {
    const person = people.find((each) =>
      [each.name, each.account_name].some((known) => known.toLowerCase() === name.toLowerCase()),
    );
    return person ? `<@${person.id}>` : whole;
  });

/** Give it the person as its key, so that nobody finds what another has typed. */
export function ChatBox({ view, person, channelName, replyTo, onReplied, post }: Props) {
  const draft = `message ${location.pathname} ${person}`;
  const [text, setText] = useState(() => recall<string>(draft) ?? "");
  // A command may hold a key, and keys are never stored.
  useEffect(() => keep(draft, text.trimStart().startsWith("/") ? "" : text), [draft, text]);
  const [form, setForm] = useState<{ command: Command; texts: Texts }>();
  const { run, error } = useAction();
  const beingSent = useRef(new Set<string>()).current;
  const offered = text.startsWith("/") ? view.commands.filter(({ path }) => contains(path, text.slice(1))) : [];
  const timedOutUntil = view.people.find(({ id }) => id === person)?.timed_out_until;
  const label = fill(gettext("Message %(channel)s"), { channel: channelName });
  const clear = () => setText((now) => (now === text ? "" : now));

  async function pick(command: Command, texts: Texts = {}, isComplete = !command.options.length) {
    if (isComplete) await post("commands", { path: command.path, options: optionValues(command, texts) });
    else setForm({ command, texts });
    clear();
  }

  async function deliver() {
    const typed = readCommand(text, view);
    if (typed) return pick(typed.command, typed.texts, typed.isComplete);
    if (offered[0]) return pick(offered[0]);
    const word = /^\s*\/(\S+)/.exec(text)?.[1]?.toLowerCase();
    // A mistyped command may hold a secret too.
    if (word && (/\s[\w-]+:\S/.test(text) || view.commands.some(({ path }) => path.split(" ")[0] === word)))
      throw new Error(gettext("That is not a command, so nothing was sent. Type / to see the list."));
    await post("messages", { text: withMentions(text, view), reply_to: replyTo?.id });
    clear();
    onReplied();
  }

  async function send() {
    if (beingSent.has(text)) return;
    beingSent.add(text);
    await deliver().finally(() => beingSent.delete(text));
  }

  if (form) return <CommandForm {...form} view={view} post={post} onDone={() => setForm(undefined)} />;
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
