import { type ReactNode, useMemo } from "react";
import type * as Api from "../shared/apiTypes";
import { fill } from "../shared/text";
import { useRefresh } from "../shared/useRefresh";
import { useResource } from "../shared/useResource";
import "./runCounts.css";

/** For each card that ran in the last 30 days: how often it ran and failed, as links to those runs. */
export function useRunCounts(graphId: number): Map<string, ReactNode> {
  const { data, reload } = useResource<Api.RunCounts>(`graphs/${graphId}/run-counts/`);
  useRefresh(reload);
  // As text, so that a refresh which changes nothing redraws no card.
  const counts = JSON.stringify(data?.cards ?? []);
  const logUrl = data?.log_url ?? "";
  // A card whose numbers stand still keeps its element, while others change.
  const drawn = useMemo(() => ({ logUrl, byCount: new Map<string, ReactNode>() }), [logUrl]);
  return useMemo(() => {
    const [earlier, footers] = [drawn.byCount, new Map<string, ReactNode>()];
    drawn.byCount = new Map();
    for (const count of JSON.parse(counts) as Api.CardRunCount[]) {
      const key = JSON.stringify(count);
      const footer = earlier.get(key) ?? <RunCount {...count} logUrl={drawn.logUrl} />;
      drawn.byCount.set(key, footer);
      footers.set(count.card, footer);
    }
    return footers;
  }, [counts, drawn]);
}

function RunCount({ card, ran, failed, logUrl }: Api.CardRunCount & { logUrl: string }) {
  const url = `${logUrl}&card=${encodeURIComponent(card)}`;
  const counted = (count: number) => ({ count: count.toLocaleString(document.documentElement.lang) });
  return (
    <span className="run-count nodrag" title={gettext("In the last 30 days")}>
      <a href={url}>{fill(gettext("ran %(count)s"), counted(ran))}</a>
      {failed > 0 && (
        <>
          ,{" "}
          <a className="run-count-failed" href={`${url}&failed=on`}>
            {fill(gettext("failed %(count)s"), counted(failed))}
          </a>
        </>
      )}
    </span>
  );
}
