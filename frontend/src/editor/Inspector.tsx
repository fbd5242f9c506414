import { useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "../shared/controls";
import { fill } from "../shared/text";
import { remove, setField, upstream } from "./edits";
import { FieldInput } from "./fields/FieldInput";
import { type Handler, unhandled } from "./interactions";
import { MoreFields } from "./MoreFields";
import { CardPreview } from "./messages/CardPreview";
import { PortLinks } from "./PortLinks";
import { ProblemList } from "./ProblemList";
import { type Origins, portsInUse, rowsOf, setRows } from "./ports";
import { applies, isBlank, typeOf, useSetting } from "./setting";
import type { Card, Field, Findings, MadeUpEvent, Spot } from "./types";
import { useCardForm } from "./useCardForm";
import type { Draft } from "./useDraft";
import { WebhookAddress } from "./WebhookAddress";

type Props = {
  card: Card;
  draft: Draft;
  findings: Findings;
  /** Formulas are tried in it. */
  event: MadeUpEvent;
  /** Each new value moves the keyboard's focus into the form. */
  focus: number;
  onAdd: (spot: Spot) => void;
  onAddHandler: (handler: Handler) => void;
  onClose: () => void;
};

export function Inspector({ card, draft, findings, event, focus, onAdd, onAddHandler, onClose }: Props) {
  const { catalogue, canEdit } = useSetting();
  const type = typeOf(card, catalogue);
  const before = upstream(draft.graph, card.id);
  const problems = findings.problems.filter((problem) => problem.card === card.id);
  // An advanced field stays in the form once it was opened or changed, even while it is empty.
  const [opened, setOpened] = useState<string[]>([]);
  const open = (name: string) => setOpened((old) => (old.includes(name) ? old : [...old, name]));
  const isFilled = (field: Field) => !isBlank(card.fields[field.name]);
  const usable = type.fields.filter((field) => applies(field, card, type) || isFilled(field));
  const folded = usable.filter((field) => field.advanced && !isFilled(field) && !opened.includes(field.name));
  const fields = usable.filter((field) => !folded.includes(field));
  const isSaved = draft.base.graph.cards.some(({ id, type }) => id === card.id && type === card.type);
  const form = useCardForm(card, draft.graph, event);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    const first = panel.current?.querySelector<HTMLElement>("fieldset :enabled:is(input, select, textarea)");
    if (focus) (first ?? panel.current?.querySelector("button"))?.focus();
  }, [focus]);

  function unfold(field: Field) {
    flushSync(() => (field.item ? change(field, [""], [undefined]) : open(field.name)));
    panel.current?.querySelector<HTMLElement>(`[data-field=${field.name}] :is(input, select, textarea)`)?.focus();
  }

  function change({ name }: Field, value: unknown, origins: Origins = []) {
    open(name);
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
          <div key={field.name} className="stack tight" data-field={field.name}>
            <FieldInput
              field={field}
              value={card.fields[field.name]}
              form={form}
              problems={problems.filter((problem) => problem.field === field.name).map(({ message }) => message)}
              onChange={(value, origins) => change(field, value, origins)}
            >
              {!applies(field, card, type) && <p className="hint">{gettext("Not used with the choices above.")}</p>}
            </FieldInput>
            {unhandled(card, draft.graph)
              .filter((handler) => handler.field === field.name)
              .map((handler) => (
                <Button
                  key={`${handler.type} ${handler.name}`}
                  className="small wraps"
                  onClick={() => onAddHandler(handler)}
                >
                  {fill(gettext("Add “%(card)s” for “%(name)s”"), {
                    card: typeOf(handler, catalogue).label,
                    name: handler.name,
                  })}
                </Button>
              ))}
          </div>
        ))}
        <MoreFields fields={folded} onPick={unfold} />
        {card.type === "webhook_received" && <WebhookAddress card={card} isSaved={isSaved} />}
        {portsInUse(card, type, draft.graph.links).map((port) => (
          <PortLinks key={port} card={card} port={port} draft={draft} before={before} onAdd={onAdd} />
        ))}
        <Button className="danger small" onClick={() => draft.edit((graph) => remove(graph, [card.id]))}>
          {gettext("Delete card")}
        </Button>
      </fieldset>
      {type.has_preview && form.editing && <CardPreview editing={form.editing} />}
    </section>
  );
}
