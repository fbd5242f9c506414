// What the server-drawn pages need beyond HTML. Each behaviour is asked for by a data attribute.

import { showCarriedRequest } from "../assistant/carriedRequest";
import { forgetDraft, onEdit, restoreDrafts } from "../forms/drafts";
import { type Control, writeField } from "../forms/fields";
import { onSubmit } from "../forms/submitting";
import { api } from "../shared/api";
import { csrfToken } from "../shared/request";
import { watchRights } from "../shared/rights";
import "../styles/theme.css";
import "../styles/layout.css";
import "../styles/controls.css";
import "../styles/surfaces.css";

function onClick(attribute: string, act: (button: HTMLButtonElement, value: string, event: Event) => void) {
  document.addEventListener("click", (event) => {
    const button = (event.target as Element).closest<HTMLButtonElement>(`[data-${attribute}]`);
    if (button) act(button, button.getAttribute(`data-${attribute}`) ?? "", event);
  });
}

onClick("confirm", (_button, question, event) => {
  if (!confirm(question)) event.preventDefault();
});

onClick("toggles", (button) => {
  button.ariaExpanded = String(button.ariaExpanded !== "true");
});

onClick("copies", async (button, id) => {
  const input = document.getElementById(id) as HTMLInputElement;
  input.select();
  // Browsers offer the clipboard only over HTTPS and on localhost. Elsewhere the text is left selected.
  await navigator.clipboard.writeText(input.value);
  button.textContent = gettext("Copied");
});

onClick("lists-models", async (button, url) => {
  const form = button.form as HTMLFormElement;
  const output = form.querySelector("output") as HTMLOutputElement;
  const data = new FormData(form);
  data.set("csrfmiddlewaretoken", csrfToken());
  output.value = gettext("Asking the endpoint…");
  const answer = await api<{ models?: string[]; detail?: string }>("POST", url, data).catch((failure: Error) => ({
    models: [],
    detail: failure.message,
  }));
  const models = answer.models ?? [];
  form.querySelector("datalist")?.replaceChildren(...models.map((name) => new Option(name, name)));
  output.value =
    answer.detail ?? interpolate(gettext("Models found: %s. The Model field now suggests them."), [models.length]);
});

watchRights();
showCarriedRequest();
onClick("settles", (button, savedValue) => {
  const clash = button.closest("[data-clash]") as HTMLElement;
  const [form, name] = [button.form as HTMLFormElement, clash.dataset.clash as string];
  if (savedValue) writeField(form, name, JSON.parse(savedValue));
  const control = form.querySelector(`[name="${name}"]`) as Control;
  clash.remove();
  onEdit(control);
  control.focus();
});

onClick("discards", (link) => forgetDraft(link.closest("form") as HTMLFormElement));

document.addEventListener("submit", onSubmit);
document.addEventListener("input", ({ target }) => onEdit(target as Control));
restoreDrafts();
// Back may bring a page back from memory, with values that have been saved over since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// A one-time link has its secret after the #. Pasting a new link into the same tab changes only that part.
function openLink() {
  const form = document.querySelector<HTMLFormElement>("form[data-opens-link]");
  if (!form || location.hash.length < 2) return;
  (form.elements.namedItem("secret") as HTMLInputElement).value = location.hash;
  history.replaceState(null, "", location.pathname);
  form.hidden = true;
  form.submit();
}
openLink();
addEventListener("hashchange", openLink);
