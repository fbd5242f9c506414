import { useEffect, useState } from "react";
import { useSetting } from "../editor/setting";
import type { Graph } from "../editor/types";
import { api } from "../shared/api";
import { type Impact, ImpactReport } from "./ImpactReport";
import { couldNotRehearse } from "./useImpactCheck";

/** For a window that is about to make `graph` live. Only someone who may edit is told about real members. */
export function useImpactOf(graph: Graph | undefined) {
  const { id, canEdit } = useSetting();
  const [answered, setAnswered] = useState<{ graph: Graph; impact?: Impact; error?: string }>();
  useEffect(() => {
    if (!graph || !canEdit) return;
    let wanted = true;
    api<Impact>("POST", `graphs/${id}/impact/`, { graph }).then(
      (impact) => wanted && setAnswered({ graph, impact }),
      (failure: Error) => wanted && setAnswered({ graph, error: couldNotRehearse(failure.message) }),
    );
    return () => {
      wanted = false;
    };
  }, [id, canEdit, graph]);

  const pending = Boolean(graph && canEdit && answered?.graph !== graph);
  const { impact, error } = (answered?.graph === graph && answered) || {};
  const report = (
    <>
      {pending && <p className="muted">{gettext("Checking every member…")}</p>}
      {error && <p className="notice warning">{error}</p>}
      {impact && <ImpactReport impact={impact} />}
    </>
  );
  return { impact, pending, report };
}
