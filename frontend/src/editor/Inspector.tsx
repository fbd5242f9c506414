import { useEffect, useRef } from "react";
import { Button, IconButton } from "../shared/controls";
import { remove, setField, upstream } from "./edits";
import { FieldInput } from "./fields/FieldInput";
import { PortLinks } from "./PortLinks";
import { ProblemList } from "./ProblemList";
import { type Origins, portsInUse, rowsOf, setRows } from "./ports";
import { applies, isBlank, typeOf, useSetting } from "./setting";
import type { Card, Field, Findings, MadeUpEvent } from "./types";
import { useCardForm } from "./useCardForm";
import type { Draft } from "./useDraft";

type Props = {
  card: Card;
  draft: Draft;
  findings: Findings;
  /** Formulas are tried in it. */
  event: MadeUpEvent;
  /** Each new value moves the keyboard's focus into the form. */
  focus: number;
  onAddAfter: (port: string) => void;
  onClose: () => void;
};

export function Inspector({ card, draft, findings, event, focus, onAddAfter, onClose }: Props) {
  const { catalogue, canEdit } = useSetting();
  const type = typeOf(card, catalogue);
  const before = upstream(draft.graph, card.id);
  const problems = findings.problems.filter((problem) => problem.card === card.id);
  const fields = type.fields.filter((field) => applies(field, card, type) || !isBlank(card.fields[field.name]));
  const form = useCardForm(card, draft.graph, event);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    const first = panel.current?.querySelector<HTMLElement>("fieldset :enabled:is(input, select, textarea)");
    if (focus) (first ?? panel.current?.querySelector("button"))?.focus();
  }, [focus]);

  function change({ name }: Field, value: unknown, origins: Origins = []) {
    // Typing is undone as a whole, and each row that is added, moved or removed by itself.
    const isTyping =
      !Array.isArray(value) ||
      (origins.length === rowsOf(card.fields[name]).length && origins.every((origin, place) => origin === place));
    draft.edit(
      (graph) =>
        name === type.ports_from
          ? setRows(graph, card.id, type, rowsOf(value), origins)
          : setField(graph, card.id, name, value),
      isTyping ? `${card.id} ${name}` : undefined,
    );
  }

  return (
    <section
      ref={panel}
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
        problems={problems.filter((problem) => !fields.some((field) => field.name === problem.field))}
        warnings={findings.warnings.filter((warning) => warning.card === card.id)}
      />
      <fieldset className="stack" disabled={!canEdit}>
        {fields.map((field) => (
          <FieldInput
            key={field.name}
            field={field}
            value={card.fields[field.name]}
            form={form}
            problems={problems.filter((problem) => problem.field === field.name).map(({ message }) => message)}
            onChange={(value, origins) => change(field, value, origins)}
          >
            {!applies(field, card, type) && <p className="hint">{gettext("Not used with the choices above.")}</p>}
          </FieldInput>
        ))}
        {portsInUse(card, type, draft.graph.links).map((port) => (
          <PortLinks key={port} card={card} port={port} draft={draft} before={before} onAdd={() => onAddAfter(port)} />
        ))}
        <Button className="danger small" onClick={() => draft.edit((graph) => remove(graph, [card.id]))}>
          {gettext("Delete card")}
        </Button>
      </fieldset>
    </section>
  );
}
