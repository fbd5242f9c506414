import { useEffect, useEffectEvent } from "react";

/** Closing the tab loses what is unsaved, so the browser asks first. */
export function useLeaveWarning(isUnsaved: () => boolean) {
  const onLeave = useEffectEvent((event: Event) => isUnsaved() && event.preventDefault());
  useEffect(() => {
    const listener = (event: Event) => onLeave(event);
    addEventListener("beforeunload", listener);
    return () => removeEventListener("beforeunload", listener);
  }, []);
}
