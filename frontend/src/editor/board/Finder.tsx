import { useMemo, useState } from "react";
import { type Entry, Picker } from "../../shared/Picker";
import { groupName, groupNode, noteName, noteNode } from "../annotations";
import type { Mark } from "../CardNode";
import { focusCanvas } from "../focus";
import { cardName, isBlank, type Setting, showValue, typeOf, useSetting } from "../setting";
import type { Card, Graph } from "../types";

export const FINDER_ID = "canvas-finder";

function cardEntry(card: Card, setting: Setting, mark?: Mark): Entry {
  const type = typeOf(card, setting.catalogue);
  const filled = type.fields.filter(({ name }) => !isBlank(card.fields[name]));
  const values = filled.map((field) => showValue(field, card.fields[field.name], setting.server));
  return {
    value: card.id,
    label: [cardName(card, setting), ...values.slice(1)].join(" · ").slice(0, 100),
    detail: card.id,
    words: [...values, mark?.problem ?? ""].join(" "),
    obstacle: mark?.problem,
  };
}

type Props = { graph: Graph; marks: Map<string, Mark>; onFound: (id: string) => void };

/** Finds a card by its kind, its id, its problem or anything in its fields, and a note or a group by its text. */
export function Finder({ graph, marks, onFound }: Props) {
  const setting = useSetting();
  // Editing the graph must not pay for a list that nobody is looking at.
  const [isUsed, setUsed] = useState(false);
  const entries = useMemo((): Entry[] => {
    if (!isUsed) return [];
    const { cards, notes = [], groups = [] } = graph;
    return [
      ...groups.map((group) => ({ value: groupNode(group.id), label: groupName(group), detail: gettext("Group") })),
      ...cards.map((card) => cardEntry(card, setting, marks.get(card.id))),
      ...notes.map((note) => ({
        value: noteNode(note.id),
        label: noteName(note),
        detail: gettext("Note"),
        words: note.text,
      })),
    ];
  }, [isUsed, graph, marks, setting]);
  return (
    <search
      onFocus={() => setUsed(true)}
      onBlur={() => setUsed(false)}
      onKeyDown={({ key }) => key === "Escape" && focusCanvas()}
    >
      <Picker
        id={FINDER_ID}
        aria-label={gettext("Find a card")}
        placeholder={gettext("Find a card")}
        noMatch={gettext("No card matches. Try another word.")}
        entries={entries}
        onPick={onFound}
      />
    </search>
  );
}
