export type Position = { x: number; y: number };
export type Card = { id: string; type: string; fields: Record<string, unknown>; position?: Position };
export type Link = { from: string; port: string; to: string };
export type Graph = { format: 1; kind: "reward" | "command"; cards: Card[]; links: Link[] };
export type Versioned = { version: number; graph: Graph };

export type Field = {
  name: string;
  kind:
    | "number"
    | "text"
    | "template"
    | "choice"
    | "role"
    | "channel"
    | "duration"
    | "placeholder"
    | "color"
    | "boolean";
  label: string;
  help: string;
  required: boolean;
  default: unknown;
  /** It applies only while this other field has this value. */
  only_if: [string, string] | null;
  low?: number;
  high?: number;
  max_length?: number;
  choices?: { value: string; label: string }[];
  /** The bot gives this role, or writes in this channel. */
  acts?: boolean;
};

export type CardType = {
  type: string;
  category: "trigger" | "condition" | "action";
  label: string;
  help: string;
  icon: string;
  ports: string[];
  fields: Field[];
  supplies: Record<string, string>;
};

export type Server = {
  id: string;
  name: string;
  roles: { id: string; name: string; color: number; bot_can_give: boolean }[];
  channels: { id: string; name: string; holds_messages: boolean; bot_can_write: boolean }[];
  /** Names for channels that were already chosen. `channels` leaves out those that are hidden or archived. */
  channel_names?: Record<string, string>;
};

export type Problem = { card: string | null; field: string | null; code: string; message: string };
export type Findings = { problems: Problem[]; warnings: Problem[] };
export type Notice = { text: string; button: string; url: string; patch: unknown };

export type EditorProps = Versioned & {
  id: number;
  title: string;
  team: string;
  user: { id: number; isOwner: boolean };
  server: Server;
  canEdit: boolean;
  commandPath?: string;
  catalogue: CardType[];
  placeholders: Record<string, string>;
  back?: { url: string; label: string };
  command?: string | number;
};
