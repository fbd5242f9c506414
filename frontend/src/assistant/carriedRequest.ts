// A request that the assistant sent to another page. It stays in this tab, so it is in no address and no log.

import { keep, recall } from "../shared/tabStorage";

const NAME = "carried request";

type Carried = { text: string; section: string };

/** Such as /servers/1/commands. It lasts from making a command until that command's editor is open. */
const sectionOf = (path: string) => path.split("/").slice(0, 4).join("/");

export function carryTo(path: string, text: string) {
  keep(NAME, { text, section: sectionOf(path) } satisfies Carried);
  location.assign(path);
}

/** Empty unless one was carried to this part of the dashboard. */
function carriedRequest(): string {
  const carried = recall<Carried>(NAME);
  return carried?.section === sectionOf(location.pathname) ? carried.text : "";
}

const NOTICE = "carried-request";

/** Shows it above the page until it is dismissed. */
export function showCarriedRequest() {
  const text = carriedRequest();
  if (!text) return;
  const element = (tag: string, properties: object) => Object.assign(document.createElement(tag), properties);
  const notice = element("section", { id: NOTICE, className: "notice accent row nowrap" });
  notice.ariaLabel = gettext("Your request to the assistant");
  const words = element("div", { className: "grow" });
  words.append(element("strong", { textContent: notice.ariaLabel }), element("p", { textContent: text, tabIndex: 0 }));
  const dismiss = element("button", { type: "button", className: "button small", textContent: gettext("Dismiss") });
  dismiss.addEventListener("click", takeCarriedRequest);
  notice.append(words, dismiss);
  document.getElementById("main")?.prepend(notice);
}

/** For a page that has the assistant, whose box then holds it in place of the notice. */
export function takeCarriedRequest(): string {
  const text = carriedRequest();
  if (text) keep(NAME);
  document.getElementById(NOTICE)?.remove();
  return text;
}
