import { ReactFlowProvider, useOptionsStore, useReactFlow } from "@xyflow/react";
import { useEffect, useMemo, useReducer, useRef, useState } from "react";
import { Panel } from "../assistant/Panel";
import { useRunCounts } from "../runs/useRunCounts";
import { api } from "../shared/api";
import { Button, Icon } from "../shared/controls";
import { useTeamEvents } from "../shared/live";
import { joinGroupOf } from "./annotations";
import { AnnotationForm } from "./board/AnnotationForm";
import { Board } from "./board/Board";
import { FIT } from "./Canvas";
import type { Mark } from "./CardNode";
import { addCard, connect } from "./edits";
import { focusNode, useFocusKeeper } from "./focus";
import { History } from "./History";
import { Inspector } from "./Inspector";
import { Library } from "./Library";
import { placeInLink } from "./layout";
import { Palette } from "./Palette";
import { Notices, ProblemList } from "./ProblemList";
import { portsOf } from "./ports";
import { SettingContext, typeOf, useSetting } from "./setting";
import { TestPanel, type Tried } from "./TestPanel";
import { lightPath } from "./TestPath";
import { Toolbar } from "./Toolbar";
import type { Card, CardType, EditorProps, Findings, MadeUpEvent, Server, Spot } from "./types";
import { useCheck } from "./useCheck";
import { type Draft, useDraft } from "./useDraft";
import { useFraming } from "./useFraming";
import { useSelection } from "./useSelection";
import "./editor.css";
import "./runs.css";

// Other pages link here with a card to show, or a graph to copy. A reload must not copy it again.
const asked = new URLSearchParams(location.search);

const ANY_EVENT: MadeUpEvent = { trigger: "", member: null, given: {} };

