import { useReactFlow } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { withMembers } from "../annotations";
import { focusNode } from "../focus";
import { type Box, boxesOf, leastBy } from "../geometry";
import { nodesOf } from "../pieces";
import { useSetting } from "../setting";
import type { Graph, Position } from "../types";
import type { Selection } from "../useSelection";
import { FINDER_ID } from "./Finder";
import type { Commands } from "./useCommands";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const [STEP, LONG_STEP] = [10, 50];

/** The nearest in that direction. One that is straight ahead counts as nearer than one to the side. */
function neighbour(graph: Graph, id: string, [x, y]: [number, number]): string | undefined {
  const boxes = boxesOf(graph);
  const from = boxes.get(id);
  if (!from) return [...withMembers(graph, [id])].at(1);
  const farness = (box: Box) => {
    const [ahead, aside] = [(box.x - from.x) * x + (box.y - from.y) * y, (box.x - from.x) * y + (box.y - from.y) * x];
    return ahead > 0 ? ahead + 3 * Math.abs(aside) : Infinity;
  };
  return leastBy(boxes, ([, box]) => farness(box))?.[0];
}

const focused = () => document.activeElement ?? document.body;
const isOnCanvas = () => focused().matches("body, .stage .react-flow, .stage .react-flow__node");
const isTyping = () => focused().matches("input, textarea, select");
/** Shortcuts also work from the buttons around the canvas. */
const isNearCanvas = () =>
  !document.querySelector("dialog[open]") && (isOnCanvas() || Boolean(focused().closest(".stage, .toolbar")));

/** The canvas's keys, and the clipboard's. */
export function useKeys(graph: Graph, selection: Selection, commands: Commands) {
  const { canEdit } = useSetting();
  const flow = useReactFlow();
  const pointer = useRef<Position>(undefined);

  /** With the focus on a card that is not selected, that one is meant. */
  function meant() {
    const id = focused().matches(".react-flow__node") ? (focused() as HTMLElement).dataset.id : undefined;
    return { id, ids: id && !selection.ids.includes(id) ? [id] : selection.ids };
  }

  const find = () => document.getElementById(FINDER_ID)?.focus();

  function shortcut({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    const { ids } = meant();
    const editing = { d: () => commands.duplicate(ids), g: () => (shiftKey ? commands.ungroup : commands.group)(ids) };
    const actions: Record<string, () => void> = isTyping()
      ? { f: find }
      : { f: find, a: () => selection.set(nodesOf(graph)), ...(canEdit && editing) };
    return actions[key.toLowerCase()];
  }

  function canvasKey({ key, shiftKey, ctrlKey, metaKey, repeat }: KeyboardEvent): (() => void) | undefined {
    const { id, ids } = meant();
    const [arrow, isHeld] = [ARROWS[key], ctrlKey || metaKey];
    if (arrow && canEdit && !isHeld && ids === selection.ids && ids.length) {
      const step = shiftKey ? LONG_STEP : STEP;
      return () => commands.nudge(ids, arrow[0] * step, arrow[1] * step);
    }
    if (arrow) return () => focusNode(id ? (neighbour(graph, id, arrow) ?? id) : (ids[0] ?? nodesOf(graph)[0]));
    if (isHeld) return undefined;
    // A key that is held down would go on to delete each next card.
    const erase = () => repeat || commands.erase(ids);
    const actions: Record<string, () => void> = {
      "/": find,
      "+": () => flow.zoomIn(),
      "-": () => flow.zoomOut(),
      Escape: () => selection.set([]),
      ...(canEdit && { Delete: erase, Backspace: erase, n: commands.note }),
      ...(id && {
        Enter: () => selection.enter(id),
        " ": () => (shiftKey ? selection.toggle(id) : selection.set([id])),
      }),
    };
    return actions[key];
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.altKey || !event.key || !isNearCanvas()) return;
    const action = ((event.ctrlKey || event.metaKey) && shortcut(event)) || (isOnCanvas() && canvasKey(event));
    if (!action) return;
    // React Flow has its own uses for some of these keys.
    event.stopPropagation();
    event.preventDefault();
    action();
  });

  const onClipboard = useEffectEvent((event: ClipboardEvent) => {
    if (!isNearCanvas() || isTyping()) return;
    if (event.type === "paste") {
      const at = pointer.current && flow.screenToFlowPosition(pointer.current);
      if (canEdit) commands.paste(event.clipboardData?.getData("text/plain") ?? "", at);
      return;
    }
    const { ids } = meant();
    const text = getSelection()?.toString() && !meant().id ? undefined : commands.copy(ids);
    if (!text) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
    if (event.type === "cut" && canEdit) commands.erase([...withMembers(graph, ids)]);
  });

  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    document.addEventListener("keydown", (event) => onKey(event), options);
    for (const type of ["copy", "cut", "paste"] as const) {
      document.addEventListener(type, (event) => onClipboard(event), options);
    }
    const follow = ({ target, clientX: x, clientY: y }: PointerEvent) => {
      pointer.current = target instanceof Element && target.closest(".stage .react-flow__pane") ? { x, y } : undefined;
    };
    document.addEventListener("pointermove", follow, options);
    return () => listening.abort();
  }, []);
}
