import type * as Api from "../shared/apiTypes";
export type Position = Api.PositionShape;
/** The API always sends the parts that a request may leave out. */
export type Card = Api.CardShape & Required<Pick<Api.CardShape, "fields">>;
export type Link = Required<Api.LinkShape>;
export type Note = Api.NoteShape;
export type Group = Api.GroupShape;
export type Graph = Required<Pick<Api.GraphShape, "format" | "kind">> & {
  cards: Card[];
  links: Link[];
  notes?: Note[];
  groups?: Group[];
};
/** Where a new card goes: after a port, which is in a link if it has `to`, and at a place on the canvas. */
export type Spot = Partial<Link> & { at?: Position };
export type Versioned = { version: number; graph: Graph };

export type Field = Omit<Api.TestInput, "value">;

export type CardType = {
  type: string;
  category: "trigger" | "condition" | "action";
  label: string;
  help: string;
  icon: string;
  ports: string[];
  /** A list field that has a further port for each row, named by its text or, with `numbers_ports`, by its place. */
  ports_from: string;
  numbers_ports: boolean;
  fields: Field[];
  supplies: Record<string, string>;
  topic?: string;
  /** Other words by which the palette finds it. */
  search_words?: string;
  /** It writes a message, or has or opens a form. */
  has_preview?: boolean;
};

export type Server = Api.ServerDetail & {
  /** Names for channels that were already chosen. `channels` leaves out those that are hidden or archived. */
  channel_names?: Record<string, string>;
};

/** What the Test panel's form says. */
export type MadeUpEvent = { trigger: string; member: string | null; given: Record<string, unknown> };

export type Problem = Api.ProblemShape;
export type Findings = Api.Findings;
export type Notice = Api.NoticeShape;

export type EditorProps = Versioned & {
  id: number;
  title: string;
  enabled: boolean;
  team: string;
  user: { id: number; isOwner: boolean };
  server: Server;
  canEdit: boolean;
  commandPath?: string;
  catalogue: CardType[];
  topics: Api.FieldChoice[];
  placeholders: Record<string, string>;
  back?: { url: string; label: string };
  command?: string | number;
};
