import type * as Api from "../../shared/apiTypes";
import { hasPlaceholder, withMentionsNamed } from "../setting";
import { useAnswer } from "../useAnswer";
import { CompletingBox } from "./CompletingBox";
import { type ControlProps, type Form, textOf } from "./form";
import { offerInFormula } from "./suggestions";

export function FormulaInput({ field, form, value, wiring, onChange }: ControlProps) {
  const { names = [], functions = [], editing } = form;
  const text = textOf(value);
  // What a value is compared with is plain text until it holds a placeholder.
  const isFormula = field.kind === "operand" ? hasPlaceholder(text) : text.trim() !== "";
  return (
    <>
      <CompletingBox
        {...wiring}
        oneLine
        placeholder={gettext("Type { for names")}
        value={withMentionsNamed(text, form.server)}
        onText={onChange}
        offer={(before, after) => offerInFormula(names, functions, before, after)}
      />
      {editing && isFormula && <Result formula={text} editing={editing} isMarked={wiring["aria-invalid"]} />}
    </>
  );
}

/** A field that `isMarked` has its mistake under it already. */
type ResultProps = { formula: string; editing: NonNullable<Form["editing"]>; isMarked: boolean };

function Result({ formula, editing: { graphId, card, sense, event }, isMarked }: ResultProps) {
  const body = JSON.stringify({ ...event, formula, card: card.id, graph: JSON.parse(sense) });
  const { answer, error } = useAnswer<Api.FormulaResult>(`graphs/${graphId}/formula/`, body);
  const problem = error || answer?.problem;
  return (
    <p className={`formula-result ${problem ? "errorlist" : "hint"}`} aria-live="polite">
      {problem ? !isMarked && problem : answer && `= ${answer.result}`}
    </p>
  );
}
