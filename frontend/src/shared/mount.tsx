import type { ComponentType } from "react";
import { createRoot } from "react-dom/client";

/** Draws the page of templates/app.html. */
export function mount<Props extends object>(Page: ComponentType<Props>) {
  const props: Props = JSON.parse(document.getElementById("props")?.textContent ?? "{}");
  createRoot(document.getElementById("app") as HTMLElement).render(<Page {...props} />);
}
