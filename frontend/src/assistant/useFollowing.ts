import { useEffect, useRef } from "react";

const NEAR_END_PX = 120;

/** Keeps the log at its end as it grows, unless the person has scrolled up or is opening something in it. */
export function useFollowing(conversation?: number) {
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another conversation starts at its end
  useEffect(() => {
    const box = log.current as HTMLDivElement;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const growing = new ResizeObserver(() => following.current && box.scrollTo({ top: box.scrollHeight }));
    following.current = true;
    growing.observe(box.firstElementChild as Element);
    box.addEventListener(
      "scroll",
      () => {
        following.current = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX;
      },
      options,
    );
    box.addEventListener(
      "click",
      (event) => {
        if ((event.target as Element).closest("summary")) following.current = false;
      },
      options,
    );
    return () => {
      growing.disconnect();
      listening.abort();
    };
  }, [conversation]);
  const follow = () => {
    following.current = true;
  };
  return { log, follow };
}
