// Keeps what is typed in a form until it is saved. A secret is never stored.
import { keep, recall, restoredText } from "../shared/tabStorage";
import {
  type Control,
  controlsOf,
  FORMS,
  formId,
  isSecretOrFile,
  readField,
  showNotice,
  type Value,
  writeField,
} from "./fields";

const STARTED_FROM = "started_from";

/** The edited fields, and the form's `started_from` inputs, so that saving after a reload still merges. */
type Draft = { values: Record<string, Value>; bases: Record<string, string> };

const basesOf = (form: HTMLFormElement) => controlsOf(form).filter(({ name }) => name.endsWith(STARTED_FROM));

/** Stores the fields that were edited before, and these. */
export function keepDraft(form: HTMLFormElement, edited: string[] = []) {
  const names = [...Object.keys(recall<Draft>(formId(form))?.values ?? {}), ...edited];
  if (!names.length) return;
  keep(formId(form), {
    values: Object.fromEntries(names.map((name) => [name, readField(form, name)])),
    bases: Object.fromEntries(basesOf(form).map(({ name, value }) => [name, value])),
  });
}

export const forgetDraft = (form: HTMLFormElement) => keep(formId(form));

export function onEdit(control: Control) {
  const { form, name } = control;
  if (!form?.matches(FORMS) || !name || isSecretOrFile(control)) return;
  // A formset's row is kept whole, since another may have taken its place by the time that it is restored.
  const row = /^.+-\d+-/.exec(name)?.[0];
  const together = controlsOf(form).filter((each) => row && each.name.startsWith(row) && each.type !== "hidden");
  keepDraft(form, [name, ...together.filter((each) => !isSecretOrFile(each)).map((each) => each.name)]);
}

/** Returns whether that changed anything. */
export function restoreDraft(form: HTMLFormElement): boolean {
  const { values = {}, bases = {} } = recall<Draft>(formId(form)) ?? {};
  const differs = ([name, value]: [string, Value]) => JSON.stringify(readField(form, name)) !== JSON.stringify(value);
  if (!Object.entries(values).some(differs)) return false;
  for (const [name, value] of Object.entries(values)) writeField(form, name, value);
  for (const input of basesOf(form)) {
    const prefix = input.name.slice(0, -STARTED_FROM.length);
    const old = Object.entries(JSON.parse(bases[input.name] ?? "{}")).filter(([name]) => prefix + name in values);
    input.value = JSON.stringify({ ...JSON.parse(input.value), ...Object.fromEntries(old) });
  }
  return true;
}

export function restoreDrafts() {
  for (const form of document.querySelectorAll<HTMLFormElement>(FORMS)) {
    if (!restoreDraft(form)) {
      forgetDraft(form);
      continue;
    }
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "button small",
      textContent: gettext("Discard them"),
      onclick: () => {
        forgetDraft(form);
        location.reload();
      },
    });
    showNotice(form, "restored", restoredText(), button);
  }
}
