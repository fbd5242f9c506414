import type { Card, Findings, Link, Notice, Versioned } from "../editor/types";

export type Proposal = Findings & {
  id: number;
  rebuild: boolean;
  state: "open" | "refused" | "applied" | "discarded" | "superseded";
  graph: number;
  graph_name: string;
  closed_by: string | null;
};

export type Message = {
  id: number;
  kind: "question" | "answer" | "attempt" | "failure";
  author: string | null;
  question: number | null;
  text: string;
  reasoning: string;
  proposal: Proposal | null;
};

export type Busy = { user: string; user_id: number; conversation: number; reasoning: string };
export type ConversationSummary = { id: number; title: string };
export type Conversation = ConversationSummary & { busy: Busy | null; no_model: string | null; messages: Message[] };

export type FieldChange = { field: string; label: string; old_text: string; new_text: string };

export type Changes = {
  added: Card[];
  changed: (Card & { changes: FieldChange[] })[];
  removed: Card[];
  added_links: Link[];
  removed_links: Link[];
  reordered: Card[];
};

export type Review = Changes &
  Findings &
  Versioned & {
    rebuild: boolean;
    state: Proposal["state"];
    changes_nothing: boolean;
    may_edit: boolean;
    can_apply: boolean;
    unsaved: Changes;
    notices: Notice[];
  };
