// The names that join a button, a menu or "Show form" to the trigger that handles it.
import { rowsOf } from "./ports";
import { partsOf } from "./setting";
import type { Card, Graph } from "./types";

/** `type` is that of the trigger, and `field` is where the other card has the name. */
export type Handler = { type: string; name: string; field: string };

const nameIn = (parts: Record<string, unknown>) => String(parts.name ?? "").trim();

function neededBy({ type, fields }: Card): Handler[] {
  const buttons = rowsOf(fields.buttons).map(partsOf);
  return [
    ...buttons
      .filter(({ url }) => !url)
      .map((button) => ({ type: "button_pressed", name: nameIn(button), field: "buttons" })),
    { type: "menu_chosen", name: nameIn(partsOf(fields.menu)), field: "menu" },
    { type: "form_submitted", name: type === "show_form" ? nameIn(fields) : "", field: "name" },
  ].filter(({ name }) => /^[\p{L}\p{N}_-]{1,30}$/u.test(name));
}

const isIn = (graph: Graph, { type, name }: Handler) =>
  graph.cards.some((card) => card.type === type && nameIn(card.fields) === name);

export function unhandled(card: Card, graph: Graph): Handler[] {
  const missing = neededBy(card).filter((handler) => !isIn(graph, handler));
  return [...new Map(missing.map((each) => [`${each.type} ${each.name}`, each])).values()];
}

/** What this card's own name field can be. Those that nothing handles yet come first. */
export function namesFor(card: Card, graph: Graph): string[] {
  const forms = graph.cards.filter(({ type }) => type === "form_submitted").map(({ fields }) => nameIn(fields));
  const needed = graph.cards
    .flatMap(neededBy)
    .filter(({ type }) => type === card.type)
    .toSorted((a, b) => Number(isIn(graph, a)) - Number(isIn(graph, b)));
  return [...new Set(card.type === "show_form" ? forms : needed.map(({ name }) => name))].filter(Boolean);
}
