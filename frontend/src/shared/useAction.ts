import { useState } from "react";
import { isSecondClick } from "./request";

/** Runs what a button asks for, and keeps the reason if it is refused. */
export function useAction() {
  const [error, setError] = useState("");
  const [pending, setPending] = useState(false);

  async function run(action: () => Promise<unknown>) {
    if (isSecondClick()) return;
    setError("");
    setPending(true);
    try {
      await action();
    } catch (failure) {
      setError((failure as Error).message);
    } finally {
      setPending(false);
    }
  }

  return { run, error, pending };
}
