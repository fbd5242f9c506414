import type { Card, Link, Versioned } from "../editor/types";
import type * as Api from "../shared/apiTypes";

export type PlacedProblem = Api.PlacedProblem;
export type PlacedFindings = Pick<Api.ProposalShape, "problems" | "warnings">;

export type Proposal = Api.ProposalShape;

export type Message = Api.MessageShape;

export type Step = Api.StepShape;
export type OpenedStep = Api.OpenedStep;

export type Agent = Api.AgentShape;
export type Command = Api.CommandShape;
export type Skill = Api.SkillShape;
export type Commands = Api.CommandList;
export type Switches = Required<Api.SwitchesShape>;

export type Usage = Api.BuiltInOutput;

export type Busy = Api.Busy;
export type ConversationSummary = Api.ConversationSummary;
export type Conversation = Api.ConversationShape;
export type ConversationChange = Pick<Conversation, "sequence" | "busy" | "messages"> & {
  conversation: number;
  unread_by: number[];
};

export type FieldChange = Api.FieldChange;

export type Changes = Record<"added" | "removed" | "reordered", Card[]> &
  Record<"added_links" | "removed_links", Link[]> & { changed: (Card & Api.ChangedCard)[] };

export type Review = Omit<Api.ReviewShape, keyof Changes | "graph" | "unsaved" | "dropped"> &
  Changes &
  Versioned &
  Record<"unsaved" | "dropped", Changes>;
