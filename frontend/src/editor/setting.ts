import { createContext, use } from "react";
import { cronInWords } from "./fields/cron";
import { rowsOf, withoutFiller } from "./ports";
import type { Card, CardType, EditorProps, Field, Server } from "./types";

export { portLabel } from "./ports";

/** What stays the same while the graph is edited, so that a keystroke does not redraw every card. */
export type Setting = Omit<EditorProps, "graph" | "version"> & {
  addPlaceholders: (added: Record<string, string>) => void;
};

export const SettingContext = createContext<Setting | null>(null);

export const useSetting = () => use(SettingContext) as Setting;

/** A model may name a card that does not exist, and it still has to be drawn. */
export function typeOf(card: Pick<Card, "type">, catalogue: CardType[]): CardType {
  const unknown = { category: "action", label: card.type, help: "", icon: "❓", ports: ["next"] };
  return (
    catalogue.find((each) => each.type === card.type) ??
    ({ ...unknown, type: card.type, ports_from: "", numbers_ports: false, fields: [], supplies: {} } as CardType)
  );
}

export const isBlank = (value: unknown) => rowsOf(value).length === 0;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  Boolean(value) && typeof value === "object" && !Array.isArray(value);

export const partsOf = (value: unknown) => (isRecord(value) ? value : {});

export const hasPlaceholder = (text: string) => /\{[^{}\s]+\}/.test(text);

/** For a field that holds either a plain value or a formula. The server tells them apart in the same way. */
export function isFormula(field: Field, value: unknown): boolean {
  if (!field.takes_formula || typeof value !== "string") return false;
  return field.kind === "role" || field.kind === "channel" ? hasPlaceholder(value) : /[{(*/%×÷]|\w\s*[-+]/.test(value);
}

/** False for a field that belongs to another choice in one of the card's other fields. */
export function applies(field: Field, card: Card, type: CardType): boolean {
  const owner = type.fields.find(({ allowed_in }) => allowed_in === field.name);
  if (owner) return isFormula(owner, card.fields[owner.name]);
  const [name, ...values] = field.only_if ?? [];
  const other = type.fields.find((each) => each.name === name);
  return !other || (values.includes(String(card.fields[other.name] ?? other.default)) && applies(other, card, type));
}

/** A formula that is just a role or a channel is stored as Discord's markup. */
export function withMentionsNamed(text: string, server: Server): string {
  const [, sigil, id] = /^<(@&|#)(\d+)>$/.exec(text) ?? [];
  const found = (sigil === "#" ? server.channels : server.roles).find((each) => each.id === id);
  return found ? `${sigil?.[0]}${found.name}` : text;
}

const UNITS: Record<string, string> = { s: "second", m: "minute", h: "hour", d: "day", w: "week" };

function showDuration(text: string): string {
  const [, count, unit = ""] = /^(\d+)([smhdw])$/.exec(text) ?? [];
  const style = { style: "unit", unit: UNITS[unit], unitDisplay: "long" } as const;
  return count ? Number(count).toLocaleString(document.documentElement.lang, style) : text;
}

export function showValue(field: Field, value: unknown, server: Server): string {
  if (field.item)
    return rowsOf(value)
      .map((row) => showValue(field.item as Field, row, server))
      .join(", ");
  if (field.kind === "record") return showRecord(field.fields as Field[], partsOf(value), server);
  if (field.kind === "formula" || field.kind === "operand") return withMentionsNamed(String(value), server);
  if (isFormula(field, value)) return String(value);
  // An id that the server no longer has says nothing to anyone. A name comes from an import.
  const missing = /^\d{15,}$/.test(String(value)) ? "?" : String(value).replace(/^[@#]/, "");
  const nameIn = (list: { id: string; name: string }[], fallback = missing) =>
    list.find((each) => each.id === value)?.name ?? fallback;
  if (["placeholder", "who", "message", "value_name"].includes(field.kind))
    return `{${String(value).replace(/[{}]/g, "")}}`;
  if (field.kind === "boolean") return value ? gettext("yes") : gettext("no");
  if (field.kind === "cron") return cronInWords(String(value));
  if (field.kind === "duration") return showDuration(String(value));
  if (field.kind === "role") return `@${nameIn(server.roles)}`;
  if (field.kind === "channel") return `#${nameIn(server.channels, server.channel_names?.[String(value)])}`;
  return field.choices?.find((choice) => choice.value === value)?.label ?? withoutFiller(String(value));
}

function showRecord(fields: Field[], parts: Record<string, unknown>, server: Server): string {
  return fields
    .filter(({ name }) => !isBlank(parts[name]) && parts[name] !== false)
    .map((part) => (part.kind === "boolean" ? part.label : showValue(part, parts[part.name], server)))
    .join(" · ");
}

/** Such as "Give role: @Veteran". */
export function cardName(card: Card, { catalogue, server }: Setting): string {
  const { label, fields } = typeOf(card, catalogue);
  const first = fields.find((field) => !isBlank(card.fields[field.name]));
  return first ? `${label}: ${showValue(first, card.fields[first.name], server).slice(0, 40)}` : label;
}
