import { useEffect, useState } from "react";
import { api } from "../shared/api";
import { TYPING_PAUSE_MS } from "./useCheck";

/** What a POST that changes nothing answers, asked once typing pauses. The last answer stays until the next comes. */
export function useAnswer<T>(path: string, json: string, pauseMs = TYPING_PAUSE_MS) {
  const [state, setState] = useState<{ answer?: T; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(() => {
      api<T>("POST", path, JSON.parse(json)).then(
        (answer) => wanted && setState({ answer }),
        (failure: Error) => wanted && setState((old) => ({ ...old, error: failure.message })),
      );
    }, pauseMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, json, pauseMs]);
  return state;
}
