// The graph on screen and its undo history, as edits and saved versions change them.
import { placeNewCards } from "./layout";
import { type Clash, mergeGraphs, type Side, sameGraph } from "./merge";
import type { Card, CardType, Graph, Versioned } from "./types";

const UNDO_STEPS = 200;

export type State = {
  catalogue: CardType[];
  past: Graph[];
  graph: Graph;
  future: Graph[];
  /** Edits with the same name in a row, such as typing in one field, are undone together. */
  lastEdit?: string;
  /** The saved version that the edits are on top of. */
  base: Versioned;
  /** A later version, held back until each of its `clashes` with the edits has a choice. */
  newer?: Versioned;
  clashes: Clash[];
  choices: Record<string, Side>;
  /** The version before the last merge into unsaved edits. */
  mergedSince?: number;
  /** Saves on top of `base` whose answers were lost. */
  unanswered?: Graph[];
  isRestored?: boolean;
};

export const isEdited = ({ graph, base }: State) => !sameGraph(graph, base.graph);

export function opened({ version, graph }: Versioned, catalogue: CardType[]): State {
  const placed = placeNewCards(graph);
  return { catalogue, past: [], graph: placed, future: [], base: { version, graph: placed }, clashes: [], choices: {} };
}

export function withEdit(state: State, graph: Graph, name?: string): State {
  if (graph === state.graph) return state;
  const past = name && name === state.lastEdit ? state.past : [...state.past.slice(-UNDO_STEPS), state.graph];
  return { ...state, past, graph: placeNewCards(graph), future: [], lastEdit: name };
}

export function undone(state: State): State {
  const graph = state.past.at(-1);
  const future = [state.graph, ...state.future];
  return graph ? { ...state, past: state.past.slice(0, -1), graph, future, lastEdit: undefined } : state;
}

export function redone(state: State): State {
  const [graph, ...future] = state.future;
  return graph ? { ...state, past: [...state.past, state.graph], graph, future, lastEdit: undefined } : state;
}

/** Two people who add a card after the same one are given the same place for it, so mine is placed again. */
function uncovered(graph: Graph, theirs: Graph): Graph {
  const saved = new Set(theirs.cards.map((card) => card.id));
  const taken = new Set(theirs.cards.map((card) => JSON.stringify(card.position)));
  const covers = (card: Card) => !saved.has(card.id) && taken.has(JSON.stringify(card.position));
  const cards = graph.cards.map((card) => (covers(card) ? { ...card, position: undefined } : card));
  return placeNewCards({ ...graph, cards });
}

/** The history is merged too, so that Undo takes back only my own edits. */
function rebased(state: State, newer: Versioned, choose: (clash: Clash) => Side): State {
  // Merged with no edits, it keeps the places that this page gave to cards that have none.
  const theirs = placeNewCards(mergeGraphs(state.base.graph, state.base.graph, newer.graph, state.catalogue, choose));
  const graph = isEdited(state)
    ? uncovered(mergeGraphs(state.base.graph, state.graph, theirs, state.catalogue, choose), theirs)
    : theirs;
  const steps = (graphs: Graph[]) =>
    graphs
      .map((each) =>
        uncovered(
          mergeGraphs(state.base.graph, each, theirs, state.catalogue, () => "theirs"),
          theirs,
        ),
      )
      .filter((each, index, all) => !sameGraph(each, all[index - 1] ?? graph));
  return {
    catalogue: state.catalogue,
    past: steps(state.past.toReversed()).toReversed(),
    graph,
    future: steps(state.future),
    base: { version: newer.version, graph: theirs },
    clashes: [],
    choices: {},
    mergedSince: isEdited(state) ? (state.mergedSince ?? state.base.version) : undefined,
    isRestored: state.isRestored,
  };
}

/** Merges `newer` as soon as nothing is left to ask. */
export function settled(state: State): State {
  if (!state.newer) return state;
  const clashes: Clash[] = [];
  function choose(clash: Clash) {
    if (!state.choices[clash.key]) clashes.push(clash);
    return state.choices[clash.key] ?? "mine";
  }
  mergeGraphs(state.base.graph, state.graph, state.newer.graph, state.catalogue, choose);
  return clashes.length ? { ...state, clashes } : rebased(state, state.newer, choose);
}

/** A version that this person made another way, such as Apply. It replaces the screen, and can be undone. */
export function withOwnVersion(state: State, { version, graph }: Versioned): State {
  const next = withEdit(state.newer ? rebased(state, state.newer, () => "theirs") : state, graph);
  return withSaved(next, { version, graph: next.graph });
}

export const withSaved = (state: State, base: Versioned): State => ({
  ...state,
  base,
  lastEdit: undefined,
  mergedSince: undefined,
  unanswered: undefined,
  isRestored: false,
});
