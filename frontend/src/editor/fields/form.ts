import type * as Api from "../../shared/apiTypes";
import type { Origins } from "../ports";
import type { Card, Field, MadeUpEvent, Server } from "../types";

/** What a form's fields need to know beyond their own values. */
export type Form = Partial<Api.Names> & {
  server: Server;
  /** For the ids in member fields. */
  memberNames?: Record<string, string>;
  /** What the card's own name field can be: the graph's buttons, menus or forms. */
  ownNames?: string[];
  isInRecord?: boolean;
  /** Only in a card's form. `sense` is the graph on screen, as JSON. */
  editing?: { graphId: number; card: Card; sense: string; event: MadeUpEvent; options: string[] };
};

/** What joins a control to its label and its notes. */
export type Wiring = { id: string; "aria-invalid": boolean; "aria-describedby": string };

export type ControlProps = {
  field: Field;
  form: Form;
  value: unknown;
  wiring: Wiring;
  /** A list also says where each of its rows came from. */
  onChange: (value: unknown, origins?: Origins) => void;
};

export const fits = (field: Field, { type }: Api.NameShape) => !field.holds || field.holds.includes(type);

export const textOf = (value: unknown) => String(value ?? "");
