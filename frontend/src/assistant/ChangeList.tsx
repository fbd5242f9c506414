import type { ReactNode } from "react";
import { CardFace } from "../editor/CardNode";
import { linkId } from "../editor/edits";
import { cardName, portLabel, useSetting } from "../editor/setting";
import type { Card, Link } from "../editor/types";
import type { Changes } from "./types";

export const hasChanges = (changes: Changes) => Object.values(changes).some((list) => list.length > 0);

export function ChangeList({ changes, nameOf }: { changes: Changes; nameOf: (cardId: string) => string }) {
  const setting = useSetting();
  const cards = (list: Card[], tone: string) =>
    list.map((card) => (
      <div key={card.id} className={`card ${tone}`}>
        <CardFace card={card} />
      </div>
    ));
  const links = (list: Link[]) =>
    list.map((link) => (
      <p key={linkId(link)} className="whole-row">
        {nameOf(link.from)} <span className="badge">{portLabel(link.port)} →</span> {nameOf(link.to)}
      </p>
    ));
  const changed = changes.changed.map((card) => (
    <div key={card.id} className="panel table whole-row">
      <table>
        <thead>
          <tr>
            <th>{`${cardName({ ...card, fields: {} }, setting)} (${card.id})`}</th>
            <th>{gettext("Before")}</th>
            <th>{gettext("After")}</th>
          </tr>
        </thead>
        <tbody>
          {card.changes.map((change) => (
            <tr key={change.field}>
              <th>{change.label}</th>
              <td>{change.old_text ? <del>{change.old_text}</del> : "—"}</td>
              <td>{change.new_text ? <ins>{change.new_text}</ins> : "—"}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  ));
  const reordered = changes.reordered.map((card) => (
    <p key={`order ${card.id}`} className="whole-row">
      {nameOf(card.id)} <span className="badge">{gettext("its links run in another order")}</span>
    </p>
  ));
  return (
    <>
      <Group title={gettext("Removed")} items={[...cards(changes.removed, "error"), ...links(changes.removed_links)]} />
      <Group title={gettext("Changed")} items={[...changed, ...reordered]} />
      <Group title={gettext("Added")} items={[...cards(changes.added, "success"), ...links(changes.added_links)]} />
    </>
  );
}

function Group({ title, items }: { title: string; items: ReactNode[] }) {
  return items.length === 0 ? null : (
    <section className="changes" aria-label={title}>
      <h3 className="whole-row">{title}</h3>
      {items}
    </section>
  );
}
