export type Option = {
  name: string;
  description: string;
  type: string;
  required: boolean;
  choices: string[];
  min_value: number | null;
  max_value: number | null;
};

export type Command = {
  id: number | null;
  name: string;
  description: string;
  enabled: boolean;
  mode: "simple" | "graph";
  graph: number | null;
  options: Option[];
  reply: string;
  private: boolean;
  anonymous: boolean;
  embed: boolean;
  embed_title: string;
  embed_color: string;
  /** Text while it is typed. */
  cooldown_seconds: number | string;
  cooldown_is_shared: boolean;
  allowed_roles: string[];
  blocked_roles: string[];
  warning: string;
  waits?: number;
};

export type Role = { id: string; name: string };

/** As the API gives them: messages, or more of these by field name or by place in a list. */
export type Errors = Record<string, unknown>;
