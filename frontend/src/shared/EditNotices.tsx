import { Button } from "./controls";
import { restoredText } from "./tabStorage";
import type { Edits } from "./useEdits";

export function RestoredNotice({ isRestored, discard }: { isRestored?: boolean; discard: () => void }) {
  return isRestored ? (
    <div className="notice row" role="status">
      <p className="grow">{restoredText()}</p>
      <Button className="small" onClick={discard}>
        {gettext("Discard them")}
      </Button>
    </div>
  ) : null;
}

type ClashProps = { title: string; theirs: string; mine: string; onSettle: (side: "mine" | "theirs") => void };

export function ClashNotice({ title, theirs, mine, onSettle }: ClashProps) {
  return (
    <div className="notice warning clash stack tight" role="alert">
      <p>{title}</p>
      <dl>
        <dt>{gettext("Saved now")}</dt>
        <dd>{theirs}</dd>
        <dt>{gettext("Yours")}</dt>
        <dd>{mine}</dd>
      </dl>
      <div className="row">
        <Button className="small" onClick={() => onSettle("mine")}>
          {gettext("Keep mine")}
        </Button>
        <Button className="small" onClick={() => onSettle("theirs")}>
          {gettext("Use the saved one")}
        </Button>
      </div>
    </div>
  );
}

type Named = { id: string; name: string };

function show(value: unknown, names: Named[]): string {
  if (typeof value === "boolean") return value ? gettext("On") : gettext("Off");
  if (value === null || typeof value !== "object") {
    return names.find(({ id }) => id === value)?.name ?? (String(value ?? "") || gettext("Nothing"));
  }
  const isEmpty = (each: unknown) => each === null || each === false || (Array.isArray(each) && !each.length);
  const parts = Array.isArray(value)
    ? value.map((each) => show(each, names))
    : Object.entries(value)
        .filter(([, each]) => !isEmpty(each))
        .map(([key, each]) => `${show(key, names)}: ${show(each, names)}`);
  return parts.join(Array.isArray(value) && typeof value[0] === "object" ? "\n" : ", ") || gettext("Nothing");
}

/** `names` are for the ids in the values, such as those of roles. */
type Props<T extends object> = { edits: Edits<T>; labels: Partial<Record<keyof T, string>>; names?: Named[] };

export function Clashes<T extends object>({ edits, labels, names = [] }: Props<T>) {
  return edits.clashes.map((clash) => (
    <ClashNotice
      key={clash.field}
      title={`${labels[clash.field as keyof T] ?? clash.field} — ${clash.message}`}
      theirs={show(clash.theirs, names)}
      mine={show(clash.mine, names)}
      onSettle={(side) => edits.settle(clash, side)}
    />
  ));
}
