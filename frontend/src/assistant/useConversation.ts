import { useRef, useState } from "react";
import { api } from "../shared/api";
import { useTeamEvents } from "../shared/live";
import { useResource } from "../shared/useResource";
import { useTabState } from "../shared/useTabState";
import type { Agent, ConversationSummary } from "./types";
import { useOpenConversation } from "./useOpenConversation";

/** The team's conversations and agents, and the open conversation, kept up to date. */
export function useConversation(team: string, userId: number) {
  const list = useResource<ConversationSummary[]>(`teams/${team}/conversations/`);
  const agents = useResource<Agent[]>(`teams/${team}/agents/`);
  const [chosen, setChosen] = useTabState(`conversation ${userId} ${team}`);
  // The list can be behind, so only a conversation's own 404 shows that it is gone.
  const [gone, setGone] = useState<number[]>([]);
  const [wasDeleted, setWasDeleted] = useState(false);
  const removing = useRef<number>(undefined);
  const listed = list.data?.filter((each) => !gone.includes(each.id)) ?? [];
  const id = Number(chosen) || listed[0]?.id;
  const open = useOpenConversation(team, id, userId);

  if (id && open.error?.status === 404) {
    setGone([...gone, id]);
    setChosen("");
    setWasDeleted(removing.current !== id);
  } else if (id && !chosen) {
    // A teammate's new conversation must not take the place of the one being read.
    setChosen(String(id));
  }

  useTeamEvents(team, ({ topic }) => {
    if (topic === "connected" || topic === "conversations") list.reload();
    if (topic === "connected" || topic === "agents") agents.reload();
  });

  function choose(next: number) {
    setChosen(String(next));
    setWasDeleted(false);
  }

  async function start() {
    choose((await api<ConversationSummary>("POST", `teams/${team}/conversations/`, {})).id);
    list.reload();
  }

  async function remove() {
    removing.current = id;
    await api("DELETE", `conversations/${id}/`).catch((refusal) => {
      removing.current = undefined;
      throw refusal;
    });
    list.reload();
    open.reload();
  }

  return {
    id,
    all: !id || listed.some((each) => each.id === id) ? listed : [{ id, title: open.data?.title ?? "" }, ...listed],
    agents: agents.data ?? [],
    conversation: open.data,
    showEarlier: open.showEarlier,
    trouble: (list.error ?? open.error)?.message,
    wasDeleted,
    dismissDeleted: () => setWasDeleted(false),
    choose,
    start,
    remove,
    chooseAgent: (agent: number) => api("PATCH", `conversations/${id}/`, { agent }).then(open.reload),
  };
}
