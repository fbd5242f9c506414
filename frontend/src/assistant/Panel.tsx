import { useEffect, useRef, useState } from "react";
import { useSetting } from "../editor/setting";
import type { Draft } from "../editor/useDraft";
import { api } from "../shared/api";
import { Button, ErrorNotice, Icon, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { Composer } from "./Composer";
import { MessageView } from "./MessageView";
import { ReviewWindow } from "./ReviewWindow";
import type { Busy, Message } from "./types";
import { useConversation } from "./useConversation";
import "./assistant.css";

type Props = { open: boolean; draft: Draft; onFixed: () => void; onClose: () => void };

export function Panel({ open, draft, onFixed, onClose }: Props) {
  const { team, server } = useSetting();
  const { id, all, conversation, choose, start, remove, reload } = useConversation(team);
  const { run, error, pending } = useAction();
  const [text, setText] = useState("");
  const [reviewing, setReviewing] = useState<number>();
  const end = useRef<HTMLDivElement>(null);
  const messages = conversation?.messages ?? [];
  const busy = conversation?.busy;

  useEffect(() => {
    if (open && (messages.length || busy?.user)) end.current?.scrollIntoView({ block: "nearest" });
  }, [open, messages.length, busy?.user]);

  async function send() {
    await api("POST", `conversations/${id}/messages/`, { text, server: server.id, graph: draft.graph });
    setText("");
    await reload();
  }

  async function askAgain(answer: Message) {
    setText((await api<{ text: string }>("POST", `messages/${answer.id}/ask-again/`)).text);
    document.getElementById("composer")?.focus();
  }

  const confirmRemove = () => confirm(gettext("Delete this conversation for the whole team?")) && run(remove);

  return (
    <aside className="assistant nokey" hidden={!open} aria-label={gettext("Assistant")}>
      <header className="row nowrap">
        <select
          aria-label={gettext("Conversation")}
          value={id}
          onChange={(event) => choose(Number(event.target.value))}
        >
          {all.map((each) => (
            <option key={each.id} value={each.id}>
              {each.title || gettext("New conversation")}
            </option>
          ))}
        </select>
        <IconButton icon="square-pen" label={gettext("New conversation")} onClick={() => run(start)} />
        {all.length > 1 && <IconButton icon="trash-2" label={gettext("Delete conversation")} onClick={confirmRemove} />}
        <IconButton icon="x" label={gettext("Close")} onClick={onClose} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <div className="messages stack" role="log" tabIndex={0}>
        {conversation && !messages.length && <Welcome onPick={setText} />}
        {messages.map((message) => (
          <MessageView
            key={message.id}
            message={message}
            onReview={setReviewing}
            onDiscard={(proposal) => run(() => api("POST", `proposals/${proposal}/discard/`))}
            onAskAgain={() => run(() => askAgain(message))}
          />
        ))}
        {busy && <Working busy={busy} here={busy.conversation === id} run={run} />}
        <div ref={end} />
      </div>
      <footer className="stack tight">
        <ErrorNotice error={error} />
        {conversation?.no_model && (
          <p className="notice warning">
            {conversation.no_model} <a href={`/teams/${team}/model/`}>{gettext("Set a model")}</a>
          </p>
        )}
        <Composer text={text} onText={setText} disabled={!conversation || !!busy} onSend={() => pending || run(send)} />
      </footer>
      {reviewing && (
        <ReviewWindow proposal={reviewing} draft={draft} onFixed={onFixed} onClose={() => setReviewing(undefined)} />
      )}
    </aside>
  );
}

function Welcome({ onPick }: { onPick: (text: string) => void }) {
  const example = gettext("The Veteran role at level 25, boosters only");
  return (
    <div className="welcome stack">
      <h2>{gettext("Describe what should happen")}</h2>
      <p className="muted">
        {gettext("The assistant proposes an edit. Nothing changes until a person reviews and applies it.")}
      </p>
      <Button onClick={() => onPick(example)}>{example}</Button>
    </div>
  );
}

function Working({ busy, here, run }: { busy: Busy; here: boolean; run: (action: () => Promise<unknown>) => void }) {
  const { user } = useSetting();
  return (
    <div className="stack tight">
      <div className="row nowrap muted">
        <Icon icon="loader-circle" className="spin" />
        <span className="grow">{fill(gettext("Working for %(user)s…"), busy)}</span>
        {(user.isOwner || user.id === busy.user_id) && (
          <Button className="small" onClick={() => run(() => api("POST", `conversations/${busy.conversation}/stop/`))}>
            {gettext("Stop")}
          </Button>
        )}
      </div>
      {here && busy.reasoning && (
        <p className="reasoning" aria-live="off">
          {busy.reasoning.slice(-500)}
        </p>
      )}
    </div>
  );
}
