import { useState } from "react";
import { api } from "../shared/api";
import { useTeamEvents } from "../shared/live";
import { useResource } from "../shared/useResource";
import type { Conversation, ConversationSummary } from "./types";

/** The team's conversations, and the open one, kept up to date. */
export function useConversation(team: string) {
  const list = useResource<ConversationSummary[]>(`teams/${team}/conversations/`);
  const [chosen, choose] = useState<number>();
  const id = (list.data?.find((each) => each.id === chosen) ?? list.data?.[0])?.id;
  const open = useResource<Conversation>(id ? `conversations/${id}/` : null);
  // A teammate's new conversation must not take the place of the one being read.
  if (id !== chosen) choose(id);

  useTeamEvents(team, ({ topic, conversation }) => {
    const changed = topic === "connected" || topic === "conversation";
    if (changed) list.reload();
    if (changed || (topic === "reasoning" && conversation === id)) open.reload();
  });

  async function start() {
    const made = await api<ConversationSummary>("POST", `teams/${team}/conversations/`, {});
    await list.reload();
    choose(made.id);
  }

  const remove = () => api("DELETE", `conversations/${id}/`).then(list.reload);
  return { id, all: list.data ?? [], conversation: open.data, choose, start, remove, reload: open.reload };
}
