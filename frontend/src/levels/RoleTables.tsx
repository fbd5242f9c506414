import { useMemo } from "react";
import { addCard, remove, setField } from "../editor/edits";
import { FoldOffer } from "../editor/FoldOffer";
import { FieldInput } from "../editor/fields/FieldInput";
import { ProblemList } from "../editor/ProblemList";
import { cardName, isBlank, SettingContext, typeOf, useSetting } from "../editor/setting";
import type { Card, EditorProps, Findings } from "../editor/types";
import { useCardForm } from "../editor/useCardForm";
import { useCheck } from "../editor/useCheck";
import { type Draft, useDraft } from "../editor/useDraft";
import { useSave } from "../editor/useSave";
import { Button } from "../shared/controls";

const TABLE = "level_roles";
const ANY_EVENT = { trigger: "", member: null, given: {} };

/** The Level roles cards of the server's first graph, as a form. It saves and merges as that graph's editor does. */
export function RoleTables({ editor }: { editor: EditorProps }) {
  const setting = useMemo(() => ({ ...editor, addPlaceholders: () => {} }), [editor]);
  const draft = useDraft(editor);
  return (
    <SettingContext value={setting}>
      <Tables draft={draft} />
    </SettingContext>
  );
}

function Tables({ draft }: { draft: Draft }) {
  const setting = useSetting();
  const findings = useCheck(setting.id, draft.graph, 0);
  const { canSave, save, notices } = useSave(draft);
  const tables = draft.graph.cards.filter((card) => card.type === TABLE);
  const elsewhere = findings.problems.filter(({ card }) => !tables.some(({ id }) => id === card));
  const nameOf = (id: string) => {
    const card = draft.graph.cards.find((each) => each.id === id);
    return card ? cardName(card, setting) : id;
  };

  async function startTable() {
    const [id] = (await draft.newCardIds(1)) as [string];
    draft.edit((graph) => addCard(graph, { id, type: TABLE, fields: { rewards: [{ level: 5 }] } }));
  }

  return (
    <>
      <FoldOffer draft={draft} />
      {tables.map((card) => (
        <Table key={card.id} card={card} draft={draft} findings={findings} />
      ))}
      {draft.edited && <ProblemList problems={elsewhere} warnings={[]} nameOf={nameOf} />}
      {notices}
      {setting.canEdit && (
        <div className="row">
          {!tables.length && <Button onClick={startTable}>{gettext("Start a table")}</Button>}
          {(tables.length > 0 || draft.edited) && (
            <Button className="primary" disabled={!canSave} onClick={save}>
              {gettext("Save")}
            </Button>
          )}
          {draft.edited && <span className="badge warning">{gettext("Unsaved edits")}</span>}
          {!draft.edited && draft.past.length > 0 && <output className="muted">{gettext("Saved.")}</output>}
        </div>
      )}
    </>
  );
}

function Table({ card, draft, findings }: { card: Card; draft: Draft; findings: Findings }) {
  const { catalogue, canEdit } = useSetting();
  const form = useCardForm(card, draft.graph, ANY_EVENT);
  const { fields } = typeOf(card, catalogue);
  const problems = findings.problems.filter((problem) => problem.card === card.id);
  return (
    <fieldset className="stack" disabled={!canEdit}>
      {fields.map((field) => (
        <FieldInput
          key={field.name}
          field={field}
          value={card.fields[field.name]}
          form={form}
          problems={problems.filter((problem) => problem.field === field.name).map(({ message }) => message)}
          onChange={(value) => draft.edit((graph) => setField(graph, card.id, field.name, value))}
        />
      ))}
      <ProblemList
        problems={problems.filter((problem) => !fields.some((field) => field.name === problem.field))}
        warnings={findings.warnings.filter((warning) => warning.card === card.id)}
      />
      {isBlank(card.fields.rewards) && (
        <div>
          <Button className="danger small" onClick={() => draft.edit((graph) => remove(graph, [card.id]))}>
            {gettext("Remove this table")}
          </Button>
        </div>
      )}
    </fieldset>
  );
}
