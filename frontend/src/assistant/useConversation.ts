import { useState } from "react";
import { api } from "../shared/api";
import { useTeamEvents } from "../shared/live";
import { useResource } from "../shared/useResource";
import type { Agent, Conversation, ConversationSummary } from "./types";

/** The team's conversations and agents, and the open conversation, kept up to date. */
export function useConversation(team: string) {
  const list = useResource<ConversationSummary[]>(`teams/${team}/conversations/`);
  const agents = useResource<Agent[]>(`teams/${team}/agents/`);
  const [chosen, choose] = useState<number>();
  const id = (list.data?.find((each) => each.id === chosen) ?? list.data?.[0])?.id;
  const open = useResource<Conversation>(id ? `conversations/${id}/` : null);
  // A teammate's new conversation must not take the place of the one being read.
  if (id !== chosen) choose(id);

  useTeamEvents(team, ({ topic }) => {
    if (topic === "connected" || topic === "conversations") list.reload();
    if (topic === "connected" || topic === "agents") agents.reload();
    // Any conversation's change may be the team's lock being taken or freed.
    if (topic === "connected" || topic === "conversation" || topic === "agents") open.reload();
  });

  async function start() {
    const made = await api<ConversationSummary>("POST", `teams/${team}/conversations/`, {});
    await list.reload();
    choose(made.id);
  }

  return {
    id,
    all: list.data ?? [],
    agents: agents.data ?? [],
    conversation: open.data,
    trouble: (list.error ?? (open.error?.status === 404 ? undefined : open.error))?.message,
    choose,
    start,
    remove: () => api("DELETE", `conversations/${id}/`).then(list.reload),
    chooseAgent: (agent: number) => api("PATCH", `conversations/${id}/`, { agent }).then(open.reload),
  };
}
