import { ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { useEffect, useMemo, useReducer, useState } from "react";
import { Panel } from "../assistant/Panel";
import { api } from "../shared/api";
import { Button } from "../shared/controls";
import { useTeamEvents } from "../shared/live";
import { Canvas, FIT } from "./Canvas";
import type { Mark } from "./CardNode";
import { addCard, connect } from "./edits";
import { Inspector } from "./Inspector";
import { Palette } from "./Palette";
import { Notices, ProblemList } from "./ProblemList";
import { SettingContext, typeOf, useSetting } from "./setting";
import { Toolbar } from "./Toolbar";
import type { CardType, EditorProps, Findings, Server } from "./types";
import { useCheck } from "./useCheck";
import { type Draft, useDraft } from "./useDraft";
import "./editor.css";

export function Editor(props: EditorProps) {
  const [server, setServer] = useState(props.server);
  const [revision, recheck] = useReducer((count) => count + 1, 0);
  const setting = useMemo(() => ({ ...props, server }), [props, server]);
  const draft = useDraft(props);
  useTeamEvents(props.team, (event) => {
    if (event.topic === "server" && event.server === server.id) {
      api<Server>("GET", `servers/${server.id}/`).then(setServer).then(recheck, console.warn);
    }
  });
  return (
    <SettingContext value={setting}>
      <ReactFlowProvider>
        <Workbench draft={draft} revision={revision} recheck={recheck} />
      </ReactFlowProvider>
    </SettingContext>
  );
}

function marksOf({ problems, warnings }: Findings): Map<string, Mark> {
  const marks = (look: string, list: typeof problems) =>
    list.toReversed().map(({ card, message }) => [card ?? "", { look, note: message }] as const);
  return new Map([...marks("warning", warnings), ...marks("error", problems)]);
}

function Workbench({ draft, revision, recheck }: { draft: Draft; revision: number; recheck: () => void }) {
  const { id, catalogue, canEdit } = useSetting();
  const flow = useReactFlow();
  const checked = useCheck(id, draft.graph, revision);
  const marks = useMemo(() => marksOf(checked), [checked]);
  const [selected, select] = useState<string>();
  const [adding, setAdding] = useState<{ port?: string }>();
  const [assisting, setAssisting] = useState(false);
  const card = draft.graph.cards.find((each) => each.id === selected);
  const newest = draft.graph.cards.at(-1)?.id;
  const general = (list: Findings["problems"]) => list.filter((problem) => !problem.card);

  useEffect(() => {
    if (newest) flow.fitView(FIT);
  }, [newest, flow]);

  /** A new card follows the selected one, so that a path is built by picking cards in turn. */
  function add(type: CardType) {
    const added = { id: draft.newCardId(), type: type.type, fields: {} };
    const port = card && type.category !== "trigger" && (adding?.port ?? typeOf(card, catalogue).ports[0]);
    draft.edit((graph) =>
      port ? connect(addCard(graph, added), { from: card.id, port, to: added.id }) : addCard(graph, added),
    );
    select(added.id);
    setAdding(undefined);
  }

  function show(cardId: string) {
    select(cardId);
    flow.fitView({ ...FIT, nodes: [{ id: cardId }] });
  }

  return (
    <div className="editor">
      <Toolbar draft={draft} findings={checked} onAdd={() => setAdding({})} onShow={show}>
        <Button aria-pressed={assisting} onClick={() => setAssisting(!assisting)}>
          <span aria-hidden="true">✨</span>
          {gettext("Assistant")}
        </Button>
      </Toolbar>
      <div className="banners">
        <Notices notices={checked.notices} onFixed={recheck} />
        <ProblemList problems={general(checked.problems)} warnings={general(checked.warnings)} />
      </div>
      <div className="workbench">
        <div className="stage">
          <Canvas
            graph={draft.graph}
            marks={marks}
            selected={selected}
            onSelect={select}
            edit={canEdit ? draft.edit : undefined}
          />
          {!newest && <EmptyGraph onAsk={() => setAssisting(true)} onAdd={canEdit ? () => setAdding({}) : undefined} />}
          {card && (
            <Inspector
              key={card.id}
              card={card}
              draft={draft}
              findings={checked}
              onAddAfter={(port) => setAdding({ port })}
              onClose={() => select(undefined)}
            />
          )}
        </div>
        <Panel open={assisting} draft={draft} onFixed={recheck} onClose={() => setAssisting(false)} />
      </div>
      {adding && <Palette onPick={add} onClose={() => setAdding(undefined)} />}
    </div>
  );
}

function EmptyGraph({ onAsk, onAdd }: { onAsk: () => void; onAdd?: () => void }) {
  return (
    <div className="empty-graph panel stack">
      <h2>{gettext("No cards yet")}</h2>
      <p className="muted">{gettext("A trigger starts a path, conditions choose its way, and actions do the work.")}</p>
      <Button className="primary" onClick={onAsk}>
        <span aria-hidden="true">✨</span>
        {gettext("Describe what you want")}
      </Button>
      {onAdd && <Button onClick={onAdd}>{gettext("Build it card by card")}</Button>}
    </div>
  );
}
