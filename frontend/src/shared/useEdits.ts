import { useState } from "react";
import { flushSync } from "react-dom";
import type { ApiError } from "./api";
import { requireReadableNumbers } from "./numbers";
import { keep, recall } from "./tabStorage";
import { useAction } from "./useAction";
import { useLatestState } from "./useLatestState";
import { useLeaveWarning } from "./useLeaveWarning";

export type Clash = { field: string; message: string; stored: unknown; mine: unknown; theirs: unknown };

/** The fields that were edited, and what each held before. */
type Unsaved<T> = { edits: Partial<T>; startedFrom: Partial<T> };

const NOTHING = { edits: {}, startedFrom: {} };
const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
const keysOf = <T extends object>(values: T) => Object.keys(values) as (keyof T)[];

/** A form over stored values, for a `MergingView`. It sends only what was edited, and keeps it over a reload. */
export function useEdits<T extends object>(name: string, stored: T) {
  const [saved, setSaved] = useState(stored);
  const [unsaved, update, latest] = useLatestState<Unsaved<T>>(() => recall(name) ?? NOTHING);
  const [isRestored, setRestored] = useState(unsaved !== NOTHING);
  const [errors, setErrors] = useState<Record<string, unknown>>({});
  const [clashes, setClashes] = useState<Clash[]>([]);
  const { run, error, pending } = useAction();
  useLeaveWarning(() => keysOf(latest.current.edits).length > 0);

  function put(next: Unsaved<T>) {
    update(() => next);
    keep(name, keysOf(next.edits).length ? next : undefined);
  }

  function change(changes: Partial<T>) {
    const { edits, startedFrom } = latest.current;
    const before = Object.fromEntries(keysOf(changes).map((field) => [field, saved[field]]));
    put({ edits: { ...edits, ...changes }, startedFrom: { ...before, ...startedFrom } });
    setClashes((all) => all.filter(({ field }) => !(field in changes)));
  }

  /** What was typed while it saved is still unsaved. */
  function accept(sent: Partial<T>, answer: T) {
    const { edits, startedFrom } = latest.current;
    const later = keysOf(edits).filter((field) => !same(edits[field], sent[field]));
    const only = (values: Partial<T>) => Object.fromEntries(later.map((field) => [field, values[field]])) as Partial<T>;
    put({ edits: only(edits), startedFrom: only({ ...startedFrom, ...sent }) });
    setSaved(answer);
    setRestored(false);
  }

  function refuse(refusal: ApiError): never {
    flushSync(() => {
      setErrors(refusal.status === 400 ? refusal.body : {});
      setClashes((refusal.body.clashes as Clash[] | undefined) ?? []);
    });
    const marked = document.querySelector<HTMLElement>("[aria-invalid=true]");
    const first = marked ?? document.querySelector<HTMLElement>(".clash button");
    first?.focus();
    // The bar with Save covers the bottom of the screen.
    first?.scrollIntoView({ block: "center" });
    throw marked ? new Error(gettext("Nothing was saved. Fix the marked fields.")) : refusal;
  }

  return {
    saved,
    draft: { ...saved, ...unsaved.edits },
    isUnsaved: keysOf(unsaved.edits).length > 0,
    isRestored,
    errors,
    setErrors,
    clashes,
    error,
    pending,
    change,
    save: (send: (body: Partial<T> & { started_from: Partial<T> }) => Promise<T>, then?: (answer: T) => void) =>
      run(async () => {
        requireReadableNumbers();
        setErrors({});
        const { edits, startedFrom } = latest.current;
        const answer = await send({ ...edits, started_from: startedFrom }).catch(refuse);
        accept(edits, answer);
        then?.(answer);
      }),
    settle(clash: Clash, side: "mine" | "theirs") {
      const { edits, startedFrom } = latest.current;
      put({
        edits: { ...edits, [clash.field]: clash[side] },
        startedFrom: { ...startedFrom, [clash.field]: clash.stored },
      });
      setClashes((all) => all.filter((each) => each !== clash));
    },
    discard() {
      put(NOTHING);
      setRestored(false);
      setClashes([]);
    },
  };
}

export type Edits<T extends object> = ReturnType<typeof useEdits<T>>;
