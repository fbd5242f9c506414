import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { type CSSProperties, memo, type ReactNode, useEffect, useRef } from "react";
import { handleOf, portClass, portLabel } from "./ports";
import { applies, isBlank, showValue, typeOf, useSetting } from "./setting";
import type { Card, Field } from "./types";

/** `look` is a class name, such as "error" or "warning", and `note` is a line under the fields. */
export type Mark = {
  look: string;
  note?: string;
  /** One line under the card's name. It takes no room, so that the card never grows over its neighbour. */
  problem?: string;
};
export type CardNodeType = Node<{ card: Card; ports: string[]; footer?: ReactNode } & Partial<Mark>, "card">;

export function CardFace({ card, problem }: { card: Card; problem?: string }) {
  const { catalogue, server } = useSetting();
  const type = typeOf(card, catalogue);
  // A box that is not ticked is left out, since a long label can leave no room for its "no".
  const isSet = ({ name, default: usual }: Field) =>
    !isBlank(card.fields[name]) && (card.fields[name] !== false || usual);
  const filled = type.fields.filter((field) => isSet(field) && applies(field, card, type));
  return (
    <>
      <div className={`card-head ${type.category} ${problem ? "has-problem" : ""}`} title={problem}>
        <span className="card-icon" aria-hidden="true">
          {type.icon}
        </span>
        <strong className="grow">{type.label}</strong>
        <span className="hint">{card.id}</span>
        {problem && <span className="card-problem clip">{problem}</span>}
      </div>
      <dl className="card-fields" style={{ "--rows": filled.length } as CSSProperties}>
        {filled.map((field) => {
          const shown = showValue(field, card.fields[field.name], server);
          return (
            <div key={field.name}>
              <dt>{field.label}</dt>
              <dd title={shown}>{shown}</dd>
            </div>
          );
        })}
      </dl>
    </>
  );
}

/** React Flow's other props change as a card is measured, selected or dragged, and nothing in it depends on them. */
export const CardNode = memo(Drawing, (old, next) => old.data === next.data);

function Drawing({ data: { card, ports, look = "", note, problem, footer } }: NodeProps<CardNodeType>) {
  const { category, ports_from } = typeOf(card, useSetting().catalogue);
  const isLabelled = ports.length > 1 || Boolean(ports_from);
  useRemeasuring(card.id, JSON.stringify(ports));
  return (
    <div className={`card nokey ${look}`}>
      {category !== "trigger" && <Handle type="target" position={Position.Top} />}
      <CardFace card={card} problem={problem} />
      {note && <p className="card-note">{note}</p>}
      {footer && <div className="card-footer">{footer}</div>}
      <div className={`card-ports ${isLabelled ? "labelled" : ""}`}>
        {ports.map((port) => (
          <Handle key={port} id={handleOf(port)} type="source" position={Position.Bottom} className={portClass(port)}>
            {isLabelled && portLabel(port)}
          </Handle>
        ))}
      </div>
    </div>
  );
}

/** React Flow finds a card's ports again only when its size changes. */
function useRemeasuring(cardId: string, ports: string) {
  const remeasure = useUpdateNodeInternals();
  const measured = useRef(ports);
  useEffect(() => {
    if (measured.current !== ports) remeasure(cardId);
    measured.current = ports;
  }, [cardId, ports, remeasure]);
}
