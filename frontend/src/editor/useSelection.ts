import { useMemo, useState } from "react";
import { linkId } from "./edits";
import { nodesOf } from "./pieces";
import type { Graph } from "./types";

/** The cards, notes, groups and links that are selected. */
export function useSelection(graph: Graph, first: string[]) {
  const [state, setState] = useState({ ids: first, focus: 0 });
  // Undo, or a teammate's save, may have taken some away.
  const ids = useMemo(() => {
    const present = new Set(state.ids.length ? [...nodesOf(graph), ...graph.links.map(linkId)] : []);
    return state.ids.every((id) => present.has(id)) ? state.ids : state.ids.filter((id) => present.has(id));
  }, [graph, state.ids]);

  function change(changes: { id: string; selected: boolean }[]) {
    setState((old) => {
      const next = new Set(old.ids);
      for (const { id, selected } of changes) selected ? next.add(id) : next.delete(id);
      return { ids: [...next], focus: 0 };
    });
  }

  return {
    ids,
    only: ids.length === 1 ? ids[0] : undefined,
    /** Each new value moves the keyboard's focus into the form of what is selected. */
    focus: state.focus,
    change,
    toggle: (id: string) => change([{ id, selected: !ids.includes(id) }]),
    set: (ids: string[]) => setState({ ids, focus: 0 }),
    enter: (id: string) => setState((old) => ({ ids: [id], focus: old.focus + 1 })),
  };
}

export type Selection = ReturnType<typeof useSelection>;
