import { useEffect, useMemo, useState } from "react";
import { useTeamEvents } from "../shared/live";
import { useResource } from "../shared/useResource";
import type { Conversation, ConversationChange } from "./types";

const QUESTIONS_AT_ONCE = 25;
// Past this, one read takes their place.
const MAX_CHANGES_KEPT = 200;

function withChange(before: Conversation, change: ConversationChange, userId: number): Conversation {
  const after = { ...before, sequence: change.sequence, busy: change.busy };
  if (change.conversation !== before.id) return after;
  const firstShown = before.has_earlier ? (before.messages[0]?.id ?? 0) : 0;
  const byId = new Map([...before.messages, ...change.messages].map((each) => [each.id, each]));
  const messages = [...byId.values()].filter(({ id }) => id >= firstShown).sort((one, other) => one.id - other.id);
  return { ...after, messages, unread: change.unread_by.includes(userId) };
}

/** Its latest questions are read once. From then on the socket sends what changed, and only a gap is read again. */
export function useOpenConversation(team: string, id: number | undefined, userId: number) {
  const [more, setMore] = useState({ id, questions: QUESTIONS_AT_ONCE });
  const questions = more.id === id ? more.questions : QUESTIONS_AT_ONCE;
  const { lastData, error, reload } = useResource<Conversation>(id ? `conversations/${id}/?last=${questions}` : null);
  const read = lastData?.id === id ? lastData : undefined;
  const [changes, setChanges] = useState<ConversationChange[]>([]);

  useTeamEvents(team, (event) => {
    if (event.topic === "conversation" && event.sequence) {
      const change = event as unknown as ConversationChange;
      const unread = (old: ConversationChange) => old.sequence > (lastData?.sequence ?? 0);
      setChanges((old) => [...old.filter(unread), change].sort((one, other) => one.sequence - other.sequence));
    } else if (["connected", "conversation", "agents"].includes(event.topic) || event.deleted === id) {
      // A restore can take the numbers back.
      if (event.topic === "connected") setChanges([]);
      reload();
    }
  });

  const conversation = useMemo(
    () =>
      read &&
      changes.reduce(
        (now, change) => (change.sequence === now.sequence + 1 ? withChange(now, change, userId) : now),
        read,
      ),
    [read, changes, userId],
  );

  useEffect(() => {
    if (!conversation || !read) return;
    const hasGap = changes.some(({ sequence }) => sequence > conversation.sequence);
    if (hasGap || conversation.sequence - read.sequence > MAX_CHANGES_KEPT) reload();
  }, [conversation, read, changes, reload]);

  const showEarlier = () => setMore({ id, questions: questions + QUESTIONS_AT_ONCE });
  return { data: conversation, error, reload, showEarlier };
}
