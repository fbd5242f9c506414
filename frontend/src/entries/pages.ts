// What the server-drawn pages need beyond HTML. Each behaviour is asked for by a data attribute.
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
  output.value = gettext("Asking the endpoint…");
  const answer: { models?: string[]; detail?: string } = await fetch(url, { method: "POST", body: new FormData(form) })
    .then((response) => response.json())
    .catch(() => ({ detail: gettext("Tomori cannot be reached. Check your connection and try again.") }));
  const models = answer.models ?? [];
  form.querySelector("datalist")?.replaceChildren(...models.map((name) => new Option(name, name)));
  output.value =
    answer.detail ?? interpolate(gettext("Models found: %s. The Model field now suggests them."), [models.length]);
});

watchRights();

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