export function Editor(props: EditorProps) {
  const [server, setServer] = useState(props.server);
  const [revision, recheck] = useReducer((count) => count + 1, 0);
  const [placeholders, addPlaceholders] = useReducer(
    (known: Record<string, string>, added: Record<string, string>) => ({ ...known, ...added }),
    props.placeholders,
  );
  const setting = useMemo(() => ({ ...props, server, placeholders, addPlaceholders }), [props, server, placeholders]);
  const draft = useDraft(props);
  useTeamEvents(props.team, (event) => {
    if (event.topic === "server" && event.server === server.id) {
      api<Server>("GET", `servers/${server.id}/`)
        .then((fresh) => setServer({ ...props.server, ...fresh }))
        .then(recheck, console.warn);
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
    list.toReversed().map(({ card, message }) => [card ?? "", { look, problem: message }] as const);
  return new Map([...marks("warning", warnings), ...marks("error", problems)]);
}

function Workbench({ draft, revision, recheck }: { draft: Draft; revision: number; recheck: () => void }) {
  const { id, catalogue, canEdit } = useSetting();
  const flow = useReactFlow();
  const checked = useCheck(id, draft.graph, revision);
  const [testing, setTesting] = useState(false);
  const [tried, setTried] = useState<Tried>();
  const [event, setEvent] = useState(ANY_EVENT);
  const marks = useMemo(() => {
    const all = testing && tried ? lightPath(draft.graph, tried) : new Map<string, Mark>();
    for (const [id, found] of marksOf(checked)) {
      const lit = all.get(id);
      all.set(id, lit?.look === "lit" ? { ...lit, ...found, look: `lit ${found.look}` } : found);
    }
    return all;
  }, [checked, testing, tried, draft.graph]);
  const runCounts = useRunCounts(id);
  const selection = useSelection(draft.graph, asked.getAll("card"));
  const { focus, enter } = selection;
  // A form that opened while a box is being drawn would cover the cards.
  const selected = useOptionsStore((options) => options.userSelectionActive) ? undefined : selection.only;
  const [opened, open] = useState<"history" | "library" | "copy" | undefined>(
    canEdit && asked.has("copy") ? "copy" : undefined,
  );
  const [adding, setAdding] = useState<Spot>();
  const isAdding = useRef(false);
  const [assisting, setAssisting] = useState(false);
  const card = draft.graph.cards.find((each) => each.id === selected);
  const isEmpty = !draft.graph.cards.length && !draft.graph.notes?.length;
  const editor = useRef<HTMLDivElement>(null);
  const general = (list: Findings["problems"]) => list.filter((problem) => !problem.card);

  useEffect(() => history.replaceState(null, "", location.pathname), []);
  useFraming(draft.graph, selection.ids, testing);
  useFocusKeeper(editor);

  /** A new card follows the selected one, so that a path is built by picking cards in turn. */
  async function add(type: CardType, fields: Card["fields"] = {}) {
    if (isAdding.current) return;
    isAdding.current = true;
    const [newId] = await draft.newCardIds(1);
    isAdding.current = false;
    const { from = card?.id, port = card && portsOf(card, typeOf(card, catalogue))[0], to, at } = adding ?? {};
    const added = { id: newId as string, type: type.type, fields, position: at };
    const [onward] = portsOf(added, type);
    draft.edit((screen) => {
      const graph = addCard(screen, added);
      if (!from || !port || type.category === "trigger") return graph;
      if (to && onward) return placeInLink(graph, { from, port, to }, added.id, onward);
      return joinGroupOf(connect(graph, { from, port, to: added.id }), from, added.id);
    });
    enter(added.id);
    setAdding(undefined);
  }

  function show(cardId: string) {
    enter(cardId);
    flow.fitView({ ...FIT, nodes: [{ id: cardId }] });
  }

  function leave(id: string) {
    selection.set([]);
    focusNode(id);
  }

  function toggleTest() {
    selection.set([]);
    setTried(undefined);
    setEvent(ANY_EVENT);
    setTesting(!testing);
  }

  return (
    <div ref={editor} className="editor">
      <Toolbar draft={draft} findings={checked} onAdd={() => setAdding({})} onOpen={open} onShow={show}>
        <Button aria-pressed={testing} onClick={toggleTest}>
          <Icon icon="play" />
          <span className="wide-only">{gettext("Test")}</span>
        </Button>
        <Button aria-pressed={assisting} onClick={() => setAssisting(!assisting)}>
          <span aria-hidden="true">✨</span>
          <span className="wide-only">{gettext("Assistant")}</span>
        </Button>
      </Toolbar>
      <div className="banners">
        <Notices notices={checked.notices} onFixed={recheck} />
        <ProblemList problems={general(checked.problems)} warnings={general(checked.warnings)} />
      </div>
      <div className="workbench">
        {testing && (
          <TestPanel
            graph={draft.graph}
            event={event}
            onEvent={setEvent}
            tried={tried}
            onTried={setTried}
            onClose={toggleTest}
          />
        )}
        <div className="stage">
          <Board draft={draft} marks={marks} footers={runCounts} selection={selection} onAdd={setAdding} />
          {isEmpty && (
            <EmptyGraph onAsk={() => setAssisting(true)} onAdd={() => setAdding({})} onBrowse={() => open("library")} />
          )}
          {card && (
            <Inspector
              key={card.id}
              card={card}
              draft={draft}
              findings={checked}
              event={event}
              onAdd={setAdding}
              onAddHandler={(handler) => add(typeOf(handler, catalogue), { name: handler.name })}
              focus={focus}
              onClose={() => leave(card.id)}
            />
          )}
          {selected && !card && (
            <AnnotationForm key={selected} id={selected} draft={draft} focus={focus} onClose={() => leave(selected)} />
          )}
        </div>
        <Panel
          open={assisting}
          draft={draft}
          onFixed={recheck}
          onOpen={() => setAssisting(true)}
          onClose={() => setAssisting(false)}
        />
      </div>
      {opened === "history" && <History draft={draft} onClose={() => open(undefined)} />}
      {(opened === "library" || opened === "copy") && (
        <Library
          draft={draft}
          copy={opened === "copy" ? Number(asked.get("copy")) : undefined}
          onClose={() => open(undefined)}
        />
      )}
      {adding && <Palette spot={adding} onPick={add} onClose={() => setAdding(undefined)} />}
    </div>
  );
}

function EmptyGraph({ onAsk, onAdd, onBrowse }: Record<"onAsk" | "onAdd" | "onBrowse", () => void>) {
  const { canEdit } = useSetting();
  return (
    <div className="empty-graph panel stack">
      <h2>{gettext("No cards yet")}</h2>
      <p className="muted">{gettext("A trigger starts a path, conditions choose its way, and actions do the work.")}</p>
      <Button className="primary" onClick={onAsk}>
        <span aria-hidden="true">✨</span>
        {gettext("Describe what you want")}
      </Button>
      {canEdit && <Button onClick={onBrowse}>{gettext("Start from a template")}</Button>}
      {canEdit && <Button onClick={onAdd}>{gettext("Build it card by card")}</Button>}
    </div>
  );
}
