import { useEffect } from "react";

const REFRESH_MS = 5000;

/** For XP and stored values, which can change with every message: too often to announce. */
export function useRefresh(reload: () => void) {
  useEffect(() => {
    const refresh = () => document.hidden || reload();
    const timer = setInterval(refresh, REFRESH_MS);
    document.addEventListener("visibilitychange", refresh);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, [reload]);
}
