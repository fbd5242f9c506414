import { Fragment, useEffect, useRef, useState } from "react";
import { useSetting } from "../editor/setting";
import type { Draft } from "../editor/useDraft";
import { api } from "../shared/api";
import { Button, ErrorNotice, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useTabState } from "../shared/useTabState";
import { Composer } from "./Composer";
import { carryTo, takeCarriedRequest } from "./carriedRequest";
import { MessageView } from "./MessageView";
import { ReviewWindow } from "./ReviewWindow";
import { StepView } from "./StepView";
import { SwitchesWindow } from "./SwitchesWindow";
import type { Message, Usage } from "./types";
import { UsageCard } from "./UsageCard";
import { useConversation } from "./useConversation";
import { useFollowing } from "./useFollowing";
import { Welcome } from "./Welcome";
import { Working } from "./Working";
import "./assistant.css";

const MAX_ATTEMPTS = 3;

const focusComposer = () => document.getElementById("composer")?.focus();

type Props = { open: boolean; draft: Draft; onFixed: () => void; onOpen: () => void; onClose: () => void };

export function Panel({ open, draft, onFixed, onOpen, onClose }: Props) {
  const { id: graphId, team, server, user } = useSetting();
  const {
    id,
    all,
    agents,
    conversation,
    trouble,
    wasDeleted,
    dismissDeleted,
    showEarlier,
    choose,
    chooseAgent,
    start,
    remove,
  } = useConversation(team, user.id);
  const { run, error } = useAction();
  const [text, setText] = useTabState(`message ${user.id} ${graphId}`);
  const [reviewing, setReviewing] = useState<number>();
  const [switching, setSwitching] = useState(false);
  const [local, setLocal] = useState<{ conversation?: number; usage: Usage }>();
  const [returnedIn, setReturnedIn] = useState<number>();
  const sending = useRef(false);
  const offered = useRef("");
  const { log, follow } = useFollowing(id);
  const messages = conversation?.messages ?? [];
  const busy = conversation?.busy;
  const steering = !!busy && busy.user_id === user.id && busy.conversation === id;
  const putBack = (back: string) => setText((typed) => [back, typed].filter(Boolean).join("\n"));

  // biome-ignore lint/correctness/useExhaustiveDependencies: `putBack` only sets state
  useEffect(() => {
    if (!conversation?.unread) return;
    api<{ text: string }>("POST", `conversations/${conversation.id}/take-back/`).then((back) => {
      putBack(back.text);
      if (back.text) setReturnedIn(conversation.id);
    }, console.warn);
  }, [conversation]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a request arrives only with the page
  useEffect(() => {
    const carried = takeCarriedRequest();
    if (!carried) return;
    offer(carried);
    onOpen();
  }, []);

  const about = { server: server.id, graph: draft.graph, graph_id: graphId };
  const showsUsage = !!local && local.conversation === id;

  // biome-ignore lint/correctness/useExhaustiveDependencies: every call of a model changes the conversation
  useEffect(() => {
    if (!showsUsage) return;
    let wanted = true;
    api<Usage>("POST", `conversations/${id}/messages/`, { ...about, text: "/usage" }).then(
      (usage) => wanted && setLocal((old) => old && { ...old, usage }),
      console.warn,
    );
    return () => {
      wanted = false;
    };
  }, [conversation, showsUsage]);

  async function send() {
    if (sending.current) return;
    sending.current = true;
    const body = { ...about, text, steers: steering };
    // The box empties at once, so that whatever is typed next is kept apart. A refusal puts the text back.
    setText("");
    setReturnedIn(undefined);
    dismissDeleted();
    follow();
    try {
      const answer = await api<Usage | { id: number }>("POST", `conversations/${id}/messages/`, body);
      setLocal("built_in" in answer ? { conversation: id, usage: answer } : undefined);
    } catch (failure) {
      putBack(text);
      throw failure;
    } finally {
      sending.current = false;
    }
  }

  /** It replaces an earlier offer, and goes above anything that the person typed. */
  function offer(suggested: string) {
    const earlier = offered.current;
    offered.current = suggested;
    setText((typed) =>
      !typed || typed === earlier ? suggested : typed.includes(suggested) ? typed : `${suggested}\n${typed}`,
    );
  }

  async function askAgain(answer: Message) {
    // The focus moves with the click. By the time of the answer, the person may be typing elsewhere.
    focusComposer();
    offer((await api<{ text: string }>("POST", `messages/${answer.id}/ask-again/`)).text);
  }

  /** The question, with what was added while it ran. */
  const requestOf = ({ question }: Message) =>
    messages
      .filter((each) => each.id === question || (each.kind === "steering" && each.question === question))
      .map((each) => each.text)
      .join("\n");
  const isLastAttempt = ({ id, question }: Message) =>
    messages.filter((each) => each.kind === "attempt" && each.question === question)[MAX_ATTEMPTS - 1]?.id === id;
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
        {all.length > 1 && <IconButton icon="trash-2" label={gettext("Delete conversation")} onClick={confirmRemove} />}
        <IconButton icon="square-pen" label={gettext("New conversation")} onClick={() => run(start)} />
        <IconButton icon="settings" label={gettext("What the assistant can read")} onClick={() => setSwitching(true)} />
        <IconButton icon="x" label={gettext("Close")} onClick={onClose} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <div className="messages" role="log" tabIndex={0} ref={log}>
        <div className="stack">
          {conversation && !messages.length && (
            <Welcome
              conversation={conversation}
              agents={agents}
              isCommand={draft.graph.kind === "command"}
              onAgent={(agent) => run(() => chooseAgent(agent))}
              onPick={(example) => {
                offer(example);
                focusComposer();
              }}
            />
          )}
          {conversation && messages.length > 0 && agents.length > 1 && (
            <p className="hint agent-name">{fill(gettext("With %(name)s"), conversation.agent)}</p>
          )}
          {conversation?.has_earlier && (
            <Button className="small" onClick={showEarlier}>
              {gettext("Show earlier messages")}
            </Button>
          )}
          {messages.map((message) => (
            <Fragment key={message.id}>
              <MessageView
                message={message}
                askedByMe={
                  !!message.proposal && messages.find((each) => each.id === message.question)?.author_id === user.id
                }
                gaveUp={message.kind === "attempt" && isLastAttempt(message)}
                onReview={setReviewing}
                onDiscard={(proposal) => run(() => api("POST", `proposals/${proposal}/discard/`))}
                onAskAgain={() => run(() => askAgain(message))}
                onOpenPage={(path) => carryTo(path, requestOf(message))}
              />
              {message.steps.map((step) => (
                <StepView key={step.id} step={step} mayDecide={user.isOwner || user.id === busy?.user_id} />
              ))}
            </Fragment>
          ))}
          {busy && (
            <Working
              busy={busy}
              here={busy.conversation === id}
              onStop={() => run(() => api("POST", `conversations/${busy.conversation}/stop/`))}
            />
          )}
          {showsUsage && <UsageCard usage={local.usage} onClose={() => setLocal(undefined)} />}
        </div>
      </div>
      <footer className="stack tight">
        <ErrorNotice error={error || trouble} />
        {wasDeleted && (
          <p className="notice warning" role="status">
            {gettext("The conversation that you had open was deleted, so another one is shown.")}
          </p>
        )}
        {returnedIn === id && text && (
          <p className="notice" role="status">
            {gettext("The assistant finished before it read this, so it is back in the box.")}
          </p>
        )}
        {conversation?.no_model && (
          <p className="notice warning">
            {conversation.no_model} <a href={`/teams/${team}/model/`}>{gettext("Set a model")}</a>
          </p>
        )}
        <Composer
          text={text}
          agent={conversation?.agent.id}
          disabled={!conversation || (!!busy && !steering)}
          steering={steering}
          onText={setText}
          onSend={() => run(send)}
        />
      </footer>
      {switching && <SwitchesWindow onClose={() => setSwitching(false)} />}
      {reviewing && (
        <ReviewWindow
          proposal={reviewing}
          state={messages.find((each) => each.proposal?.id === reviewing)?.proposal?.state}
          draft={draft}
          onFixed={onFixed}
          onClose={() => setReviewing(undefined)}
        />
      )}
    </aside>
  );
}
