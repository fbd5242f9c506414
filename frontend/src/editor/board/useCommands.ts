import { useReactFlow } from "@xyflow/react";
import { api } from "../../shared/api";
import { keep, recall } from "../../shared/tabStorage";
import { addNote, groupNode, groupsIn, noteNode, setGroup, ungroup, withMembers } from "../annotations";
import { moveCards, remove } from "../edits";
import { focusCanvas, focusNode } from "../focus";
import { boundsOf, boxesOf, distance, leastBy, noteBox, shifted } from "../geometry";
import { placeNear } from "../layout";
import { answeringTwice, bringIn, newId, nodesOf, pieceOf, readPiece, renamed, requireRoom } from "../pieces";
import { useSetting } from "../setting";
import type { Graph, Position } from "../types";
import type { Draft } from "../useDraft";
import type { Selection } from "../useSelection";

export type Say = (text: string, tone?: "warning" | "error") => void;

// Over plain HTTP, a button cannot reach the system's clipboard. The tab's own copy serves there.
const COPIED = "copied cards";

/** What the canvas's buttons and keys do. Each takes the ids that it acts on. */
export function useCommands(draft: Draft, selection: Selection, say: Say) {
  const { id: graphId, catalogue } = useSetting();
  const flow = useReactFlow();
  const { graph } = draft;

  const reporting =
    <Args extends unknown[]>(action: (...args: Args) => unknown) =>
    async (...args: Args) => {
      try {
        await action(...args);
      } catch (failure) {
        say((failure as Error).message, "error");
      }
    };

  function middleOfView(): Position {
    const { x, y, width, height } = (document.querySelector(".stage .react-flow") as Element).getBoundingClientRect();
    return flow.screenToFlowPosition({ x: x + width / 2, y: y + height / 2 });
  }

  /** Returns the text for the clipboard, if there is anything to copy. */
  function copy(ids: string[]): string | undefined {
    const piece = pieceOf(graph, ids);
    const count = nodesOf(piece).length;
    if (!count) return undefined;
    const text = JSON.stringify(piece);
    keep(COPIED, text);
    say(interpolate(ngettext("Copied %s item.", "Copied %s items.", count), [count]));
    return text;
  }

  async function put(piece: Graph, centre: Position, warnings: string[] = []) {
    requireRoom(draft.latestGraph(), piece);
    const ids = await draft.newCardIds(piece.cards.length);
    const added = renamed(piece, new Map(piece.cards.map(({ id }, place) => [id, ids[place] as string])));
    const warning = [...warnings, answeringTwice(draft.latestGraph(), added)].filter(Boolean).join(" ");
    draft.edit((graph) => bringIn(graph, added, centre));
    const nodes = nodesOf(added);
    selection.set(nodes);
    focusNode(nodes[0]);
    if (warning) say(warning, "warning");
    else say(interpolate(ngettext("Added %s item.", "Added %s items.", nodes.length), [nodes.length]));
  }

  /** As an import, which checks it and matches another server's roles and channels by name. */
  async function paste(text: string, centre = middleOfView()) {
    const { piece, leftOut } = readPiece(text, graph.kind, catalogue);
    const foreign = interpolate(
      ngettext(
        "%s card was left out, since this kind of graph cannot use it.",
        "%s cards were left out, since this kind of graph cannot use them.",
        leftOut,
      ),
      [leftOut],
    );
    if (!nodesOf(piece).length) throw new Error(foreign);
    const imported = await api<{ graph: Graph }>("POST", `graphs/${graphId}/import/`, { text: JSON.stringify(piece) });
    await put(imported.graph, centre, leftOut ? [foreign] : []);
  }

  async function duplicate(ids: string[]) {
    const piece = pieceOf(graph, ids);
    const { x, y, width, height } = boundsOf(boxesOf(piece).values());
    if (width) await put(piece, { x: x + 1.5 * width, y: y + height / 2 });
  }

  /** The focus goes to the nearest card that is left. */
  function erase(ids: string[]) {
    if (!ids.length) return;
    const boxes = [...boxesOf(graph)];
    const gone = boxes.find(([id]) => ids.includes(id))?.[1];
    const left = boxes.filter(([id]) => !ids.includes(id));
    draft.edit((graph) => remove(graph, ids, ids));
    selection.set([]);
    focusNode(gone && leastBy(left, ([, box]) => distance(box, gone))?.[0]);
  }

  /** With a group among them, the cards join that group. */
  function group(ids: string[]) {
    const cards = pieceOf(graph, ids).cards.map(({ id }) => id);
    if (!cards.length) return;
    const [old] = groupsIn(graph, ids);
    const made = { id: newId(), name: "", ...old, cards };
    requireRoom(ungroup(graph, cards), { groups: [made] });
    draft.edit((graph) => setGroup(graph, made));
    selection.enter(groupNode(made.id));
  }

  function note() {
    const made = { id: newId(), text: "" };
    requireRoom(graph, { notes: [made] });
    const box = noteBox(made);
    const { x, y } = middleOfView();
    const position = placeNear(graph, { ...box, x: x - box.width / 2, y, height: 2 * box.height });
    draft.edit((graph) => addNote(graph, { ...made, position }));
    selection.enter(noteNode(made.id));
  }

  function nudge(ids: string[], x: number, y: number) {
    const moving = withMembers(graph, ids);
    const moved = (graph: Graph) =>
      new Map([...boxesOf(graph)].flatMap(([id, box]) => (moving.has(id) ? [[id, shifted(box, x, y)] as const] : [])));
    if (moved(graph).size) draft.edit((graph) => moveCards(graph, moved(graph)), `nudge ${ids}`);
  }

  const isGrouped = (ids: string[]) => {
    const all = withMembers(graph, ids);
    return Boolean(graph.groups?.some(({ cards }) => cards.some((id) => all.has(id))));
  };

  return {
    copy,
    erase,
    nudge,
    isGrouped,
    paste: reporting(paste),
    duplicate: reporting(duplicate),
    group: reporting(group),
    note: reporting(note),
    ungroup(ids: string[]) {
      if (isGrouped(ids)) draft.edit((graph) => ungroup(graph, ids));
      focusCanvas();
    },
    copyByButton(ids: string[]) {
      const text = copy(ids);
      if (text) navigator.clipboard?.writeText(text).catch(console.warn);
    },
    pasteByButton: reporting(async () =>
      paste((await navigator.clipboard?.readText().catch(() => undefined)) ?? recall<string>(COPIED) ?? ""),
    ),
  };
}

export type Commands = ReturnType<typeof useCommands>;
