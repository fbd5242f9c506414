// Written by `make references`, from the API's OpenAPI description.

/**
 * * `give` - give
 * * `take` - take
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ActionEnum".
 */
export type ActionEnum = "give" | "take";
/**
 * * `off` - Off
 * * `same_channel` - Same Channel
 * * `channel` - Channel
 * * `dm` - Dm
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AnnounceEnum".
 */
export type AnnounceEnum = "off" | "same_channel" | "channel" | "dm";
/**
 * * `reward` - reward
 * * `command` - command
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GraphShapeKindEnum".
 */
export type GraphShapeKindEnum = "reward" | "command";
/**
 * * `multiply` - Multiply them
 * * `add` - Add the bonuses
 * * `largest` - The largest counts
 * * `channel` - The channel counts
 * * `role` - The role counts
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ChannelStackingEnum".
 */
export type ChannelStackingEnum = "multiply" | "add" | "largest" | "channel" | "role";
/**
 * * `simple` - Simple
 * * `graph` - Graph
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CommandMode".
 */
export type CommandMode = "simple" | "graph";
/**
 * * `text` - text
 * * `integer` - integer
 * * `boolean` - boolean
 * * `user` - user
 * * `channel` - channel
 * * `role` - role
 * * `number` - number
 * * `date` - date
 * * `duration` - duration
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CommandOptionTypeEnum".
 */
export type CommandOptionTypeEnum =
  "text" | "integer" | "boolean" | "user" | "channel" | "role" | "number" | "date" | "duration";
/**
 * * `question` - Question
 * * `steering` - Steering
 * * `answer` - Answer
 * * `attempt` - Attempt
 * * `failure` - Failure
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "MessageShapeKindEnum".
 */
export type MessageShapeKindEnum = "question" | "steering" | "answer" | "attempt" | "failure";
/**
 * * `open` - Open
 * * `refused` - Refused
 * * `applied` - Applied
 * * `discarded` - Discarded
 * * `superseded` - Superseded
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ProposalState".
 */
export type ProposalState = "open" | "refused" | "applied" | "discarded" | "superseded";
/**
 * * `waiting` - Waiting
 * * `running` - Running
 * * `done` - Done
 * * `failed` - Failed
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StepState".
 */
export type StepState = "waiting" | "running" | "done" | "failed";
/**
 * * `auto` - auto
 * * `file` - file
 * * `keep` - keep
 * * `mee6` - mee6
 * * `arcane` - arcane
 * * `lurkr` - lurkr
 * * `amari` - amari
 * * `polaris` - polaris
 * * `levelup` - levelup
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CurveEnum".
 */
export type CurveEnum = "auto" | "file" | "keep" | "mee6" | "arcane" | "lurkr" | "amari" | "polaris" | "levelup";
/**
 * * `mee6` - mee6
 * * `arcane` - arcane
 * * `lurkr` - lurkr
 * * `amari` - amari
 * * `polaris` - polaris
 * * `levelup` - levelup
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CurvePresetEnum".
 */
export type CurvePresetEnum = "mee6" | "arcane" | "lurkr" | "amari" | "polaris" | "levelup";
/**
 * * `press` - press
 * * `submit` - submit
 * * `wait` - wait
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestStepKindEnum".
 */
export type TestStepKindEnum = "press" | "submit" | "wait";
/**
 * * `number` - number
 * * `text` - text
 * * `template` - template
 * * `choice` - choice
 * * `role` - role
 * * `channel` - channel
 * * `duration` - duration
 * * `placeholder` - placeholder
 * * `color` - color
 * * `boolean` - boolean
 * * `who` - who
 * * `value_name` - value_name
 * * `formula` - formula
 * * `operand` - operand
 * * `list` - list
 * * `cron` - cron
 * * `timezone` - timezone
 * * `date` - date
 * * `member` - member
 * * `record` - record
 * * `name` - name
 * * `message` - message
 * * `emoji` - emoji
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FieldKind".
 */
export type FieldKind =
  | "number"
  | "text"
  | "template"
  | "choice"
  | "role"
  | "channel"
  | "duration"
  | "placeholder"
  | "color"
  | "boolean"
  | "who"
  | "value_name"
  | "formula"
  | "operand"
  | "list"
  | "cron"
  | "timezone"
  | "date"
  | "member"
  | "record"
  | "name"
  | "message"
  | "emoji";
/**
 * * `replace` - Replace
 * * `add` - Add
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ImportMode".
 */
export type ImportMode = "replace" | "add";
/**
 * * `reading` - Reading
 * * `ready` - Ready
 * * `applying` - Applying
 * * `applied` - Applied
 * * `undoing` - Undoing
 * * `undone` - Undone
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ImportState".
 */
export type ImportState = "reading" | "ready" | "applying" | "applied" | "undoing" | "undone";
/**
 * * `running` - Running
 * * `done` - Done
 * * `stopped` - Stopped
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SyncProgressStateEnum".
 */
export type SyncProgressStateEnum = "running" | "done" | "stopped";
export type NullEnum = null;
/**
 * * `largest` - The largest counts
 * * `smallest` - The smallest counts
 * * `highest` - The highest role counts
 * * `add` - Add the bonuses
 * * `multiply` - Multiply them
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RoleStackingEnum".
 */
export type RoleStackingEnum = "largest" | "smallest" | "highest" | "add" | "multiply";
/**
 * * `number` - number
 * * `text` - text
 * * `boolean` - boolean
 * * `date` - date
 * * `duration` - duration
 * * `member` - member
 * * `role` - role
 * * `channel` - channel
 * * `message` - message
 * * `number_list` - number_list
 * * `text_list` - text_list
 * * `boolean_list` - boolean_list
 * * `date_list` - date_list
 * * `duration_list` - duration_list
 * * `member_list` - member_list
 * * `role_list` - role_list
 * * `channel_list` - channel_list
 * * `message_list` - message_list
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ValueType".
 */
