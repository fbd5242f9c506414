import { ReactFlowProvider } from "@xyflow/react";
import { useMemo } from "react";
import { Canvas } from "./Canvas";
import type { Mark } from "./CardNode";
import { linkId } from "./edits";
import { placeNewCards } from "./layout";
import { rowsOf } from "./ports";
import { isBlank, isRecord } from "./setting";
import type { Card, Graph } from "./types";
import "./rehearsal.css";

/** The same for 30 and "30", and whatever the order of a record's parts. */
const contentOf = (fields: Card["fields"]): string[] =>
  Object.entries(fields)
    .filter(([, value]) => !isBlank(value))
    .map(([name, value]) =>
      JSON.stringify([name, rowsOf(value).map((row) => (isRecord(row) ? contentOf(row) : String(row)))]),
    )
    .sort();

const filled = ({ type, fields }: Card) => JSON.stringify([type, contentOf(fields)]);

/** Both graphs in one drawing, with a mark on everything that is not the same in both. */
function overlay(before: Graph, after: Graph) {
  const marks = new Map<string, Mark>();
  const old = new Map(before.cards.map((card) => [card.id, card]));
  const kept = new Set(after.cards.map((card) => card.id));
  const gone = before.cards.filter((card) => !kept.has(card.id));
  for (const card of after.cards) {
    const was = old.get(card.id);
    if (!was) marks.set(card.id, { look: "added", note: pgettext("one card", "Added") });
    else if (filled(was) !== filled(card))
      marks.set(card.id, { look: "changed", note: pgettext("one card", "Changed") });
  }
  for (const card of gone) marks.set(card.id, { look: "removed", note: pgettext("one card", "Removed") });
  const [oldLinks, newLinks] = [before, after].map(({ links }) => new Set(links.map(linkId)));
  const added = after.links.filter((link) => !oldLinks?.has(linkId(link)));
  const cut = before.links.filter((link) => !newLinks?.has(linkId(link)));
  const focus = [...marks.keys(), ...[...added, ...cut].flatMap((link) => [link.from, link.to])];
  for (const link of added) marks.set(linkId(link), { look: "added" });
  for (const link of cut) marks.set(linkId(link), { look: "removed" });
  // A new card is placed afresh, since its own place may be one that a removed card has.
  const placed = after.cards.map((card) => ({ ...card, position: old.get(card.id)?.position }));
  const graph = placeNewCards({ ...after, cards: [...placed, ...gone], links: [...after.links, ...cut] });
  return { graph, marks, focus };
}

/** The change from one graph to another, drawn. It must be inside the editor's `SettingContext`. */
export function ChangeCanvas({ before, after }: { before: Graph; after: Graph }) {
  const { graph, marks, focus } = useMemo(() => overlay(before, after), [before, after]);
  return focus.length === 0 ? null : (
    <figure className="change-canvas" aria-label={gettext("The change, drawn on the graph")}>
      <ReactFlowProvider key={focus.join()}>
        <Canvas graph={graph} marks={marks} focus={focus} />
      </ReactFlowProvider>
    </figure>
  );
}
