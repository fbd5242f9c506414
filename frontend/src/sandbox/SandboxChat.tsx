import { useEffect, useState } from "react";
import { api } from "../shared/api";
import { Button, ErrorNotice } from "../shared/controls";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import { useTabState } from "../shared/useTabState";
import { ChatBox } from "./ChatBox";
import { titleOf } from "./channels";
import { FormDialog } from "./MessageDialogs";
import { MessageRow } from "./MessageRow";
import { Members, You } from "./People";
import { SetupWindow } from "./SetupWindow";
import type { Answer, Message, View } from "./types";
import { YourSystem } from "./YourSystem";
import "./sandbox.css";

// The sandbox stands in for Discord, so it announces nothing to the dashboard.
const POLL_MS = 600;
const NOWHERE = { person: "", channel: "" };

export function SandboxChat({ server, canEdit }: { server: string; canEdit: boolean }) {
  const [place, setPlace] = useTabState(`place ${location.pathname}`, NOWHERE);
  const [replyTo, setReplyTo] = useState<Message>();
  const [opened, setOpened] = useState<Answer>();
  const [isEditing, setEditing] = useState(false);
  const acting = useAction();
  const {
    data: current,
    lastData: view,
    error,
    reload,
  } = useResource<View>(`servers/${server}/sandbox/?${new URLSearchParams(place)}`);

  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), POLL_MS);
    return () => clearInterval(timer);
  }, [reload]);

  // The person that this tab remembers may have left the server.
  useEffect(() => {
    if (!view && error?.status === 400) setPlace(NOWHERE);
  }, [view, error, setPlace]);

  if (!view) return <ErrorNotice error={error?.message} />;
  // Until the chosen channel has loaded, `view` still describes the previous one.
  const here = { person: place.person || view.person, channel: current?.channel ?? (place.channel || view.channel) };
  const messages = here.person === view.person && here.channel === view.channel ? view.messages : undefined;
  const channels = [
    ...view.channels.map((each) => ({ id: each.id, name: titleOf(each) })),
    { id: "dm", name: `${gettext("DMs with the bot")} (${view.dm_count})` },
  ];

  async function post<T>(path: string, body: object) {
    const answer = await api<T>("POST", `servers/${server}/sandbox/${path}/`, { ...here, ...body });
    if ((answer as Answer | undefined)?.form) setOpened(answer as Answer);
    reload();
    return answer;
  }

  function go(change: Partial<typeof place>) {
    setPlace({ ...here, ...change });
    setReplyTo(undefined);
  }

  return (
    <div className="sandbox">
      <section className="chat">
        <header className="toolbar row">
          <h1>{gettext("Sandbox chat")}</h1>
          <span className="badge warning">{gettext("Not real Discord: nothing here reaches anyone")}</span>
          {canEdit && (
            <Button className="small" onClick={() => setEditing(true)}>
              {gettext("Edit the server")}
            </Button>
          )}
        </header>
        <nav className="row tight channels" aria-label={gettext("Channels")}>
          {channels.map(({ id, name }) => (
            <button
              key={id}
              type="button"
              className="button small"
              aria-pressed={id === here.channel}
              onClick={() => go({ channel: id })}
            >
              {name}
            </button>
          ))}
        </nav>
        <ErrorNotice error={error?.message || acting.error} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
        <div className="chat-log" role="log" tabIndex={0}>
          <div>
            {messages?.length === 0 && (
              <p className="empty">{gettext("Say something, or type / for the bot's commands.")}</p>
            )}
            {messages?.map((message) => (
              <MessageRow
                key={message.id}
                message={message}
                view={view}
                server={server}
                onReply={() => setReplyTo(message)}
                onOpen={(channel) => go({ channel })}
                post={post}
                run={acting.run}
              />
            ))}
            {view.typing && <p className="hint">{gettext("The bot is typing…")}</p>}
          </div>
        </div>
        <ChatBox
          key={here.person}
          view={view}
          person={here.person}
          channelName={channels.find(({ id }) => id === here.channel)?.name ?? ""}
          replyTo={replyTo}
          onReplied={() => setReplyTo(undefined)}
          post={post}
        />
      </section>
      <aside className="stack">
        <You
          view={view}
          person={here.person}
          server={server}
          canEdit={canEdit}
          onPick={(person) => go({ person })}
          post={post}
        />
        {view.system && <YourSystem system={view.system} />}
        <Members view={view} />
      </aside>
      {isEditing && <SetupWindow server={server} onClose={() => setEditing(false)} />}
      {opened?.form && (
        <FormDialog
          form={opened.form}
          onSend={(answers) => post("forms", { interaction: opened.interaction, answers })}
          onClose={() => setOpened(undefined)}
        />
      )}
    </div>
  );
}
