import type * as Api from "../shared/apiTypes";
export type Option = Required<Api.CommandOption>;

export type Command = Required<Omit<Api.Command, "id" | "options" | "cooldown_seconds" | "waits">> & {
  id: number | null;
  options: Option[];
  /** Text while it is typed. */
  cooldown_seconds: number | string;
  waits?: number;
};

export type Role = Api.RoleChoice;

/** As the API gives them: messages, or more of these by field name or by place in a list. */
export type Errors = Record<string, unknown>;
