import { Button, IconButton } from "../shared/controls";
import { connect, linkId, remove, setField, upstream } from "./edits";
import { FieldInput } from "./FieldInput";
import { ProblemList } from "./ProblemList";
import { cardName, portLabel, typeOf, useSetting } from "./setting";
import type { Card, Findings } from "./types";
import type { Draft } from "./useDraft";

type Props = { card: Card; draft: Draft; findings: Findings; onAddAfter: (port: string) => void; onClose: () => void };

export function Inspector({ card, draft, findings, onAddAfter, onClose }: Props) {
  const { catalogue, canEdit, placeholders } = useSetting();
  const type = typeOf(card, catalogue);
  const before = upstream(draft.graph, card.id);
  const supplied = draft.graph.cards.filter(({ id }) => before.has(id)).map((each) => typeOf(each, catalogue).supplies);
  const problems = findings.problems.filter((problem) => problem.card === card.id);
  return (
    <section className="inspector panel stack nokey" aria-label={type.label}>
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
        {type.fields.map((field) => (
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

const NEW_CARD = " new";

type PortProps = { card: Card; port: string; draft: Draft; before: Set<string>; onAdd: () => void };

/** Links can be made and removed here without a mouse. */
function PortLinks({ card, port, draft, before, onAdd }: PortProps) {
  const setting = useSetting();
  const links = draft.graph.links.filter((link) => link.from === card.id && link.port === port);
  const names = new Map(draft.graph.cards.map((each) => [each.id, `${cardName(each, setting)} (${each.id})`]));
  const targets = draft.graph.cards.filter(
    (each) =>
      !before.has(each.id) &&
      !links.some((link) => link.to === each.id) &&
      typeOf(each, setting.catalogue).category !== "trigger",
  );
  return (
    <fieldset className="field">
      <legend className="port-name">{portLabel(port)}</legend>
      {links.map((link) => (
        <div key={link.to} className="row nowrap">
          <span className="grow clip hint">→ {names.get(link.to)}</span>
          <IconButton
            icon="unlink"
            label={gettext("Remove link")}
            onClick={() => draft.edit((graph) => remove(graph, [], [linkId(link)]))}
          />
        </div>
      ))}
      <select
        aria-label={`${portLabel(port)}: ${gettext("Link to…")}`}
        value=""
        onChange={({ target: { value: to } }) =>
          to === NEW_CARD ? onAdd() : draft.edit((graph) => connect(graph, { from: card.id, port, to }))
        }
      >
        <option value="">{gettext("Link to…")}</option>
        <option value={NEW_CARD}>{gettext("A new card")}</option>
        {targets.map(({ id }) => (
          <option key={id} value={id}>
            {names.get(id)}
          </option>
        ))}
      </select>
    </fieldset>
  );
}
