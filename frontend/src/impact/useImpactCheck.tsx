import { useState } from "react";
import type { Graph } from "../editor/types";
import { type ApiError, api } from "../shared/api";
import { Button, Dialog, ErrorNotice } from "../shared/controls";
import { fill } from "../shared/text";
import { type Impact, ImpactReport } from "./ImpactReport";

export type Change = { graph?: Graph; enabled?: boolean };
type Question = { button: string; impact?: Impact; error?: string; answer: (goesAhead: boolean) => void };

export const couldNotRehearse = (cause: string) =>
  fill(gettext("Could not work out whom this affects. %(cause)s"), { cause });

/** `check` shows whom a change affects, and waits for the person. If that is nobody, it asks nothing. */
export function useImpactCheck() {
  const [question, setQuestion] = useState<Question>();

  const ask = (shown: Omit<Question, "answer">) =>
    new Promise<boolean>((answer) => setQuestion({ ...shown, answer })).finally(() => setQuestion(undefined));

  async function check(graphId: number, change: Change, button: string): Promise<{ impact?: Impact } | undefined> {
    try {
      const impact = await api<Impact>("POST", `graphs/${graphId}/impact/`, change);
      return !impact.affects_anyone || (await ask({ button, impact })) ? { impact } : undefined;
    } catch (failure) {
      // A fault in the rehearsal must not make a graph impossible to save.
      if ((failure as ApiError).status !== 500) throw failure;
      return (await ask({ button, error: couldNotRehearse((failure as ApiError).message) })) ? {} : undefined;
    }
  }

  return { check, window: question && <ImpactWindow {...question} /> };
}

function ImpactWindow({ button, impact, error, answer }: Question) {
  const footer = (
    <div className="row">
      <p className="hint grow">{gettext("Nothing has changed yet.")}</p>
      <Button onClick={() => answer(false)}>{gettext("Cancel")}</Button>
      <Button className="primary" onClick={() => answer(true)}>
        {button}
      </Button>
    </div>
  );
  return (
    <Dialog title={gettext("Whom this affects")} onClose={() => answer(false)} footer={footer}>
      <ErrorNotice error={error} />
      {impact && <ImpactReport impact={impact} />}
    </Dialog>
  );
}
