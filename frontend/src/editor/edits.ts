import { noteNode, ungroup } from "./annotations";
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

/** Notes too, by their ids on the canvas. */
export function moveCards(graph: Graph, places: Map<string, Position>): Graph {
  const move = <T>(part: T, to?: Position) => (to ? { ...part, position: { x: to.x, y: to.y } } : part);
  const notes = graph.notes?.map((note) => move(note, places.get(noteNode(note.id))));
  return { ...graph, cards: graph.cards.map((card) => move(card, places.get(card.id))), notes };
}

export function connect(graph: Graph, link: Link): Graph {
  return graph.links.some((each) => linkId(each) === linkId(link))
    ? graph
    : { ...graph, links: [...graph.links, link] };
}

/** Notes and groups too, by their ids on the canvas. A group's cards stay. */
export function remove(graph: Graph, cardIds: string[], linkIds: string[] = []): Graph {
  const stays = (link: Link) =>
    !cardIds.includes(link.from) && !cardIds.includes(link.to) && !linkIds.includes(linkId(link));
  return {
    ...ungroup(graph, cardIds),
    notes: graph.notes?.filter((note) => !cardIds.includes(noteNode(note.id))),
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

/** This card, and every card that follows it. */
export function downstream(graph: Graph, cardId: string): Set<string> {
  const found = new Set([cardId]);
  for (const id of found) for (const link of graph.links) if (link.from === id) found.add(link.to);
  return found;
}

/** The card takes the link's turn among those of its port, and leads on by its own `port`. */
export function insertInLink(graph: Graph, link: Link, cardId: string, port: string): Graph {
  const halves = [
    { ...link, to: cardId },
    { from: cardId, port, to: link.to },
  ];
  return { ...graph, links: graph.links.flatMap((each) => (linkId(each) === linkId(link) ? halves : [each])) };
}
