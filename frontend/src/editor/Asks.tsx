// The roles and channels that a template leaves for the person to choose.
import type * as Api from "../shared/apiTypes";
import { FieldInput } from "./fields/FieldInput";
import { rowsOf } from "./ports";
import { isBlank, partsOf, useSetting } from "./setting";
import type { Field, Graph } from "./types";

// As many as a menu has room for.
const MAX_CHOSEN = 25;

function fieldFor({ label, kind, acts, many }: Api.AskShape): Field {
  const common = { name: label, label, help: "", required: true, default: null, only_if: null };
  const one = { ...common, kind: kind as Field["kind"], acts, takes_formula: false, advanced: false };
  const item = { ...one, label: kind === "role" ? gettext("Role") : gettext("Channel") };
  return many ? { ...one, kind: "list", item, most: MAX_CHOSEN } : one;
}

export const noAnswers = (asks: Api.AskShape[]): unknown[] => asks.map(({ many }) => (many ? [""] : ""));

type Props = { asks: Api.AskShape[]; answers: unknown[]; onAnswers: (answers: unknown[]) => void };

export function Asks({ asks, answers, onAnswers }: Props) {
  const { server } = useSetting();
  return asks.map((ask, place) => (
    <FieldInput
      key={ask.label}
      field={fieldFor(ask)}
      form={{ server }}
      value={answers[place]}
      onChange={(value) => onAnswers(answers.with(place, value))}
    />
  ));
}

function withPart(parts: Record<string, unknown>, [name = "", ...rest]: string[], value: unknown): typeof parts {
  return { ...parts, [name]: rest.length ? withPart(partsOf(parts[name]), rest, value) : value };
}

/** What was not chosen stays empty, and the editor then points at it. */
export function withAnswers(graph: Graph, asks: Api.AskShape[], answers: unknown[]): Graph {
  const cards = graph.cards.map((card) => {
    let { fields } = card;
    for (const [place, ask] of asks.entries()) {
      const ids = [...new Set(rowsOf(answers[place]).filter((id) => !isBlank(id)))];
      for (const { path, as_list } of ask.places.filter((each) => each.card === card.id && ids.length)) {
        fields = withPart(fields, path, as_list ? ids : ids[0]);
      }
    }
    return { ...card, fields };
  });
  return { ...graph, cards };
}
