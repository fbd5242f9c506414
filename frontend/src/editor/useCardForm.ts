import { useMemo } from "react";
import type * as Api from "../shared/apiTypes";
import type { Form } from "./fields/form";
import { namesFor } from "./interactions";
import { typeOf, useSetting } from "./setting";
import type { Card, Graph, MadeUpEvent } from "./types";
import { useAnswer } from "./useAnswer";
import { useSense } from "./useCheck";

/** What the fields of this card's form can offer. */
export function useCardForm(card: Card, graph: Graph, event: MadeUpEvent): Form {
  const { id, server, catalogue, placeholders } = useSetting();
  // Without the card's own fields, typing in them asks nothing again, and half a name is not offered as a name.
  const around = useSense(
    useMemo(
      () => ({ ...graph, cards: graph.cards.map((each) => (each.id === card.id ? { ...each, fields: {} } : each)) }),
      [graph, card.id],
    ),
  );
  const { answer } = useAnswer<Api.Names>(
    `graphs/${id}/names/`,
    `{"card":${JSON.stringify(card.id)},"graph":${around}}`,
    0,
  );
  const names = answer?.names ?? Object.entries(placeholders).map(([name, help]) => nameOf(name, help));
  // The value that the card sets can be used in its own formula.
  const own = typeOf(card, catalogue)
    .fields.filter((field) => field.stored)
    .map((field) => String(card.fields[field.name] ?? ""))
    .filter((name) => /.\../.test(name) && !names.some((each) => each.name === name));
  return {
    server,
    names: [...own.map((name) => nameOf(name, "")), ...names],
    ownNames: namesFor(card, graph),
    stored: answer?.stored,
    functions: answer?.functions,
    editing: { graphId: id, card, sense: useSense(graph), event, options: Object.keys(placeholders) },
  };
}

const nameOf = (name: string, help: string): Api.NameShape => ({ name, help, type: "text", settable: false });
