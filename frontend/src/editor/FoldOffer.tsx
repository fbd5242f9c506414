import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useTabState } from "../shared/useTabState";
import { remove } from "./edits";
import { useSetting } from "./setting";
import type { Graph } from "./types";
import { useAnswer } from "./useAnswer";
import { useSense } from "./useCheck";
import type { Draft } from "./useDraft";

const PAUSE_MS = 600;

/** Offers to turn a card for each level's role into one Level roles card. */
export function FoldOffer({ draft }: { draft: Draft }) {
  const { id, canEdit } = useSetting();
  const [declined, setDeclined] = useTabState(`graphs/${id}/fold/`, false);
  const levels = draft.graph.cards.filter((card) => card.type === "level_reached").length;
  return canEdit && !declined && levels > 2 ? <Offer draft={draft} onDecline={() => setDeclined(true)} /> : null;
}

function Offer({ draft, onDecline }: { draft: Draft; onDecline: () => void }) {
  const path = `graphs/${useSetting().id}/fold/`;
  const offered = useAnswer<Api.FoldOffer>(path, `{"graph":${useSense(draft.graph)}}`, PAUSE_MS).answer?.fold;
  const { run, error, pending } = useAction();
  if (!offered) return null;

  async function fold() {
    const [id] = (await draft.newCardIds(1)) as [string];
    const asked = draft.latestGraph();
    const { fold } = await api<Api.FoldOffer>("POST", path, { graph: asked });
    if (!fold || draft.latestGraph() !== asked) throw new Error(gettext("The graph changed meanwhile. Try again."));
    const staying = new Set(fold.rest.cards.map((card) => card.id));
    const gone = asked.cards.filter((card) => !staying.has(card.id));
    const table = { id, type: "level_roles", fields: fold.table, position: gone[0]?.position };
    const rest = remove(
      asked,
      gone.map((card) => card.id),
    );
    // It comes first, so that cards which stay see the role that it gave.
    draft.edit(() => ({ ...rest, cards: [table, ...rest.cards], links: fold.rest.links as Graph["links"] }));
  }

  const figures = {
    roles: (offered.table.rewards as unknown[]).length,
    cards: draft.graph.cards.length - offered.rest.cards.length,
  };
  return (
    <div className="notice info row">
      <p className="grow">
        {fill(gettext("%(cards)s cards give %(roles)s level roles. One table can do that."), figures)}
      </p>
      <Button className="small primary" disabled={pending} onClick={() => run(fold)}>
        {gettext("Fold into a table")}
      </Button>
      <Button className="small" onClick={onDecline}>
        {gettext("Not now")}
      </Button>
      <ErrorNotice error={error} />
    </div>
  );
}
