import { createContext, use } from "react";
import type { Card, CardType, EditorProps, Field, Server } from "./types";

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
    ({ ...unknown, type: card.type, fields: [], supplies: {} } as CardType)
  );
}

export const isBlank = (value: unknown) => value === undefined || value === null || value === "";

const UNITS: Record<string, string> = { s: "second", m: "minute", h: "hour", d: "day", w: "week" };

function showDuration(text: string): string {
  const [, count, unit = ""] = /^(\d+)([smhdw])$/.exec(text) ?? [];
  const style = { style: "unit", unit: UNITS[unit], unitDisplay: "long" } as const;
  return count ? Number(count).toLocaleString(document.documentElement.lang, style) : text;
}

export function showValue(field: Field, value: unknown, server: Server): string {
  // An id that the server no longer has says nothing to anyone. A name comes from an import.
  const missing = /^\d{15,}$/.test(String(value)) ? "?" : String(value).replace(/^[@#]/, "");
  const nameIn = (list: { id: string; name: string }[], fallback = missing) =>
    list.find((each) => each.id === value)?.name ?? fallback;
  if (field.kind === "placeholder") return `{${value}}`;
  if (field.kind === "duration") return showDuration(String(value));
  if (field.kind === "role") return `@${nameIn(server.roles)}`;
  if (field.kind === "channel") return `#${nameIn(server.channels, server.channel_names?.[String(value)])}`;
  return field.choices?.find((choice) => choice.value === value)?.label ?? String(value);
}

export function portLabel(port: string): string {
  return { next: gettext("then"), yes: gettext("yes"), no: gettext("no") }[port] ?? port;
}

/** Such as "Give role: @Veteran". */
export function cardName(card: Card, { catalogue, server }: Setting): string {
  const { label, fields } = typeOf(card, catalogue);
  const first = fields.find((field) => !isBlank(card.fields[field.name]));
  return first ? `${label}: ${showValue(first, card.fields[first.name], server).slice(0, 40)}` : label;
}
