// Where the keyboard's focus goes when the canvas changes under it.
import { type RefObject, useEffect } from "react";

const MAX_FRAMES_TO_APPEAR = 30;

export const focusCanvas = () =>
  document.querySelector<HTMLElement>(".stage .react-flow")?.focus({ preventScroll: true });

/** A new card can take the focus only once it has been measured. The canvas holds it until then. */
export function focusNode(id: string | undefined, framesLeft = MAX_FRAMES_TO_APPEAR) {
  if (id === undefined) return focusCanvas();
  const node = document.querySelector<HTMLElement>(`.stage .react-flow__node[data-id="${CSS.escape(id)}"]`);
  node?.focus({ preventScroll: true });
  if (node === document.activeElement) return;
  focusCanvas();
  const holder = document.activeElement;
  if (framesLeft) requestAnimationFrame(() => document.activeElement === holder && focusNode(id, framesLeft - 1));
}

/** When what has the focus is removed or disabled, the nearest thing around it takes over, so that keys go on working. */
export function useFocusKeeper(editor: RefObject<HTMLElement | null>) {
  useEffect(() => {
    const root = editor.current as HTMLElement;
    let path: HTMLElement[] = [];
    let frame = 0;
    const isUsable = (element: HTMLElement) =>
      element.isConnected && !element.matches(":disabled") && element.checkVisibility();

    function rescue() {
      const [last] = path;
      const { activeElement } = document;
      if (!last || (activeElement !== document.body && activeElement !== last)) return;
      // React Flow lets go of the focus when a card is taken out of the selection.
      if (isUsable(last)) return void (last.matches(".react-flow__node") && last.focus({ preventScroll: true }));
      const heir = path.find(isUsable);
      if (!heir || heir.matches(".editor, .workbench, .banners, .stage, .react-flow *")) return focusCanvas();
      if (!heir.hasAttribute("tabindex")) heir.tabIndex = -1;
      heir.focus({ preventScroll: true });
    }

    // A frame later, so that code which knows a better place goes first.
    function check() {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(rescue);
    }

    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const remember = (event: Event) => {
      path = event
        .composedPath()
        .filter((each) => each instanceof HTMLElement)
        .filter((each) => root.contains(each));
    };
    root.addEventListener("focusin", remember, options);
    root.addEventListener("focusout", check, options);
    // A click elsewhere gives the focus up on purpose.
    addEventListener("pointerdown", ({ target }) => path[0]?.contains(target as Node) || path.splice(0), options);
    const observer = new MutationObserver(check);
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] });
    return () => {
      listening.abort();
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [editor]);
}
