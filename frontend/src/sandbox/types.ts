import type { Emoji, MessageBody } from "../shared/DiscordMessage";

export type Named = { id: string; name: string };
export type Person = Named & {
  is_bot: boolean;
  roles: string[];
  account_name: string;
  timed_out_until: string | null;
  voice: string | null;
  muted: boolean;
  deafened: boolean;
  boosting: boolean;
  dms_closed: boolean;
  uses_pluralkit: boolean;
};
export type System = { name: string; members: { name: string; tag: string; autoproxy: boolean }[] };
export type Choice = { name: string; value: string | number };

export type CommandOption = {
  type: number;
  name: string;
  description: string;
  required?: boolean;
  autocomplete?: boolean;
  max_length?: number;
  min_value?: number;
  max_value?: number;
  choices?: Choice[];
};

export type Command = { path: string; description: string; options: CommandOption[] };

export type Channel = Named & { kind: "text" | "voice" | "thread"; private: boolean; closed: boolean };

type TextInput = {
  custom_id: string;
  style: number;
  required?: boolean;
  min_length?: number;
  max_length?: number;
  placeholder?: string;
  value?: string;
};
export type Form = { title: string; components: { label: string; component: TextInput }[] };
/** What the bot first answered a command, a button or a menu with. */
export type Answer = { interaction: string; form: Form | null };

export type Message = MessageBody & {
  id: string;
  author: Named & { is_bot: boolean };
  content: string;
  notice: "pin" | "thread" | null;
  reactions: { written: string; emoji: Emoji; count: number; mine: boolean }[];
  edited: boolean;
  pinned: boolean;
  can_delete: boolean;
  attachments: { filename: string; text?: string; picture?: string; description?: string }[];
  at: string;
  private: boolean;
  loading: boolean;
  is_my_repost: boolean;
  command: { user: string; path: string } | null;
  reply_to: { author: string; content: string } | null;
};

/** The server as one person sees it, in one channel. */
export type View = {
  person: string;
  channel: string;
  channels: Channel[];
  afk_channel: string | null;
  dm_count: number;
  roles: (Named & { color: number })[];
  people: Person[];
  system: System | null;
  messages: Message[];
  typing: boolean;
  commands: Command[];
};

/** The whole server, for the window that edits it. */
export type Setup = {
  roles: (Named & { color: number; managed: boolean })[];
  channels: Channel[];
  afk_channel: string | null;
  people: Person[];
  real_servers: Named[];
};
