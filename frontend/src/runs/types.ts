import type { CardType, Graph, Link, Server } from "../editor/types";

export type Shown = { label: string; value: string };

/** One time that a card ran. `item` is its place in a loop. */
export type Pass = { item: string; port: string; answer: string; readings: Shown[] };

export type ReachedCard = { id: string; name: string; times: number; passes: Pass[] };

export type Result = {
  card: string;
  text: string;
  state: string;
  tone: string;
  why: string;
  due_at: string | null;
  ending: string;
};

export type RunProps = {
  event: string;
  at: string;
  timezone: string;
  title: string;
  version: number;
  isLive: boolean;
  logUrl: string;
  editorUrl: string;
  withheld: string;
  options: Shown[];
  graph: Graph;
  catalogue: CardType[];
  server: Server;
  links: Link[];
  cards: ReachedCard[];
  results: Result[];
};
