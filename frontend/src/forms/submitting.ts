// A form is sent from its page, which stays until the server has accepted it. So a failure loses nothing, not even
// a key or a chosen file, and a reload never sends the form again.
import { csrfToken, isSecondClick, request, SIGN_IN, sessionEnded, unreachable } from "../shared/request";
import { forgetDraft, keepDraft, restoreDraft } from "./drafts";
import { controlsOf, FORMS, formId, isSecretOrFile, showNotice } from "./fields";

const LINK_HEAD_START_MS = 5000;

/** How often the browser has begun to leave this page. */
let departures = 0;
addEventListener("beforeunload", (event) => {
  if (event.isTrusted) departures++;
});

export async function onSubmit(event: SubmitEvent) {
  const form = event.target as HTMLFormElement;
  const [token] = controlsOf(form, "csrfmiddlewaretoken");
  if (token) token.value = csrfToken() || token.value;
  if (form.matches("[data-signs-out]")) sessionStorage.clear();
  if (!form.matches(FORMS)) return;
  event.preventDefault();
  if (form.ariaBusy || isSecondClick()) return;
  form.ariaBusy = "true";
  try {
    await send(form, event.submitter);
  } catch (failure) {
    form.ariaBusy = null;
    showFailure(form, (failure as Error).message);
  }
}

async function send(form: HTMLFormElement, button: HTMLElement | null) {
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  const departuresBefore = departures;
  const { response, text } = await request("POST", url, new FormData(form, button));
  const next = response.headers.get("Location");
  if (next) {
    forgetDraft(form);
    // A link that was followed meanwhile goes first. It may have been a download, after which this page is still here.
    if (departures > departuresBefore) await new Promise((resolve) => setTimeout(resolve, LINK_HEAD_START_MS));
    return location.assign(next);
  }
  const page = new DOMParser().parseFromString(text, "text/html");
  const main = page.getElementById("main");
  if (!main) throw new Error(page.getElementById("reason")?.textContent ?? `${unreachable()} (${response.status})`);
  showAnswer(main, form);
}

/** The page again, with the form's errors or with a new secret. */
function showAnswer(main: HTMLElement, sent: HTMLFormElement) {
  const old = new Map([...document.querySelectorAll<HTMLFormElement>(FORMS)].map((form) => [formId(form), form]));
  // This one is being kept up to date by `watchRights`.
  main.querySelector("#rights")?.replaceWith(document.getElementById("rights") ?? "");
  document.getElementById("main")?.replaceWith(main);
  const fault = main.querySelector<HTMLElement>("[aria-invalid=true], .clash button");
  const error = fault ?? main.querySelector("form .notice.error");
  if (!error) forgetDraft(sent);
  for (const form of main.querySelectorAll<HTMLFormElement>("form[method=post]")) {
    if (formId(form) === formId(sent)) keepDraft(form);
    else restoreDraft(form);
    // The server never sends these back.
    for (const control of controlsOf(form).filter(isSecretOrFile)) {
      const [typed] = controlsOf(old.get(formId(form)) ?? form, control.name) as HTMLInputElement[];
      if (typed?.files) (control as HTMLInputElement).files = typed.files;
      else if (typed) control.value = typed.value;
    }
  }
  fault?.focus();
  (error ?? main.querySelector("#secret"))?.scrollIntoView({ block: "center" });
}

function showFailure(form: HTMLFormElement, message: string) {
  // An earlier "Saved." must not seem to be about this attempt.
  for (const notice of document.querySelectorAll("#main > .success[role=status]")) notice.remove();
  const link = Object.assign(document.createElement("a"), {
    href: SIGN_IN,
    target: "_blank",
    textContent: gettext("Sign in"),
  });
  showNotice(form, "error", message, ...(message === sessionEnded() ? [link] : [])).scrollIntoView({
    block: "nearest",
  });
}
