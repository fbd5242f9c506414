import { useEffect, useRef } from "react";
import { Button, IconButton } from "../shared/controls";
import { remove, setField, upstream } from "./edits";
import { FieldInput } from "./FieldInput";
import { PortLinks } from "./PortLinks";
import { ProblemList } from "./ProblemList";
import { isBlank, typeOf, useSetting } from "./setting";
import type { Card, Findings } from "./types";
import type { Draft } from "./useDraft";

type Props = {
  card: Card;
  draft: Draft;
  findings: Findings;
  /** Each new value moves the keyboard's focus into the form. */
  focus: number;
  onAddAfter: (port: string) => void;
  onClose: () => void;
};

export function Inspector({ card, draft, findings, focus, onAddAfter, onClose }: Props) {
  const { catalogue, canEdit, placeholders } = useSetting();
  const type = typeOf(card, catalogue);
  const before = upstream(draft.graph, card.id);
  const supplied = draft.graph.cards.filter(({ id }) => before.has(id)).map((each) => typeOf(each, catalogue).supplies);
  const problems = findings.problems.filter((problem) => problem.card === card.id);
  const fields = type.fields.filter(
    ({ name, only_if }) => !only_if || card.fields[only_if[0] as string] === only_if[1] || !isBlank(card.fields[name]),
  );
  const form = useRef<HTMLElement>(null);
  useEffect(() => {
    const first = form.current?.querySelector<HTMLElement>("fieldset :enabled:is(input, select, textarea)");
    if (focus) (first ?? form.current?.querySelector("button"))?.focus();
  }, [focus]);

  return (
    <section
      ref={form}
      className="inspector panel stack nokey"
      aria-label={type.label}
      onKeyDown={(event) => event.key === "Escape" && onClose()}
    >
      <header className={`card-head ${type.category}`}>
        <span className="card-icon" aria-hidden="true">
          {type.icon}
        </span>
        <h2 className="grow">{type.label}</h2>
        <IconButton icon="x" label={gettext("Close")} onClick={onClose} />
      </header>
      <p className="hint">{type.help}</p>
      <ProblemList
        problems={problems.filter((problem) => !type.fields.some((field) => field.name === problem.field))}
        warnings={findings.warnings.filter((warning) => warning.card === card.id)}
      />
      <fieldset className="stack" disabled={!canEdit}>
        {fields.map((field) => (
          <FieldInput
            key={field.name}
            field={field}
            value={card.fields[field.name]}
            problems={problems.filter((problem) => problem.field === field.name)}
            placeholders={Object.assign({}, placeholders, ...supplied)}
            onChange={(value) =>
              draft.edit((graph) => setField(graph, card.id, field.name, value), `${card.id} ${field.name}`)
            }
          />
        ))}
        {type.ports.map((port) => (
          <PortLinks key={port} card={card} port={port} draft={draft} before={before} onAdd={() => onAddAfter(port)} />
        ))}
        <Button className="danger small" onClick={() => draft.edit((graph) => remove(graph, [card.id]))}>
          {gettext("Delete card")}
        </Button>
      </fieldset>
    </section>
  );
}
