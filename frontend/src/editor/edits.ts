import { isBlank } from "./setting";
import type { Card, Graph, Link, Position } from "./types";

export const linkId = (link: Link) => JSON.stringify([link.from, link.port, link.to]);

export const highestCardNumber = (graph: Graph) =>
  Math.max(0, ...graph.cards.map((card) => Number(/^c(\d{1,9})$/.exec(card.id)?.[1] ?? 0)));

export const addCard = (graph: Graph, card: Card): Graph => ({ ...graph, cards: [...graph.cards, card] });

export function setField(graph: Graph, cardId: string, name: string, value: unknown): Graph {
  const change = (card: Card) => {
    const { [name]: _old, ...others } = card.fields;
    return { ...card, fields: isBlank(value) ? others : { ...card.fields, [name]: value } };
  };
  return { ...graph, cards: graph.cards.map((card) => (card.id === cardId ? change(card) : card)) };
}

export function moveCards(graph: Graph, places: Map<string, Position>): Graph {
  const move = (card: Card) => (places.has(card.id) ? { ...card, position: places.get(card.id) } : card);
  return { ...graph, cards: graph.cards.map(move) };
}

export function connect(graph: Graph, link: Link): Graph {
  return graph.links.some((each) => linkId(each) === linkId(link))
    ? graph
    : { ...graph, links: [...graph.links, link] };
}

export function remove(graph: Graph, cardIds: string[], linkIds: string[] = []): Graph {
  const stays = (link: Link) =>
    !cardIds.includes(link.from) && !cardIds.includes(link.to) && !linkIds.includes(linkId(link));
  return {
    ...graph,
    cards: graph.cards.filter((card) => !cardIds.includes(card.id)),
    links: graph.links.filter(stays),
  };
}

/** This card, and every card that leads to it. */
export function upstream(graph: Graph, cardId: string): Set<string> {
  const found = new Set([cardId]);
  for (const id of found) for (const link of graph.links) if (link.to === id) found.add(link.from);
  return found;
}
