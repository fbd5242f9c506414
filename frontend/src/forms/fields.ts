export type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
/** As tomori/saving/forms.py has it: text, one tick, or the ticked values of a list. */
export type Value = string | boolean | string[];

/** The dashboard's own forms, and not those of signing in or of a React page. */
export const FORMS = "#main form[method=post]";

export const controlsOf = (form: HTMLFormElement, name?: string) =>
  [...form.querySelectorAll<Control>("input[name], textarea[name], select[name]")].filter(
    (control) => name === undefined || control.name === name,
  );

export const isSecretOrFile = (control: Control) => control.type === "password" || control.type === "file";

const isTick = (control: Control): control is HTMLInputElement => ["checkbox", "radio"].includes(control.type);

export function readField(form: HTMLFormElement, name: string): Value {
  const controls = controlsOf(form, name);
  if (!controls.some(isTick)) return controls[0]?.value ?? "";
  return controls.flatMap((control) => (isTick(control) && control.checked ? [control.value] : []));
}

export function writeField(form: HTMLFormElement, name: string, value: Value) {
  for (const control of controlsOf(form, name)) {
    if (isTick(control)) control.checked = Array.isArray(value) ? value.includes(control.value) : Boolean(value);
    else control.value = String(value);
  }
}

/** The same for a form before and after its page is drawn again. */
export function formId(form: HTMLFormElement): string {
  const first = controlsOf(form).find((control) => control.type !== "hidden");
  // Not `form.action`, which a button named "action" hides.
  return form.dataset.draft ?? `form ${form.getAttribute("action") ?? location.pathname} ${first?.name}`;
}

/** It replaces the form's last notice of this kind. */
export function showNotice(form: HTMLFormElement, kind: "error" | "restored", text: string, ...more: Node[]) {
  form.querySelector(`[data-notice=${kind}]`)?.remove();
  const notice = Object.assign(document.createElement("div"), {
    className: `notice row ${kind}`,
    role: kind === "error" ? "alert" : "status",
  });
  notice.dataset.notice = kind;
  notice.append(Object.assign(document.createElement("p"), { className: "grow", textContent: text }), ...more);
  if (kind === "error") form.append(notice);
  else form.prepend(notice);
  return notice;
}
