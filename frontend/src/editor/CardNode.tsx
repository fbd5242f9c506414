import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { memo, useEffect, useRef } from "react";
import { handleOf, portClass, portLabel } from "./ports";
import { applies, isBlank, showValue, typeOf, useSetting } from "./setting";
import type { Card, Field } from "./types";

/** `look` is a class name, such as "error" or "warning", and `note` is a line under the fields. */
export type Mark = { look: string; note?: string };
export type CardNodeType = Node<{ card: Card; ports: string[] } & Partial<Mark>, "card">;

export function CardFace({ card }: { card: Card }) {
  const { catalogue, server } = useSetting();
  const type = typeOf(card, catalogue);
  // A box that is not ticked is left out, since a long label can leave no room for its "no".
  const isSet = ({ name, default: usual }: Field) =>
    !isBlank(card.fields[name]) && (card.fields[name] !== false || usual);
  const filled = type.fields.filter((field) => isSet(field) && applies(field, card, type));
  return (
    <>
      <div className={`card-head ${type.category}`}>
        <span className="card-icon" aria-hidden="true">
          {type.icon}
        </span>
        <strong className="grow">{type.label}</strong>
        <span className="hint">{card.id}</span>
      </div>
      <dl className="card-fields">
        {filled.map((field) => (
          <div key={field.name}>
            <dt>{field.label}</dt>
            <dd title={showValue(field, card.fields[field.name], server)}>
              {showValue(field, card.fields[field.name], server)}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

export const CardNode = memo(({ data: { card, ports, look = "", note } }: NodeProps<CardNodeType>) => {
  const { category, ports_from } = typeOf(card, useSetting().catalogue);
  const isLabelled = ports.length > 1 || Boolean(ports_from);
  useRemeasuring(card.id, JSON.stringify(ports));
  return (
    <div className={`card ${look}`}>
      {category !== "trigger" && <Handle type="target" position={Position.Top} />}
      <CardFace card={card} />
      {note && <p className="card-note">{note}</p>}
      <div className={`card-ports ${isLabelled ? "labelled" : ""}`}>
        {ports.map((port) => (
          <Handle key={port} id={handleOf(port)} type="source" position={Position.Bottom} className={portClass(port)}>
            {isLabelled && portLabel(port)}
          </Handle>
        ))}
      </div>
    </div>
  );
});

/** React Flow finds a card's ports again only when its size changes. */
function useRemeasuring(cardId: string, ports: string) {
  const remeasure = useUpdateNodeInternals();
  const measured = useRef(ports);
  useEffect(() => {
    if (measured.current !== ports) remeasure(cardId);
    measured.current = ports;
  }, [cardId, ports, remeasure]);
}
