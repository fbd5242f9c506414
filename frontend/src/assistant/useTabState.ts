import { useEffect, useState } from "react";

/** Text that survives a reload of this tab. */
export function useTabState(key: string) {
  const [value, setValue] = useState(() => sessionStorage.getItem(key) ?? "");
  useEffect(() => sessionStorage.setItem(key, value), [key, value]);
  return [value, setValue] as const;
}
