import { useEffect, useMemo, useState } from "react";
import { api } from "../shared/api";
import type { Findings, Graph, Notice } from "./types";

export const TYPING_PAUSE_MS = 200;

/** The graph without its positions, as JSON, so that dragging asks the server nothing. */
export const useSense = (graph: Graph) =>
  useMemo(() => JSON.stringify(graph, (key, value) => (key === "position" ? undefined : value)), [graph]);

/** What the server says about the graph on screen. It is asked again when `revision` changes. */
export function useCheck(graphId: number, graph: Graph, revision: number) {
  const [checked, setChecked] = useState<Findings & { notices: Notice[] }>({ problems: [], warnings: [], notices: [] });
  const sense = useSense(graph);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `revision` is here only to ask again
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const found = await api<typeof checked>("POST", `graphs/${graphId}/check/`, { graph: JSON.parse(sense) }).catch(
        (error) => ({ problems: error.body.problems ?? [], warnings: [], notices: [] }),
      );
      if (wanted) setChecked(found);
    }, TYPING_PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [graphId, sense, revision]);

  return checked;
}
