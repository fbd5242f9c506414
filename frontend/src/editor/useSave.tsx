import { useState } from "react";
import { offerSync, SyncOffer } from "../impact/SyncOffer";
import { useImpactCheck } from "../impact/useImpactCheck";
import { ErrorNotice } from "../shared/controls";
import { RestoredNotice } from "../shared/EditNotices";
import { requireReadableNumbers } from "../shared/numbers";
import { useAction } from "../shared/useAction";
import { GraphClashes, MergedNotice } from "./MergeNotices";
import { useSetting } from "./setting";
import type { Graph } from "./types";
import type { Draft } from "./useDraft";

/** The Save button's work, and the `notices` that go with it. A save that affects someone is shown first. */
export function useSave(draft: Draft) {
  const { id, canEdit } = useSetting();
  const saving = useAction();
  const { check, window } = useImpactCheck();
  // A refusal is about the graph that was sent, so it goes with the next edit.
  const [sent, setSent] = useState<Graph>();

  async function checkAndSave(): Promise<void> {
    requireReadableNumbers();
    const graph = draft.latestGraph();
    const agreed = await check(id, { graph }, gettext("Save and go live"));
    if (!agreed) return;
    // It was edited, or a teammate's save was merged in, meanwhile.
    if (draft.latestGraph() !== graph) return checkAndSave();
    if (await draft.save()) offerSync(agreed.impact);
  }

  const notices = (
    <>
      {draft.edited && sent === draft.graph && !draft.newer && <ErrorNotice error={saving.error} />}
      <RestoredNotice isRestored={draft.isRestored && draft.edited} discard={draft.discard} />
      {draft.newer && <GraphClashes draft={draft} />}
      {draft.edited && !draft.newer && draft.mergedSince !== undefined && (
        <MergedNotice since={draft.mergedSince} version={draft.base.version} />
      )}
      <SyncOffer />
      {window}
    </>
  );
  return {
    canSave: canEdit && draft.edited && !draft.newer && !saving.pending,
    save: () => saving.run(() => checkAndSave().finally(() => setSent(draft.latestGraph()))),
    notices,
  };
}
