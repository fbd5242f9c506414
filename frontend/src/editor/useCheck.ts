import { useEffect, useMemo, useState } from "react";
import { api } from "../shared/api";
import type { Findings, Graph, Notice } from "./types";

const TYPING_PAUSE_MS = 200;

/** What the server says about the graph on screen. It is asked again when `revision` changes. */
export function useCheck(graphId: number, graph: Graph, revision: number) {
  const [checked, setChecked] = useState<Findings & { notices: Notice[] }>({ problems: [], warnings: [], notices: [] });
  // Where cards are drawn does not matter, so dragging asks nothing.
  const sense = useMemo(() => JSON.stringify(graph, (key, value) => (key === "position" ? undefined : value)), [graph]);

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
