import { useReactFlow } from "@xyflow/react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { SwitchedOffNotice } from "../graphs/SwitchedOffNotice";
import { useGraphSettings } from "../graphs/useGraphSettings";
import { Button, Icon, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { FIT } from "./Canvas";
import { FoldOffer } from "./FoldOffer";
import { tidy } from "./layout";
import { useSetting } from "./setting";
import type { Findings } from "./types";
import type { Draft } from "./useDraft";
import { useSave } from "./useSave";

type Props = {
  draft: Draft;
  findings: Findings;
  onAdd: () => void;
  onOpen: (window: "history" | "library") => void;
  onShow: (cardId: string) => void;
  children: ReactNode;
};

export function Toolbar({ draft, findings: { problems }, onAdd, onOpen, onShow, children }: Props) {
  const { canEdit, back } = useSetting();
  const flow = useReactFlow();
  const settings = useGraphSettings();
  const { canSave, save: saveDraft, notices } = useSave(draft);
  const faulty = problems.find((problem) => problem.card)?.card;

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    const typing = (event.target as Element).matches("input, textarea");
    const save = () => canSave && saveDraft();
    const history = typing ? {} : { z: event.shiftKey ? draft.redo : draft.undo, y: draft.redo };
    const actions: Record<string, (() => unknown) | undefined> = { s: save, ...history };
    const action = actions[event.key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  function tidyUp() {
    draft.edit(tidy);
    requestAnimationFrame(() => flow.fitView(FIT));
  }

  return (
    <>
      <header className="toolbar row nokey">
        {back && (
          <a className="icon-button" href={back.url} aria-label={back.label} title={back.label}>
            <Icon icon="arrow-left" />
          </a>
        )}
        <h1>{settings.name}</h1>
        <Status draft={draft} enabled={settings.enabled} />
        {faulty && (
          <Button className="small danger" onClick={() => onShow(faulty)}>
            {interpolate(ngettext("%s problem", "%s problems", problems.length), [problems.length])}
          </Button>
        )}
        <span className="grow spacer" />
        <div className="tools">
          {canEdit && (
            <>
              <IconButton icon="undo-2" label={gettext("Undo")} disabled={!draft.past.length} onClick={draft.undo} />
              <IconButton icon="redo-2" label={gettext("Redo")} disabled={!draft.future.length} onClick={draft.redo} />
              <IconButton icon="network" label={gettext("Tidy layout")} onClick={tidyUp} />
            </>
          )}
          <IconButton icon="history" label={gettext("Version history")} onClick={() => onOpen("history")} />
          <IconButton
            icon="folder-open"
            label={gettext("Templates, import and export")}
            onClick={() => onOpen("library")}
          />
        </div>
        {canEdit && (
          <>
            <Button onClick={onAdd}>
              <Icon icon="plus" />
              <span className="wide-only">{gettext("Add card")}</span>
            </Button>
            <Button className="primary" disabled={!canSave} onClick={() => saveDraft()}>
              <Icon icon="save" />
              <span className="wide-only">{gettext("Save")}</span>
            </Button>
          </>
        )}
        {children}
      </header>
      <div className="banners">
        {notices}
        <SwitchedOffNotice settings={settings} hasEdits={draft.edited} />
        <FoldOffer draft={draft} />
      </div>
    </>
  );
}

function Status({ draft, enabled }: { draft: Draft; enabled: boolean }) {
  if (!useSetting().canEdit) return <span className="badge">{gettext("You can look and ask, but not edit")}</span>;
  if (draft.edited) return <span className="badge warning">{gettext("Unsaved edits")}</span>;
  if (!draft.base.version) return null;
  if (!enabled) return <span className="badge">{fill(gettext("Version %(version)s is saved"), draft.base)}</span>;
  return <span className="badge success">{fill(gettext("Version %(version)s is live"), draft.base)}</span>;
}
