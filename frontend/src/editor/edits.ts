import { isBlank } from "./setting";
import type { Card, Graph, Link, Position } from "./types";

export const linkId = (link: Link) => JSON.stringify([link.from, link.port, link.to]);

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

/** Swaps a link with the one before it on the same port. */
export function runEarlier(graph: Graph, link: Link): Graph {
  const at = graph.links.findIndex((each) => linkId(each) === linkId(link));
  const before = graph.links.findLastIndex(
    (each, index) => index < at && each.from === link.from && each.port === link.port,
  );
  return before < 0 ? graph : { ...graph, links: graph.links.toSpliced(at, 1).toSpliced(before, 0, link) };
}

/** Adds another graph's cards under new `ids`. They keep their places only on an empty canvas. */
export function bringIn(graph: Graph, other: Graph, ids: Map<string, string>): Graph {
  const renamed = (id: string) => ids.get(id) ?? id;
  const cards = other.cards.map(({ position, ...card }) => ({
    ...card,
    id: renamed(card.id),
    position: graph.cards.length ? undefined : position,
  }));
  const links = other.links.map((link) => ({ ...link, from: renamed(link.from), to: renamed(link.to) }));
  return { ...graph, cards: [...graph.cards, ...cards], links: [...graph.links, ...links] };
}
