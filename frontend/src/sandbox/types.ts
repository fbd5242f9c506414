export type Named = { id: string; name: string };
export type Person = Named & {
  is_bot: boolean;
  roles: string[];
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
  choices?: Choice[];
};

export type Command = { path: string; description: string; options: CommandOption[] };

export type Embed = {
  author?: { name: string };
  title?: string;
  description?: string;
  color?: number;
  fields?: { name: string; value: string }[];
  footer?: { text: string };
};

export type Message = {
  id: string;
  author: Named & { is_bot: boolean };
  content: string;
  embeds: Embed[];
  attachments: { filename: string; text?: string }[];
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
  channels: Named[];
  dm_count: number;
  roles: (Named & { color: number })[];
  people: Person[];
  system: System | null;
  messages: Message[];
  typing: boolean;
  commands: Command[];
};
