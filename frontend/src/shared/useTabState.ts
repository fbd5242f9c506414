import { useEffect, useState } from "react";
import { keep, recall } from "./tabStorage";

/** State that survives a reload of this tab. */
export function useTabState<T = string>(name: string, initial = "" as T) {
  const [value, setValue] = useState(() => recall<T>(name) ?? initial);
  useEffect(() => keep(name, value), [name, value]);
  return [value, setValue] as const;
}
