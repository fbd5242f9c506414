import { type FocusEvent, useRef } from "react";
import { flushSync } from "react-dom";
import { Button, Icon, IconButton } from "../../shared/controls";
import { fill } from "../../shared/text";
import { rowsOf } from "../ports";
import { isBlank, partsOf } from "../setting";
import type { Field } from "../types";
import { Control } from "./Control";
import type { ControlProps } from "./form";
import "./levelTable.css";

type Row = Record<string, unknown>;

const USUAL_STEP = 5;

const levelOf = (row?: Row) => Number(row?.level) || 0;

/** Halfway to the next row, or at the end one more step like the last. */
function levelAfter(rows: Row[], place: number): number {
  const [before, here, next] = [levelOf(rows[place - 1]), levelOf(rows[place]), levelOf(rows[place + 1])];
  return next > here ? Math.floor((here + next) / 2) : here + (place > 0 && here > before ? here - before : USUAL_STEP);
}

/** A list of levels, each with its role. */
export function LevelTable({ field, form, value, wiring, onChange }: ControlProps) {
  const columns = field.item?.fields as Field[];
  const rows = rowsOf(value).map(partsOf);
  const adder = useRef<HTMLButtonElement>(null);
  const isFull = rows.length >= (field.most ?? Infinity);

  function change(place: number, name: string, next: unknown) {
    const row = Object.fromEntries(
      Object.entries({ ...rows[place], [name]: next }).filter(([, each]) => !isBlank(each)),
    );
    onChange(rows.with(place, row), [...rows.keys()]);
  }

  function addAfter(place: number) {
    flushSync(() => onChange(rows.toSpliced(place + 1, 0, { level: levelAfter(rows, place) })));
    const level = document.getElementById(`${wiring.id}-${place + 1}-level`) as HTMLInputElement | null;
    level?.focus();
    level?.select();
  }

  function remove(place: number) {
    flushSync(() => onChange(rows.toSpliced(place, 1)));
    adder.current?.focus();
  }

  /** Not sooner, since a row must not move while it is being filled in. */
  function sortOnLeaving({ currentTarget, relatedTarget }: FocusEvent) {
    const sorted = rows.toSorted((one, other) => levelOf(one) - levelOf(other));
    const hasLeft = relatedTarget && !currentTarget.contains(relatedTarget);
    if (hasLeft && rows.every(levelOf) && sorted.some((row, place) => row !== rows[place])) onChange(sorted);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears that the focus has left its controls
    <div className="level-table" onBlur={sortOnLeaving}>
      {rows.length > 0 && (
        <div className="level-row hint" aria-hidden="true">
          {columns.map(({ name, label }) => (
            <span key={name}>{label}</span>
          ))}
        </div>
      )}
      {[...rows.entries()].map(([place, row]) => {
        const number = place + 1;
        return (
          <div key={place} className="level-row">
            {columns.map((column) => {
              const id = `${wiring.id}-${place}-${column.name}`;
              return (
                <div key={column.name} className="field">
                  <label className="unseen" htmlFor={id}>
                    {column.label} {number}
                  </label>
                  <Control
                    field={column}
                    form={form}
                    value={row[column.name]}
                    wiring={{ ...wiring, id, "aria-invalid": wiring["aria-invalid"] && isBlank(row[column.name]) }}
                    onChange={(next) => change(place, column.name, next)}
                  />
                </div>
              );
            })}
            <IconButton
              icon="plus"
              label={fill(gettext("Add a row below row %(number)s"), { number })}
              disabled={isFull}
              onClick={() => addAfter(place)}
            />
            <IconButton
              icon="trash-2"
              label={fill(gettext("Remove row %(number)s"), { number })}
              onClick={() => remove(place)}
            />
          </div>
        );
      })}
      <div>
        <Button ref={adder} className="small" disabled={isFull} onClick={() => addAfter(rows.length - 1)}>
          <Icon icon="plus" />
          {gettext("Add a level")}
        </Button>
      </div>
    </div>
  );
}
