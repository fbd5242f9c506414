import { useCallback, useEffect, useRef, useState } from "react";
import { type ApiError, api } from "./api";

const RETRY_MS = 2000;

/** What a GET answers. Reloads never overlap, so an old answer cannot replace a newer one. */
export function useResource<T>(path: string | null) {
  const [loaded, setLoaded] = useState<{ path: string; data?: T; error?: ApiError }>();
  const state = useRef({ path, loading: false, again: false }).current;

  const reload = useCallback(async () => {
    state.again = true;
    if (state.loading) return;
    state.loading = true;
    while (state.again && state.path) {
      const path = state.path;
      state.again = false;
      await api<T>("GET", path).then(
        (data) => setLoaded({ path, data }),
        (error) => setLoaded((old) => ({ path, error, data: old?.path === path ? old.data : undefined })),
      );
    }
    state.loading = false;
  }, [state]);

  useEffect(() => {
    state.path = path;
    reload();
  }, [path, reload, state]);

  // The server or its database is restarting, and no event will say when it is back.
  useEffect(() => {
    const status = loaded?.error?.status;
    const timer = status === 0 || (status ?? 0) >= 500 ? setTimeout(reload, RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [loaded, reload]);

  const current = loaded?.path === path ? loaded : undefined;
  return { data: current?.data, lastData: loaded?.data, error: current?.error, reload };
}
