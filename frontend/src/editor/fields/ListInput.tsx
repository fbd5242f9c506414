import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button, Icon, IconButton } from "../../shared/controls";
import { fill } from "../../shared/text";
import { type Origins, rowsOf, withoutFiller } from "../ports";
import type { Field } from "../types";
import type { ControlProps } from "./form";
import { RecordInput } from "./RecordInput";
import { useFormulaSwitch } from "./useFormulaSwitch";

export function ListInput({ field, form, value, wiring, onChange }: ControlProps) {
  const item = field.item as Field;
  const rows = rowsOf(value);
  const places: Origins = rows.map((_row, place) => place);
  const blank = item.kind === "boolean" ? false : (item.low ?? "");
  // What a row's control remembers, such as being a formula, must not pass to the row that takes its place.
  const [arrangement, setArrangement] = useState(0);
  const adder = useRef<HTMLButtonElement>(null);

  function arrange(origins: Origins, focused?: number) {
    flushSync(() => {
      onChange(
        origins.map((place) => (place === undefined ? blank : rows[place])),
        origins,
      );
      setArrangement(arrangement + 1);
    });
    const row = document.getElementById(`${wiring.id}-${focused}`);
    (row?.querySelector<HTMLElement>("input, select, textarea") ?? row ?? adder.current)?.focus();
  }

  return (
    <>
      {rows.map((row, place) => {
        const label = `${item.label} ${place + 1}`;
        const Row = item.kind === "record" ? RecordRow : PlainRow;
        return (
          <Row
            // biome-ignore lint/suspicious/noArrayIndexKey: a row's text changes as it is typed
            key={`${arrangement} ${place}`}
            field={{ ...item, label }}
            form={form}
            value={typeof row === "string" ? withoutFiller(row) : row}
            wiring={{ ...wiring, id: `${wiring.id}-${place}` }}
            onChange={(next) => onChange(rows.with(place, next), places)}
          >
            <IconButton
              icon="arrow-up"
              label={fill(gettext("Move “%(row)s” up"), { row: label })}
              disabled={place === 0}
              onClick={() => arrange(places.toSpliced(place - 1, 2, place, place - 1), place - 1)}
            />
            <IconButton
              icon="trash-2"
              label={fill(gettext("Remove “%(row)s”"), { row: label })}
              onClick={() => arrange(places.toSpliced(place, 1))}
            />
          </Row>
        );
      })}
      <div>
        <Button
          ref={adder}
          className="small"
          disabled={rows.length >= (field.most ?? Infinity)}
          onClick={() => arrange([...places, undefined], rows.length)}
        >
          <Icon icon="plus" />
          {item.kind === "record" ? fill(gettext("Add: %(row)s"), { row: item.label }) : gettext("Add a row")}
        </Button>
      </div>
    </>
  );
}

type RowProps = ControlProps & { children: ReactNode };

function RecordRow({ children, wiring, ...props }: RowProps) {
  return (
    <fieldset id={wiring.id} className="record-row">
      <legend>{props.field.label}</legend>
      <div className="record-tools">{children}</div>
      <RecordInput {...props} />
    </fieldset>
  );
}

function PlainRow({ children, ...props }: RowProps) {
  const { control, button } = useFormulaSwitch(props);
  return (
    <div className="list-row">
      <div className="field">
        <label className="unseen" htmlFor={props.wiring.id}>
          {props.field.label}
        </label>
        {control}
      </div>
      {button}
      {children}
    </div>
  );
}
