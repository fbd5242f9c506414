import { useState } from "react";
import { offerSync } from "../impact/SyncOffer";
import { useImpactOf } from "../impact/useImpactOf";
import { api } from "../shared/api";
import type * as Api from "../shared/apiTypes";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { useAction } from "../shared/useAction";
import { useResource } from "../shared/useResource";
import { ChangeCanvas } from "./ChangeCanvas";
import { ProblemList } from "./ProblemList";
import { Rehearsal, type Rehearsed } from "./Rehearsal";
import { useSetting } from "./setting";
import type { Findings, Graph, Versioned } from "./types";
import type { Draft } from "./useDraft";

type Version = Api.VersionSummary;
type Old = Findings & { graph: Graph; live: Versioned; rehearsal: Rehearsed };
type Props = { draft: Draft; onClose: () => void };

export function History({ draft, onClose }: Props) {
  const [before, setBefore] = useState<number>();
  const [opened, open] = useState<number>();
  const path = `graphs/${useSetting().id}/versions/${before ? `?before=${before}` : ""}`;
  const { data: versions, error } = useResource<Version[]>(path);
  const live = (draft.newer ?? draft.base).version;
  const oldest = versions?.at(-1)?.number ?? 1;
  if (opened) return <OldVersion number={opened} draft={draft} onBack={() => open(undefined)} onClose={onClose} />;
  return (
    <Dialog title={gettext("Version history")} onClose={onClose}>
      <ErrorNotice error={error?.message} />
      {!versions && !error && <p className="muted">{gettext("Loading…")}</p>}
      {versions?.length === 0 && <p className="empty">{gettext("No versions yet. Each save adds one here.")}</p>}
      <ul className="rows versions">
        {versions?.map(({ number, author, note, created_at }) => (
          <li key={number}>
            <div className="grow">
              <strong>{fill(gettext("Version %(number)s"), { number })}</strong>
              <p className="hint">{[when(created_at), author, note].filter(Boolean).join(" · ")}</p>
            </div>
            {number === live ? (
              <span className="badge success">{gettext("Live")}</span>
            ) : (
              <Button className="small" onClick={() => open(number)}>
                {gettext("Compare")}
              </Button>
            )}
          </li>
        ))}
      </ul>
      <div className="row">
        {before && <Button onClick={() => setBefore(undefined)}>{gettext("Newest")}</Button>}
        {oldest > 1 && <Button onClick={() => setBefore(oldest)}>{gettext("Older")}</Button>}
      </div>
    </Dialog>
  );
}

const when = (time: string) =>
  new Date(time).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

function OldVersion({ number, draft, onBack, onClose }: Props & { number: number; onBack: () => void }) {
  const { id, canEdit } = useSetting();
  const path = `graphs/${id}/versions/${number}/`;
  const { data: old, error, reload } = useResource<Old>(path);
  const restoring = useAction();
  const { impact, pending, report } = useImpactOf(old?.problems.length ? undefined : old?.graph);

  const restore = () =>
    draft
      .adopt(api<Versioned>("POST", `${path}restore/`, { version: old?.live.version }))
      .then(() => offerSync(impact))
      .then(onClose)
      .finally(reload);

  function openInEditor(graph: Graph) {
    draft.edit(() => graph);
    onClose();
  }

  const footer = (
    <>
      <ErrorNotice error={restoring.error} />
      {draft.edited && <p className="hint">{gettext("This replaces your unsaved edits. Undo brings them back.")}</p>}
      <div className="row">
        <Button onClick={onBack}>{gettext("Back")}</Button>
        <span className="grow" />
        <Button disabled={!old || !canEdit} onClick={() => old && openInEditor(old.graph)}>
          {gettext("Open in the editor")}
        </Button>
        <Button
          className="primary"
          disabled={!old || !canEdit || old.problems.length > 0 || pending || restoring.pending}
          onClick={() => restoring.run(restore)}
        >
          {gettext("Restore")}
        </Button>
      </div>
    </>
  );
  return (
    <Dialog
      title={fill(gettext("Going back to version %(number)s"), { number })}
      onClose={onClose}
      footer={footer}
      wide
    >
      <ErrorNotice error={error?.message} />
      {old ? (
        <>
          <ProblemList problems={old.problems} warnings={old.warnings} nameOf={(card) => card} />
          <Rehearsal rehearsal={old.rehearsal} />
          {report}
          <ChangeCanvas before={old.live.graph} after={old.graph} />
        </>
      ) : (
        !error && <p className="muted">{gettext("Comparing…")}</p>
      )}
    </Dialog>
  );
}
