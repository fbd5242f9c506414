import { MiniMap, useNodesStore, useReactFlow } from "@xyflow/react";
import { type ReactNode, useCallback, useDeferredValue, useEffect, useMemo, useState } from "react";
import { IconButton } from "../../shared/controls";
import { Canvas, FIT, type Workbench } from "../Canvas";
import type { Mark } from "../CardNode";
import { focusNode } from "../focus";
import type { CanvasNode } from "../nodes";
import { typeOf, useSetting } from "../setting";
import type { Graph, Spot } from "../types";
import type { Draft } from "../useDraft";
import { narrow, READABLE_AT_ONCE } from "../useFraming";
import type { Selection } from "../useSelection";
import { Finder } from "./Finder";
import { KeysWindow } from "./KeysWindow";
import { SelectionBar } from "./SelectionBar";
import { type Say, useCommands } from "./useCommands";
import { useDropping } from "./useDropping";
import { useKeys } from "./useKeys";
import { useLinking } from "./useLinking";
import "./board.css";

const ADDING_KEYS = ["Shift", "Control", "Meta"];
const NEWS_MS = 4000;

type Props = {
  draft: Draft;
  marks: Map<string, Mark>;
  footers?: Map<string, ReactNode>;
  selection: Selection;
  onAdd: (spot: Spot) => void;
};

/** The editor's canvas, with its tools. */
export function Board({ draft, marks, footers, selection, onAdd }: Props) {
  const { canEdit } = useSetting();
  const { graph } = draft;
  const flow = useReactFlow();
  const [news, setNews] = useState<{ text: string; tone?: string; about: Graph }>();
  const say: Say = (text, tone) => setNews({ text, tone, about: draft.latestGraph() });
  // A finger has no Shift key.
  const [selectsSeveral, selectSeveral] = useState(false);
  const [wantsMap, wantMap] = useState<boolean>();
  const [showsKeys, showKeys] = useState(false);
  const showsMap = wantsMap ?? (graph.cards.length > READABLE_AT_ONCE && !narrow.matches);
  const commands = useCommands(draft, selection, say);
  const linking = useLinking(draft, onAdd, say);
  const { landing, onDrop, flow: dropping } = useDropping(draft);
  const shownMarks = useMemo(
    () => (landing ? new Map(marks).set(landing, { look: "landing" }) : marks),
    [marks, landing],
  );
  useKeys(graph, selection, commands);

  // A warning or an error stays until it is closed, or the graph is edited.
  useEffect(() => {
    const timer = news && !news.tone ? setTimeout(() => setNews(undefined), NEWS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [news]);

  function jumpTo(id: string) {
    selection.set([id]);
    flow.fitView({ ...FIT, nodes: [{ id }] });
    focusNode(id);
  }

  const workbench: Workbench = {
    selection: selection.ids,
    onSelecting: (changes) => selectsSeveral || selection.change(changes),
    onDrop,
    flow: {
      ...(canEdit && { ...linking, ...dropping, nodesDraggable: true, nodesConnectable: true }),
      tabIndex: -1,
      "aria-label": gettext("Canvas"),
      selectionKeyCode: "Shift",
      multiSelectionKeyCode: ADDING_KEYS,
      onNodeClick: (_event, { id }) => selectsSeveral && selection.toggle(id),
      onNodeDoubleClick: (_event, { id }) => selectsSeveral || selection.enter(id),
      onSelectionStart: () => selectSeveral(false),
      // A box also takes the links that leave it, which Delete would then remove unseen. Only a click selects one.
      onEdgeClick: (_event, { id }) => selection.set([id]),
      onEdgesChange: (changes) =>
        selection.change([...changes].filter((each) => each.type === "select").filter((each) => !each.selected)),
      onPaneClick: () => selection.set([]),
    },
  };

  return (
    <>
      <div className="board-tools nokey">
        <Finder graph={graph} marks={marks} onFound={jumpTo} />
        {canEdit && <IconButton icon="sticky-note" label={gettext("New note")} onClick={() => commands.note()} />}
        {canEdit && (
          <IconButton icon="clipboard-paste" label={gettext("Paste")} onClick={() => commands.pasteByButton()} />
        )}
        <IconButton
          icon="square-dashed-mouse-pointer"
          label={gettext("Select several")}
          aria-pressed={selectsSeveral}
          onClick={() => selectSeveral(!selectsSeveral)}
        />
        <IconButton icon="map" label={gettext("Minimap")} aria-pressed={showsMap} onClick={() => wantMap(!showsMap)} />
        <IconButton icon="keyboard" label={gettext("Keys and gestures")} onClick={() => showKeys(true)} />
      </div>
      <Canvas graph={graph} marks={shownMarks} footers={footers} workbench={workbench}>
        {showsMap && <Overview />}
      </Canvas>
      {selection.ids.length > 0 && <SelectionBar graph={graph} ids={selection.ids} commands={commands} onAdd={onAdd} />}
      <div className="board-news" aria-live="polite">
        {news?.about === graph && (
          <div className={`notice row nowrap ${news.tone ?? ""}`}>
            <p className="grow">{news.text}</p>
            {news.tone && <IconButton icon="x" label={gettext("Dismiss")} onClick={() => setNews(undefined)} />}
          </div>
        )}
      </div>
      {showsKeys && <KeysWindow onClose={() => showKeys(false)} />}
    </>
  );
}

function Overview() {
  const { catalogue } = useSetting();
  const flow = useReactFlow();
  // The cards are drawn first, and the map when there is time.
  const isDue = useDeferredValue(useNodesStore(({ nodes }) => nodes.some((node) => node.measured)));
  const classOf = useCallback(
    (node: CanvasNode) =>
      node.type === "card"
        ? `${typeOf(node.data.card, catalogue).category} ${node.data.look ?? ""}`
        : `of-${node.type}`,
    [catalogue],
  );
  if (!isDue) return null;
  return (
    <MiniMap
      pannable
      zoomable
      width={180}
      height={120}
      nodeClassName={classOf}
      onClick={(_event, { x, y }) => flow.setCenter(x, y, { zoom: flow.getZoom() })}
    />
  );
}
