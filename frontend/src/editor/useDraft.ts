import { useEffect, useMemo, useRef, useState } from "react";
import { ApiError, api } from "../shared/api";
import { useTeamEvents } from "../shared/live";
import { highestCardNumber } from "./edits";
import { placeNewCards } from "./layout";
import type { EditorProps, Graph, Versioned } from "./types";

const UNDO_STEPS = 200;

type State = {
  past: Graph[];
  graph: Graph;
  future: Graph[];
  /** Edits with the same name in a row, such as typing in one field, are undone together. */
  lastEdit?: string;
  /** The saved version that the edits started from. */
  base: Versioned;
  /** A teammate's later version, held back because there are unsaved edits. */
  newer?: Versioned;
};

const isEdited = ({ graph, base }: State) =>
  graph !== base.graph && JSON.stringify(graph) !== JSON.stringify(base.graph);

function withEdit(state: State, graph: Graph, name?: string): State {
  if (graph === state.graph) return state;
  const past = name && name === state.lastEdit ? state.past : [...state.past.slice(-UNDO_STEPS), state.graph];
  return { ...state, past, graph: placeNewCards(graph), future: [], lastEdit: name };
}

function withVersion(state: State, { version, graph }: Versioned): State {
  const next = withEdit(state, graph);
  return { ...next, base: { version, graph: next.graph }, newer: undefined };
}

/** The graph on screen, its undo history, and how it stands to the saved one. */
export function useDraft(props: EditorProps) {
  const path = `graphs/${props.id}/`;
  const [state, setState] = useState<State>(() => {
    const graph = placeNewCards(props.graph);
    return { past: [], graph, future: [], base: { version: props.version, graph } };
  });
  const edited = useMemo(() => isEdited(state), [state]);
  const highest = useRef(props.highestCardNumber);
  highest.current = Math.max(highest.current, highestCardNumber(state.graph));
  // Our own save is announced too, perhaps before its answer arrives.
  const saving = useRef<Promise<unknown>>(Promise.resolve());

  async function catchUp() {
    await saving.current;
    const live = await api<Versioned>("GET", path);
    highest.current = Math.max(highest.current, highestCardNumber(live.graph));
    setState((old) =>
      live.version <= old.base.version ? old : isEdited(old) ? { ...old, newer: live } : withVersion(old, live),
    );
  }

  useTeamEvents(props.team, ({ topic, graph }) => {
    if (topic === "connected" || (topic === "graph" && graph === props.id)) catchUp().catch(console.warn);
  });

  useEffect(() => {
    if (!edited) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [edited]);

  async function store(request: Promise<unknown>) {
    saving.current = request.catch(() => {});
    await request.catch(async (error) => {
      if (error instanceof ApiError && error.status === 409) await catchUp();
      throw error;
    });
  }

  return {
    ...state,
    edited,
    catchUp,
    newCardId: () => `c${++highest.current}`,
    edit: (change: (graph: Graph) => Graph, name?: string) => setState((old) => withEdit(old, change(old.graph), name)),
    undo: () =>
      setState((old) => {
        const graph = old.past.at(-1);
        const future = [old.graph, ...old.future];
        return graph ? { ...old, past: old.past.slice(0, -1), graph, future, lastEdit: undefined } : old;
      }),
    redo: () =>
      setState((old) => {
        const [graph, ...future] = old.future;
        return graph ? { ...old, past: [...old.past, old.graph], graph, future, lastEdit: undefined } : old;
      }),
    /** Edits made while the request is under way stay, as unsaved. */
    save: () =>
      store(
        api<Versioned>("PUT", path, { version: state.base.version, graph: state.graph }).then(({ version }) =>
          setState((old) => ({ ...old, base: { version, graph: state.graph }, newer: undefined, lastEdit: undefined })),
        ),
      ),
    /** For a request that saves a new version, which then replaces the screen. */
    adopt: (request: Promise<Versioned>) => store(request.then((saved) => setState((old) => withVersion(old, saved)))),
    takeTheirs: () => setState((old) => (old.newer ? withVersion(old, old.newer) : old)),
    keepMine: () => setState((old) => ({ ...old, base: old.newer ?? old.base, newer: undefined })),
  };
}

export type Draft = ReturnType<typeof useDraft>;
