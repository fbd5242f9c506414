import type { Rehearsed } from "../editor/Rehearsal";
import type { Card, Link, Notice, Problem, Versioned } from "../editor/types";

export type PlacedProblem = Problem & { place: string };
export type PlacedFindings = { problems: PlacedProblem[]; warnings: PlacedProblem[] };

export type Proposal = PlacedFindings & {
  id: number;
  rebuild: boolean;
  state: "open" | "refused" | "applied" | "discarded" | "superseded";
  graph: number | null;
  graph_name: string | null;
  closed_by: string | null;
};

export type Message = {
  id: number;
  kind: "question" | "steering" | "answer" | "attempt" | "failure";
  author: string | null;
  author_id: number | null;
  question: number | null;
  text: string;
  reasoning: string;
  proposal: Proposal | null;
  /** The tools that ran after it. */
  steps: Step[];
};

export type Step = { id: number; name: string; state: "running" | "done" | "failed"; private: boolean };
export type OpenedStep = Step & { arguments: string; result: string; instructions: string };

export type Agent = { id: number; name: string };
export type Command = { name: string; description: string };
export type Skill = Command & { commands: Command[] };
export type Commands = { built_in: Command[]; skills: Skill[]; warning: string };
export type Switches = { other_servers: boolean; server_notes: boolean };

export type Usage = {
  built_in: "usage";
  models: { model: string; input_tokens: number; output_tokens: number; credits: number; estimated: boolean }[];
  dashboard: string;
};

export type Busy = {
  user: string;
  user_id: number;
  conversation: number;
  reasoning: string;
  notice: string;
  steering: string[];
};
export type ConversationSummary = { id: number; title: string };
export type Conversation = ConversationSummary & {
  agent: Agent;
  unread: boolean;
  busy: Busy | null;
  no_model: string | null;
  sequence: number;
  has_earlier: boolean;
  messages: Message[];
};
export type ConversationChange = Pick<Conversation, "sequence" | "busy" | "messages"> & {
  conversation: number;
  unread_by: number[];
};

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
  PlacedFindings &
  Versioned & {
    rehearsal: Rehearsed;
    rebuild: boolean;
    state: Proposal["state"];
    changes_nothing: boolean;
    may_edit: boolean;
    can_apply: boolean;
    closed_by_you: boolean;
    unsaved: Changes;
    dropped: Changes;
    unfinished: string[];
    notices: Notice[];
  };
