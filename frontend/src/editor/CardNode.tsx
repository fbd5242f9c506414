import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { memo } from "react";
import { isBlank, portLabel, showValue, typeOf, useSetting } from "./setting";
import type { Card } from "./types";

/** `look` is a class name, such as "error" or "warning", and `note` is a line under the fields. */
export type Mark = { look: string; note?: string };
export type CardNodeType = Node<{ card: Card } & Partial<Mark>, "card">;

export function CardFace({ card }: { card: Card }) {
  const { catalogue, server } = useSetting();
  const type = typeOf(card, catalogue);
  const filled = type.fields.filter((field) => !isBlank(card.fields[field.name]));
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
            <dd>{showValue(field, card.fields[field.name], server)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

export const CardNode = memo(({ data: { card, look = "", note } }: NodeProps<CardNodeType>) => {
  const { category, ports } = typeOf(card, useSetting().catalogue);
  return (
    <div className={`card ${look}`}>
      {category !== "trigger" && <Handle type="target" position={Position.Top} />}
      <CardFace card={card} />
      {note && <p className="card-note">{note}</p>}
      {ports.map((port, index) => (
        <Handle
          key={port}
          id={port}
          type="source"
          position={Position.Bottom}
          className={`port-${port}`}
          style={{ left: `${((2 * index + 1) * 50) / ports.length}%` }}
        >
          {ports.length > 1 && portLabel(port)}
        </Handle>
      ))}
    </div>
  );
});