export type ValueType =
  | "number"
  | "text"
  | "boolean"
  | "date"
  | "duration"
  | "member"
  | "role"
  | "channel"
  | "message"
  | "number_list"
  | "text_list"
  | "boolean_list"
  | "date_list"
  | "duration_list"
  | "member_list"
  | "role_list"
  | "channel_list"
  | "message_list";
/**
 * * `member` - member
 * * `server` - server
 * * `message` - message
 * * `speaker` - speaker
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "OwnerEnum".
 */
export type OwnerEnum = "member" | "server" | "message" | "speaker";
/**
 * * `dark` - Dark
 * * `light` - Light
 * * `midnight` - Midnight
 * * `forest` - Forest
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ThemeEnum".
 */
export type ThemeEnum = "dark" | "light" | "midnight" | "forest";
/**
 * * `live` - live
 * * `sending` - sending
 * * `no_bot` - no_bot
 * * `failed` - failed
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RegistrationStateStateEnum".
 */
export type RegistrationStateStateEnum = "live" | "sending" | "no_bot" | "failed";

export interface Api {}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Accepted".
 */
export interface Accepted {
  /**
   * The question's id among the conversation's messages.
   */
  id: number;
  /**
   * The text went to your run under way.
   */
  steered: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ActivityDay".
 */
export interface ActivityDay {
  day: string;
  xp: number;
  members: number;
  level_ups: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AgentChoice".
 */
export interface AgentChoice {
  agent?: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AgentShape".
 */
export interface AgentShape {
  id: number;
  name: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AskShape".
 */
export interface AskShape {
  label: string;
  /**
   * role or channel.
   */
  kind: string;
  /**
   * Whether a card gives the role, or writes in the channel.
   */
  acts: boolean;
  many: boolean;
  places: AskedPlace[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "AskedPlace".
 */
export interface AskedPlace {
  card: string;
  /**
   * A field, and the part of it.
   */
  path: string[];
  as_list: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BackgroundUpload".
 */
export interface BackgroundUpload {
  file: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "BuiltInOutput".
 */
export interface BuiltInOutput {
  built_in: string;
  models: ModelUsage[];
  dashboard: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ModelUsage".
 */
export interface ModelUsage {
  model: string;
  calls: number;
  input_tokens: number;
  output_tokens: number;
  credits: number;
  estimated: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Busy".
 */
export interface Busy {
  user: string;
  user_id: number;
  conversation: number;
  reasoning: string;
  /**
   * Why it is waiting to ask the model again, if it is.
   */
  notice: string;
  /**
   * What the asker added, which the run has yet to read.
   */
  steering: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CardIds".
 */
export interface CardIds {
  count?: number;
  ids: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CardInWords".
 */
export interface CardInWords {
  id: string;
  text: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CardOnScreen".
 */
export interface CardOnScreen {
  graph: GraphShape;
  card: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GraphShape".
 */
export interface GraphShape {
  format?: number;
  kind: GraphShapeKindEnum;
  cards: CardShape[];
  links?: LinkShape[];
  notes?: NoteShape[];
  groups?: GroupShape[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CardShape".
 */
export interface CardShape {
  id: string;
  type: string;
  position?: PositionShape;
  fields?: {
    [k: string]: unknown;
  };
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PositionShape".
 */
export interface PositionShape {
  x: number;
  y: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LinkShape".
 */
export interface LinkShape {
  from: string;
  port?: string;
  to: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NoteShape".
 */
export interface NoteShape {
  id: string;
  text: string;
  position?: PositionShape;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GroupShape".
 */
export interface GroupShape {
  id: string;
  name: string;
  cards: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CardPreview".
 */
export interface CardPreview {
  /**
   * Each as Discord is sent it.
   */
  messages: {
    [k: string]: unknown;
  }[];
  /**
   * As Discord is sent it.
   */
  form: {
    [k: string]: unknown;
  } | null;
  /**
   * By id, whatever the messages mention.
   */
  names: {
    [k: string]: string;
  };
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CardRunCount".
 */
export interface CardRunCount {
  card: string;
  /**
   * The runs that reached it.
   */
  ran: number;
  /**
   * Those in which it failed, or Discord refused it.
   */
  failed: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ChangedCard".
 */
export interface ChangedCard {
  id: string;
  type: string;
  position?: PositionShape;
  changes: FieldChange[];
  fields?: {
    [k: string]: unknown;
  };
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FieldChange".
 */
export interface FieldChange {
  field: string;
  label: string;
  old: unknown;
  new: unknown;
  old_text: string;
  new_text: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Changes".
 */
export interface Changes {
  added: CardShape[];
  changed: ChangedCard[];
  removed: CardShape[];
  added_links: LinkShape[];
  removed_links: LinkShape[];
  reordered: CardShape[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ChannelChoice".
 */
export interface ChannelChoice {
  id: string;
  name: string;
  holds_messages: boolean;
  bot_can_write: boolean;
  is_category: boolean;
  /**
   * The name of the category that it is in, if any.
   */
  category: string;
  /**
   * Why the bot cannot post there. Empty if it can.
   */
  obstacle: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ChatShape".
 */
export interface ChatShape {
  enabled?: boolean;
  has_memory?: boolean;
  reads_attachments?: boolean;
  /**
   * Null for the default persona.
   */
  persona?: number | null;
  /**
   * By channel or category.
   */
  channel_personas?: {
    /**
     * Null for the default persona.
     */
    [k: string]: number | null;
  };
  /**
   * Empty for every channel.
   */
  channel_ids?: string[];
  cooldown_seconds?: number;
  daily_quota?: number;
  unusable_channels: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Checked".
 */
export interface Checked {
  problems: ProblemShape[];
  warnings: ProblemShape[];
  notices: NoticeShape[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ProblemShape".
 */
export interface ProblemShape {
  card: string | null;
  field: string | null;
  code: string;
  message: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NoticeShape".
 */
export interface NoticeShape {
  text: string;
  button: string;
  url: string;
  /**
   * What its button sends to `url`.
   */
  patch: {
    [k: string]: unknown;
  };
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Command".
 */
export interface Command {
  id: number;
  name: string;
  description: string;
  enabled?: boolean;
  /**
   * Setting “graph” converts it, for good.
   *
   * * `simple` - Simple
   * * `graph` - Graph
   */
  mode?: CommandMode;
  graph: number | null;
  /**
   * @maxItems 25
   */
  options?: CommandOption[];
  reply?: string;
  private?: boolean;
  /**
   * Keep no record of who used it or what they typed.
   */
  anonymous?: boolean;
  embed?: boolean;
  embed_title?: string;
  embed_color?: string;
  cooldown_seconds?: number;
  cooldown_is_shared?: boolean;
  /**
   * @maxItems 250
   */
  allowed_roles?: string[];
  /**
   * @maxItems 250
   */
  blocked_roles?: string[];
  warning: string;
  /**
   * How many of its waits are running.
   */
  waits: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CommandOption".
 */
export interface CommandOption {
  name: string;
  description: string;
  type?: CommandOptionTypeEnum & string;
  required?: boolean;
  /**
   * @maxItems 25
   */
  choices?: string[];
  min_value?: number | null;
  max_value?: number | null;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CommandList".
 */
export interface CommandList {
  built_in: CommandShape[];
  skills: SkillShape[];
  /**
   * Why a message that starts with `word` runs no command, if it does not.
   */
  warning: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CommandShape".
 */
export interface CommandShape {
  name: string;
  description: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SkillShape".
 */
export interface SkillShape {
  name: string;
  description: string;
  commands: CommandShape[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ConversationShape".
 */
export interface ConversationShape {
  id: number;
  title: string;
  busy: Busy | null;
  agent: AgentShape;
  /**
   * Text of yours came too late for its run. Take it back.
   */
  unread: boolean;
  /**
   * What to set, while the team has no model.
   */
  no_model: string | null;
  /**
   * That of the latest change on the websocket which this includes.
   */
  sequence: number;
  /**
   * Whether `last` left messages out.
   */
  has_earlier: boolean;
  messages: MessageShape[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "MessageShape".
 */
export interface MessageShape {
  id: number;
  kind: MessageShapeKindEnum;
  author: string | null;
  author_id: number | null;
  question: number | null;
  text: string;
  reasoning: string;
  proposal: ProposalShape | null;
  /**
   * The tools that ran after this message.
   */
  steps: StepShape[];
  /**
   * The page on which the request belongs, if it is another.
   */
  page: SuggestedPage | null;
  created_at: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ProposalShape".
 */
export interface ProposalShape {
  problems: PlacedProblem[];
  warnings: PlacedProblem[];
  id: number;
  rebuild: boolean;
  state: ProposalState;
  /**
   * Null once it is deleted.
   */
  graph: number | null;
  graph_name: string | null;
  closed_by: string | null;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PlacedProblem".
 */
export interface PlacedProblem {
  card: string | null;
  field: string | null;
  code: string;
  message: string;
  /**
   * The card and field, in the editor's words.
   */
  place: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StepShape".
 */
export interface StepShape {
  id: number;
  name: string;
  state: StepState;
  /**
   * Only the asker can open it.
   */
  private: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SuggestedPage".
 */
export interface SuggestedPage {
  name: string;
  /**
   * The words on the button that opens it.
   */
  button: string;
  path: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ConversationSummary".
 */
export interface ConversationSummary {
  id: number;
  title: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CopyTarget".
 */
export interface CopyTarget {
  /**
   * Without it, the graph's own server.
   */
  server?: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "CurvePlot".
 */
export interface CurvePlot {
  /**
   * The XP for levels 0 to 100.
   */
  totals: number[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Decision".
 */
export interface Decision {
  allow: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "DifferenceShape".
 */
export interface DifferenceShape {
  /**
   * The latest of the events that differ in this way.
   */
  event: string;
  lost: string[];
  gained: string[];
  /**
   * Those of `gained` that undo the run.
   */
  failures: string[];
  count: number;
  members: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "DueSchedule".
 */
export interface DueSchedule {
  id: number;
  graph: GraphLink;
  /**
   * In words.
   */
  when: string;
  timezone: string;
  due_at: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GraphLink".
 */
export interface GraphLink {
  name: string;
  /**
   * Of its editor.
   */
  url: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "EarningVerdict".
 */
export interface EarningVerdict {
  earns: boolean;
  reasons: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "EntryPage".
 */
export interface EntryPage {
  entries: ValueEntry[];
  has_more: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ValueEntry".
 */
export interface ValueEntry {
  value: unknown;
  /**
   * Its holder's: 0 for the server, and below 0 for a PluralKit member.
   */
  id: string;
  /**
   * Empty for someone who has left. For a message, Discord's id.
   */
  name: string;
  /**
   * Of a message that the bot sent.
   */
  link: string;
  rank: number | null;
  /**
   * The value in a few words.
   */
  shown: string;
  /**
   * For the ids in `value`.
   */
  member_names: {
    [k: string]: string;
  };
  expires_at: string | null;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "EventAndSteps".
 */
export interface EventAndSteps {
  graph: GraphShape;
  /**
   * A card's id or type.
   */
  trigger?: string;
  /**
   * Someone whose roles and level to start from.
   */
  member?: string | null;
  /**
   * Values for the answer's `inputs`, by name.
   */
  given?: {
    [k: string]: unknown;
  };
  /**
   * @maxItems 50
   */
  steps?: TestStep[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestStep".
 */
export interface TestStep {
  /**
   * “wait” lets the next wait end.
   *
   * * `press` - press
   * * `submit` - submit
   * * `wait` - wait
   */
  kind: TestStepKindEnum;
  /**
   * The `number` of the pressed message.
   */
  message?: number;
  /**
   * Of the button or the menu.
   */
  name?: string;
  /**
   * @maxItems 25
   */
  chosen?: string[];
  /**
   * A place in `cast`.
   */
  by?: number;
  /**
   * Beyond their own.
   *
   * @maxItems 250
   */
  roles?: string[];
  answers?: {
    [k: string]: string;
  };
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FieldChoice".
 */
export interface FieldChoice {
  value: string;
  label: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FieldShape".
 */
export interface FieldShape {
  name: string;
  kind: FieldKind;
  label: string;
  help: string;
  required: boolean;
  default: unknown;
  /**
   * Another field, and then the values that it may have.
   */
  only_if: string[] | null;
  low?: number;
  high?: number;
  max_length?: number;
  choices?: FieldChoice[];
  /**
   * The bot gives this role, or writes in this channel.
   */
  acts?: boolean;
  takes_formula: boolean;
  /**
   * The type that its formula must give.
   */
  result_type?: string;
  /**
   * The field that lists what its formula may give.
   */
  allowed_in?: string;
  /**
   * The name may be that of a stored value.
   */
  stored?: boolean;
  /**
   * Most cards of its type leave it empty.
   */
  advanced: boolean;
  /**
   * For a name: the types that it may have.
   */
  holds?: string[];
  /**
   * For a list.
   */
  item?: SingleField;
  /**
   * A list whose rows are a level and a role.
   */
  is_level_table?: boolean;
  fewest?: number;
  most?: number;
  /**
   * A record's fields.
   */
  fields?: {
    [k: string]: unknown;
  }[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SingleField".
 */
export interface SingleField {
  name: string;
  kind: FieldKind;
  label: string;
  help: string;
  required: boolean;
  default: unknown;
  /**
   * Another field, and then the values that it may have.
   */
  only_if: string[] | null;
  low?: number;
  high?: number;
  max_length?: number;
  choices?: FieldChoice[];
  /**
   * The bot gives this role, or writes in this channel.
   */
  acts?: boolean;
  takes_formula: boolean;
  /**
   * The type that its formula must give.
   */
  result_type?: string;
  /**
   * The field that lists what its formula may give.
   */
  allowed_in?: string;
  /**
   * The name may be that of a stored value.
   */
  stored?: boolean;
  /**
   * Most cards of its type leave it empty.
   */
  advanced: boolean;
  /**
   * For a name: the types that it may have.
   */
  holds?: string[];
  /**
   * A record's fields.
   */
  fields?: {
    [k: string]: unknown;
  }[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Findings".
 */
export interface Findings {
  problems: ProblemShape[];
  warnings: ProblemShape[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FoldOffer".
 */
export interface FoldOffer {
  fold: FoldShape | null;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FoldShape".
 */
export interface FoldShape {
  /**
   * The fields of the Level roles card to add.
   */
  table: {
    [k: string]: unknown;
  };
  /**
   * The cards and links that stay.
   */
  rest: GraphShape;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FormulaResult".
 */
export interface FormulaResult {
  /**
   * Empty where there is a problem.
   */
  type: string;
  /**
   * In words, such as “12 (number)”.
   */
  result: string;
  problem: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "FunctionShape".
 */
export interface FunctionShape {
  usage: string;
  help: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GraphCards".
 */
export interface GraphCards {
  name: string;
  url: string;
  cards: CardInWords[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GraphOnScreen".
 */
export interface GraphOnScreen {
  graph: GraphShape;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GraphProblem".
 */
export interface GraphProblem {
  card: string | null;
  message: string;
  /**
   * Otherwise it is a warning.
   */
  blocks: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GraphSettings".
 */
export interface GraphSettings {
  name?: string;
  enabled?: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GraphSummary".
 */
export interface GraphSummary {
  id: number;
  name: string;
  /**
   * Of its editor.
   */
  url: string;
  /**
   * The one that `reward-graph/` reads and saves.
   */
  is_first: boolean;
  enabled: boolean;
  version: number;
  cards: number;
  summary: string;
  problems: GraphProblem[];
  last_run: string | null;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "GraphToSave".
 */
export interface GraphToSave {
  graph: GraphShape;
  version: number;
  /**
   * The answer to this same save was lost.
   */
  repeat?: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Hidden".
 */
export interface Hidden {
  hidden: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "HiddenCount".
 */
export interface HiddenCount {
  members: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ImpactShape".
 */
export interface ImpactShape {
  affects_anyone: boolean;
  /**
   * What a role sync would change afterwards, and would not now.
   */
  roles: RoleImpactShape[];
  /**
   * The page that previews and starts that sync.
   */
  sync_url: string;
  /**
   * Those of the last seven days.
   */
  events: ReplayShape;
  notes: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RoleImpactShape".
 */
export interface RoleImpactShape {
  role: string;
  gives: boolean;
  count: number;
  /**
   * The first 1000 names.
   */
  members: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ReplayShape".
 */
export interface ReplayShape {
  replayed: number;
  differing: number;
  rows: DifferenceShape[];
  /**
   * What the replay could not know.
   */
  unknown: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Import".
 */
export interface Import {
  /**
   * An exported file.
   */
  text?: string;
  /**
   * Or a graph's id.
   */
  copy?: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ImportChoices".
 */
export interface ImportChoices {
  mode?: ImportMode & string;
  /**
   * The file's, this server's or a bot's. `auto` is the file's, unless that moves someone not in it.
   *
   * * `auto` - auto
   * * `file` - file
   * * `keep` - keep
   * * `mee6` - mee6
   * * `arcane` - arcane
   * * `lurkr` - lurkr
   * * `amari` - amari
   * * `polaris` - polaris
   * * `levelup` - levelup
   */
  curve?: CurveEnum & string;
  /**
   * Add the file's role rewards to the reward graph.
   */
  rewards?: boolean;
  /**
   * Take the file's XP range and multipliers.
   */
  settings?: boolean;
  /**
   * Import it although it is another server's.
   */
  other_server?: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ImportExample".
 */
export interface ImportExample {
  id: string;
  name: string;
  old_xp: number;
  old_level: number;
  xp: number;
  level: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ImportPreview".
 */
export interface ImportPreview {
  up: number;
  down: number;
  same: number;
  /**
   * Members outside the file whose level the curve changes.
   */
  others_moved: number;
  examples: ImportExample[];
  /**
   * Its name, or empty if the file does not tell.
   */
  file_curve: string;
  /**
   * The choice of curve, with `auto` decided.
   */
  curve: string;
  from_other_server: boolean;
  file_settings: unknown;
  /**
   * What `settings` would change.
   */
  rule_changes: ImportRuleChange[];
  rewards: ImportReward[];
  notes: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ImportRuleChange".
 */
export interface ImportRuleChange {
  name: string;
  old: string;
  new: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ImportReward".
 */
export interface ImportReward {
  level: number;
  name: string;
  /**
   * Why it will not be added, if so.
   */
  left_out: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Imported".
 */
export interface Imported {
  graph: GraphShape;
  /**
   * The id that each recognised card keeps, if this replaces the graph.
   */
  kept_ids: {
    [k: string]: string;
  };
  /**
   * Those that this command lacks.
   */
  options: {
    [k: string]: unknown;
  }[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "IntendedChange".
 */
export interface IntendedChange {
  /**
   * The graph to be saved. Without it, the live one.
   */
  graph?: GraphShape;
  /**
   * To switch the graph on or off.
   */
  enabled?: boolean | null;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LatestSync".
 */
export interface LatestSync {
  sync: SyncProgress | null;
}
export interface SyncProgress {
  state?: SyncProgressStateEnum;
  started_at: string;
  /**
   * How many changes the preview found.
   */
  total: number;
  changed: number;
  failed?: number;
  trouble?: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LeaderboardPage".
 */
export interface LeaderboardPage {
  standings: Standing[];
  has_more: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Standing".
 */
export interface Standing {
  id: string;
  /**
   * Empty for someone who is not in the server.
   */
  name: string;
  /**
   * Their name when they left, if the bot saw them leave.
   */
  former_name: string;
  hidden: boolean;
  rank: number | null;
  xp: number;
  /**
   * Earned in the board's week or month. Otherwise the same as xp.
   */
  period_xp: number;
  level: number;
  xp_into_level: number;
  xp_of_level: number;
}
export interface LevelSettingsShape {
  multiplier?: number;
  /**
   * By role id.
   */
  role_multipliers?: {
    [k: string]: number;
  };
  /**
   * By the id of a channel or a category.
   */
  channel_multipliers?: {
    [k: string]: number;
  };
  /**
   * @maxItems 50
   */
  scheduled_multipliers?: ScheduledMultiplier[];
  no_xp_roles?: string[];
  no_xp_channels?: string[];
  /**
   * Neither /rewards nor the chat mentions them.
   */
  secret_roles?: string[];
  /**
   * Sets the coefficients and the rounding.
   *
   * * `mee6` - mee6
   * * `arcane` - arcane
   * * `lurkr` - lurkr
   * * `amari` - amari
   * * `polaris` - polaris
   * * `levelup` - levelup
   */
  curve_preset?: (CurvePresetEnum | NullEnum) | null;
  /**
   * Of the total XP for a level, from the constant up.
   *
   * @maxItems 5
   */
  curve_coefficients?: string[];
  announce_channel?: string | null;
  enabled?: boolean;
  xp_min?: number;
  xp_max?: number;
  /**
   * A member earns XP at most once in this time.
   */
  cooldown_seconds?: number;
  role_stacking?: RoleStackingEnum;
  channel_stacking?: ChannelStackingEnum;
  curve_rounding?: number;
  max_level?: number;
  announce?: AnnounceEnum;
  announce_text?: string;
  restore_roles_on_rejoin?: boolean;
  voice_enabled?: boolean;
  voice_xp?: number;
  voice_when_alone?: boolean;
  voice_when_muted?: boolean;
  voice_when_deafened?: boolean;
  voice_in_afk_channel?: boolean;
  public_leaderboard?: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ScheduledMultiplier".
 */
export interface ScheduledMultiplier {
  multiplier: number;
  /**
   * Monday is 1. Empty for every day.
   *
   * @maxItems 7
   */
  weekdays?: number[];
  /**
   * In the server's time zone.
   */
  first_day?: string | null;
  last_day?: string | null;
}
/**
 * An imported file is checked without `shadow`, so that it can never take a server live.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LevelsShape".
 */
export interface LevelsShape {
  multiplier?: number;
  /**
   * By role id.
   */
  role_multipliers?: {
    [k: string]: number;
  };
  /**
   * By the id of a channel or a category.
   */
  channel_multipliers?: {
    [k: string]: number;
  };
  /**
   * @maxItems 50
   */
  scheduled_multipliers?: ScheduledMultiplier[];
  no_xp_roles?: string[];
  no_xp_channels?: string[];
  /**
   * Neither /rewards nor the chat mentions them.
   */
  secret_roles?: string[];
  /**
   * Sets the coefficients and the rounding.
   *
   * * `mee6` - mee6
   * * `arcane` - arcane
   * * `lurkr` - lurkr
   * * `amari` - amari
   * * `polaris` - polaris
   * * `levelup` - levelup
   */
  curve_preset?: (CurvePresetEnum | NullEnum) | null;
  /**
   * Of the total XP for a level, from the constant up.
   *
   * @maxItems 5
   */
  curve_coefficients?: string[];
  announce_channel?: string | null;
  /**
   * Starting it turns levels on. Ending it syncs no roles.
   */
  shadow?: boolean;
  enabled?: boolean;
  xp_min?: number;
  xp_max?: number;
  /**
   * A member earns XP at most once in this time.
   */
  cooldown_seconds?: number;
  role_stacking?: RoleStackingEnum;
  channel_stacking?: ChannelStackingEnum;
  curve_rounding?: number;
  max_level?: number;
  announce?: AnnounceEnum;
  announce_text?: string;
  restore_roles_on_rejoin?: boolean;
  voice_enabled?: boolean;
  voice_xp?: number;
  voice_when_alone?: boolean;
  voice_when_muted?: boolean;
  voice_when_deafened?: boolean;
  voice_in_afk_channel?: boolean;
  public_leaderboard?: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Library".
 */
export interface Library {
  starters: StarterShape[];
  graphs: OtherGraph[];
  servers: OtherServer[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "StarterShape".
 */
export interface StarterShape {
  label: string;
  help: string;
  graph: GraphShape;
  /**
   * With made-up roles and channels.
   */
  previews: CardPreview[];
  /**
   * The roles and channels that its cards leave empty.
   */
  asks: AskShape[];
  /**
   * Those it needs that this command lacks.
   */
  options: {
    [k: string]: unknown;
  }[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "OtherGraph".
 */
export interface OtherGraph {
  id: number;
  name: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "OtherServer".
 */
export interface OtherServer {
  name: string;
  /**
   * Opens its editor with this graph copied in, unsaved.
   */
  url: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "LiveVersion".
 */
export interface LiveVersion {
  version: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "MemberChange".
 */
export interface MemberChange {
  id: string;
  name: string;
  level: number;
  gains: string[];
  loses: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "MemberChoice".
 */
export interface MemberChoice {
  id: string;
  name: string;
  username: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NameShape".
 */
export interface NameShape {
  name: string;
  type: ValueType;
  help: string;
  /**
   * It is a value that cards can set.
   */
  settable: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Names".
 */
export interface Names {
  names: NameShape[];
  /**
   * Every stored value. “For each” can name these with no member.
   */
  stored: NameShape[];
  functions: FunctionShape[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NewEntry".
 */
export interface NewEntry {
  value: unknown;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NewGraph".
 */
export interface NewGraph {
  name: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NewRewardRole".
 */
export interface NewRewardRole {
  level: number;
  role: string;
  /**
   * A role to take away at the same time.
   */
  replaces?: string | null;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NewStanding".
 */
export interface NewStanding {
  xp?: number;
  one_short_of_level?: number;
  /**
   * Run the graph for each level that is crossed.
   */
  fire_rewards?: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NewValue".
 */
export interface NewValue {
  /**
   * Such as member.points, server.pot, message.votes or speaker.mood.
   */
  name: string;
  type: ValueType;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "NextTimes".
 */
export interface NextTimes {
  /**
   * In words.
   */
  when: string;
  timezone: string;
  /**
   * Empty if it cannot be read.
   */
  times: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "OldVersion".
 */
export interface OldVersion {
  graph: GraphShape;
  problems: ProblemShape[];
  warnings: ProblemShape[];
  live: VersionedGraph;
  rehearsal: RehearsalShape;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "VersionedGraph".
 */
export interface VersionedGraph {
  graph: GraphShape;
  version: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RehearsalShape".
 */
export interface RehearsalShape {
  rows: RehearsalRow[];
  /**
   * How many were tried.
   */
  events: number;
  /**
   * More events may differ.
   */
  capped: boolean;
  /**
   * Cards that could not run were left out.
   */
  incomplete: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RehearsalRow".
 */
export interface RehearsalRow {
  event: string;
  before: string[];
  after: string[];
  lost: string[];
  gained: string[];
  /**
   * Those of `gained` that undo the run.
   */
  failures: string[];
  near_miss: string | null;
  text: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "OpenedStep".
 */
export interface OpenedStep {
  id: number;
  name: string;
  state: StepState;
  /**
   * Only the asker can open it.
   */
  private: boolean;
  /**
   * The MCP server that gets the arguments, if any.
   */
  host: string;
  decided_by: string | null;
  arguments: string;
  result: string;
  instructions: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PatchedAgentChoice".
 */
export interface PatchedAgentChoice {
  agent?: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PatchedChatShape".
 */
export interface PatchedChatShape {
  enabled?: boolean;
  has_memory?: boolean;
  reads_attachments?: boolean;
  /**
   * Null for the default persona.
   */
  persona?: number | null;
  /**
   * By channel or category.
   */
  channel_personas?: {
    /**
     * Null for the default persona.
     */
    [k: string]: number | null;
  };
  /**
   * Empty for every channel.
   */
  channel_ids?: string[];
  cooldown_seconds?: number;
  daily_quota?: number;
  unusable_channels?: string[];
}
/**
 * Not DRF's `partial`, which would also let an option leave out its name.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PatchedCommandChange".
 */
export interface PatchedCommandChange {
  id?: number;
  name?: string;
  description?: string;
  enabled?: boolean;
  /**
   * Setting “graph” converts it, for good.
   *
   * * `simple` - Simple
   * * `graph` - Graph
   */
  mode?: CommandMode;
  graph?: number | null;
  /**
   * @maxItems 25
   */
  options?: CommandOption[];
  reply?: string;
  private?: boolean;
  /**
   * Keep no record of who used it or what they typed.
   */
  anonymous?: boolean;
  embed?: boolean;
  embed_title?: string;
  embed_color?: string;
  cooldown_seconds?: number;
  cooldown_is_shared?: boolean;
  /**
   * @maxItems 250
   */
  allowed_roles?: string[];
  /**
   * @maxItems 250
   */
  blocked_roles?: string[];
  warning?: string;
  /**
   * How many of its waits are running.
   */
  waits?: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PatchedGraphSettings".
 */
export interface PatchedGraphSettings {
  name?: string;
  enabled?: boolean;
}
/**
 * An imported file is checked without `shadow`, so that it can never take a server live.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PatchedLevelsShape".
 */
export interface PatchedLevelsShape {
  multiplier?: number;
  /**
   * By role id.
   */
  role_multipliers?: {
    [k: string]: number;
  };
  /**
   * By the id of a channel or a category.
   */
  channel_multipliers?: {
    [k: string]: number;
  };
  /**
   * @maxItems 50
   */
  scheduled_multipliers?: ScheduledMultiplier[];
  no_xp_roles?: string[];
  no_xp_channels?: string[];
  /**
   * Neither /rewards nor the chat mentions them.
   */
  secret_roles?: string[];
  /**
   * Sets the coefficients and the rounding.
   *
   * * `mee6` - mee6
   * * `arcane` - arcane
   * * `lurkr` - lurkr
   * * `amari` - amari
   * * `polaris` - polaris
   * * `levelup` - levelup
   */
  curve_preset?: (CurvePresetEnum | NullEnum) | null;
  /**
   * Of the total XP for a level, from the constant up.
   *
   * @maxItems 5
   */
  curve_coefficients?: string[];
  announce_channel?: string | null;
  /**
   * Starting it turns levels on. Ending it syncs no roles.
   */
  shadow?: boolean;
  enabled?: boolean;
  xp_min?: number;
  xp_max?: number;
  /**
   * A member earns XP at most once in this time.
   */
  cooldown_seconds?: number;
  role_stacking?: RoleStackingEnum;
  channel_stacking?: ChannelStackingEnum;
  curve_rounding?: number;
  max_level?: number;
  announce?: AnnounceEnum;
  announce_text?: string;
  restore_roles_on_rejoin?: boolean;
  voice_enabled?: boolean;
  voice_xp?: number;
  voice_when_alone?: boolean;
  voice_when_muted?: boolean;
  voice_when_deafened?: boolean;
  voice_in_afk_channel?: boolean;
  public_leaderboard?: boolean;
}
export interface PatchedPersonaChange {
  id?: number;
  name?: string;
  answers_to_name?: boolean;
  instructions?: string;
  trigger_words?: string[];
}
export interface PatchedRankCardShape {
  theme?: ThemeEnum;
  color?: string;
  members_choose_color?: boolean;
  /**
   * 0 if there is no background.
   */
  background_bytes?: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PatchedServerTime".
 */
export interface PatchedServerTime {
  /**
   * Such as Europe/Paris.
   */
  timezone?: string;
  schedules?: DueSchedule[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PatchedSwitchesShape".
 */
export interface PatchedSwitchesShape {
  other_servers?: boolean;
  server_notes?: boolean;
}
export interface PersonaShape {
  id: number;
  name: string;
  answers_to_name?: boolean;
  instructions: string;
  trigger_words?: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "PreviewedCard".
 */
export interface PreviewedCard {
  graph: GraphShape;
  card: string;
  /**
   * A card's id or type.
   */
  trigger?: string;
  /**
   * Someone whose roles and level to start from.
   */
  member?: string | null;
  /**
   * Values for the answer's `inputs`, by name.
   */
  given?: {
    [k: string]: unknown;
  };
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Question".
 */
export interface Question {
  text: string;
  server: string;
  graph: GraphShape;
  /**
   * A custom command's name.
   */
  command?: string | null;
  /**
   * In place of `command`: it survives a renaming.
   */
  graph_id?: number;
  /**
   * Only steer a run under way; never start one.
   */
  steers?: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "QuestionText".
 */
export interface QuestionText {
  text: string;
}
export interface RankCardShape {
  theme?: ThemeEnum;
  color?: string;
  members_choose_color?: boolean;
  /**
   * 0 if there is no background.
   */
  background_bytes: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RegistrationState".
 */
export interface RegistrationState {
  state: RegistrationStateStateEnum;
  /**
   * Why Discord refused, and the fix.
   */
  detail: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ReviewShape".
 */
export interface ReviewShape {
  added: CardShape[];
  changed: ChangedCard[];
  removed: CardShape[];
  added_links: LinkShape[];
  removed_links: LinkShape[];
  reordered: CardShape[];
  problems: PlacedProblem[];
  warnings: PlacedProblem[];
  /**
   * The events that would go differently from the live graph.
   */
  rehearsal: RehearsalShape;
  rebuild: boolean;
  state: ProposalState;
  closed_by_you: boolean;
  changes_nothing: boolean;
  may_edit: boolean;
  can_apply: boolean;
  /**
   * The unsaved edits on screen that go live with it.
   */
  unsaved: Changes;
  /**
   * The unsaved edits on screen that it undoes or overwrites.
   */
  dropped: Changes;
  /**
   * The ids of cards on screen that block saving, with or without it.
   */
  unfinished: string[];
  notices: NoticeShape[];
  /**
   * The live version that this review was made against.
   */
  version: number;
  graph: GraphShape;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RewardRole".
 */
export interface RewardRole {
  role: string;
  name: string;
  /**
   * The lowest at which it can be earned.
   */
  level: number;
  /**
   * Why a sync cannot, or does not always, look after it.
   */
  note: string;
  action?: ActionEnum & string;
  /**
   * It is a row of a table in the first graph.
   */
  in_table?: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Rights".
 */
export interface Rights {
  /**
   * The owner may edit every server.
   */
  is_owner: boolean;
  /**
   * What anyone else may edit.
   */
  granted_servers: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RoleChoice".
 */
export interface RoleChoice {
  id: string;
  name: string;
  color: number;
  bot_can_give: boolean;
  /**
   * Why the bot cannot give it. Empty if it can.
   */
  obstacle: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RoleCount".
 */
export interface RoleCount {
  name: string;
  gained: number;
  lost: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "RunCounts".
 */
export interface RunCounts {
  /**
   * The run log of this graph. Add `&card=` for one card's runs.
   */
  log_url: string;
  cards: CardRunCount[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ServerDetail".
 */
export interface ServerDetail {
  id: string;
  name: string;
  roles: RoleChoice[];
  channels: ChannelChoice[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ServerSummary".
 */
export interface ServerSummary {
  id: string;
  name: string;
  team: string;
  has_bot: boolean;
  is_sandbox: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ServerTime".
 */
export interface ServerTime {
  /**
   * Such as Europe/Paris.
   */
  timezone?: string;
  schedules: DueSchedule[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SwitchesShape".
 */
export interface SwitchesShape {
  other_servers?: boolean;
  server_notes?: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SyncChoices".
 */
export interface SyncChoices {
  /**
   * Also take reward roles from members below their level, even if given by hand.
   */
  take_unearned?: boolean;
  /**
   * Instead, put back the roles that were synced between this import and its undo.
   */
  undone_import?: number;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "SyncPreview".
 */
export interface SyncPreview {
  members: number;
  roles: RoleCount[];
  examples: MemberChange[];
  /**
   * Why some roles are left as they are.
   */
  skipped: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TeamState".
 */
export interface TeamState {
  busy: Busy | null;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestInput".
 */
export interface TestInput {
  name: string;
  kind: FieldKind;
  label: string;
  help: string;
  required: boolean;
  default: unknown;
  /**
   * Another field, and then the values that it may have.
   */
  only_if: string[] | null;
  low?: number;
  high?: number;
  max_length?: number;
  choices?: FieldChoice[];
  /**
   * The bot gives this role, or writes in this channel.
   */
  acts?: boolean;
  takes_formula: boolean;
  /**
   * The type that its formula must give.
   */
  result_type?: string;
  /**
   * The field that lists what its formula may give.
   */
  allowed_in?: string;
  /**
   * The name may be that of a stored value.
   */
  stored?: boolean;
  /**
   * Most cards of its type leave it empty.
   */
  advanced: boolean;
  /**
   * For a name: the types that it may have.
   */
  holds?: string[];
  /**
   * For a list.
   */
  item?: SingleField;
  /**
   * A list whose rows are a level and a role.
   */
  is_level_table?: boolean;
  fewest?: number;
  most?: number;
  value: unknown;
  /**
   * A record's fields.
   */
  fields?: {
    [k: string]: unknown;
  }[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestedCard".
 */
export interface TestedCard {
  card: string;
  port: string;
  /**
   * Such as c5:2 for the second item of the loop c5. Empty outside loops.
   */
  iteration: string;
  result: string;
  text: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestedChat".
 */
export interface TestedChat {
  messages: TestedMessage[];
  /**
   * By id, whatever the messages mention.
   */
  names: {
    [k: string]: string;
  };
  /**
   * The form that is open.
   */
  form: {
    [k: string]: unknown;
  } | null;
  /**
   * The members who can press.
   */
  cast: string[];
  /**
   * Those that matter to a press.
   */
  roles: string[];
  /**
   * How long the next wait still takes, in words. Empty if none is left.
   */
  wait: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TestedMessage".
 */
export interface TestedMessage {
  number: number;
  /**
   * As Discord is sent it, with its edits.
   */
  body: {
    [k: string]: unknown;
  };
  /**
   * Its channel, or who alone sees it.
   */
  place: string;
  is_edited: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "Tried".
 */
export interface Tried {
  chat: TestedChat;
  trigger: string;
  inputs: TestInput[];
  event: string;
  path: TestedCard[];
  outcome: string[];
  /**
   * Whether some of the outcome is known not to happen.
   */
  fails: boolean;
  left_out: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "TypedFormula".
 */
export interface TypedFormula {
  graph: GraphShape;
  card: string;
  /**
   * A card's id or type.
   */
  trigger?: string;
  /**
   * Someone whose roles and level to start from.
   */
  member?: string | null;
  /**
   * Values for the answer's `inputs`, by name.
   */
  given?: {
    [k: string]: unknown;
  };
  formula: string;
}
export interface UndoneImport {
  id: number;
  file_name: string;
  created_at: string;
  state?: ImportState;
  mode?: ImportMode;
  members?: number;
  /**
   * How many rows were left out because they are bots.
   */
  bots?: number;
  /**
   * How many members have been written, or put back.
   */
  done?: number;
  can_undo: boolean;
  /**
   * What stays, because it was changed after the import.
   */
  notes: string[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "UsageSlice".
 */
export interface UsageSlice {
  calls: number;
  tokens: number;
  credits: number;
  label: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "UsageSummary".
 */
export interface UsageSummary {
  calls: number;
  tokens: number;
  credits: number;
  month: string;
  estimated_calls: number;
  failed_calls: number;
  cap: number | null;
  by_day: UsageSlice[];
  by_model: UsageSlice[];
  by_person: UsageSlice[];
  by_feature: UsageSlice[];
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "ValueShape".
 */
export interface ValueShape {
  /**
   * Such as member.points, server.pot, message.votes or speaker.mood.
   */
  name: string;
  type: ValueType;
  id: number;
  owner: OwnerEnum;
  type_label: string;
  /**
   * The form field for one entry.
   */
  input: FieldShape;
  used_by: GraphLink[];
  /**
   * How many entries it has.
   */
  count: number;
  /**
   * Only a value of the server has one.
   */
  entry: ValueEntry | null;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "VersionSummary".
 */
export interface VersionSummary {
  number: number;
  author: string | null;
  note: string;
  created_at: string;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "WebhookAddress".
 */
export interface WebhookAddress {
  has_address: boolean;
  /**
   * Only in the answer that makes it.
   */
  address: string;
}
export interface XpImportShape {
  id: number;
  file_name: string;
  created_at: string;
  state?: ImportState;
  mode?: ImportMode;
  members?: number;
  /**
   * How many rows were left out because they are bots.
   */
  bots?: number;
  /**
   * How many members have been written, or put back.
   */
  done?: number;
  can_undo: boolean;
}
/**
 * The shape of a request or an answer that is not a model.
 *
 * This interface was referenced by `Api`'s JSON-Schema
 * via the `definition` "XpUpload".
 */
export interface XpUpload {
  /**
   * Repeat it for several files. Each may be a zip.
   *
   * @minItems 1
   */
  file: string[];
}
