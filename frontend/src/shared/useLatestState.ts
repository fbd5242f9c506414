import { useRef, useState } from "react";

/** State that a function can also read and change after it has waited for the server. */
export function useLatestState<T>(initial: () => T) {
  const [state, setState] = useState(initial);
  const latest = useRef(state);

  function update(change: (old: T) => T) {
    latest.current = change(latest.current);
    setState(latest.current);
  }

  return [state, update, latest] as const;
}
