import { useEffect, useRef } from "preact/hooks";

/** Repeats `work`, which must not reject, while the tab is visible. A round starts only after the last has ended. */
export function usePoll(work: () => Promise<unknown>, everyMs: number | false): void {
  const latest = useRef(work);
  latest.current = work;
  useEffect(() => {
    if (!everyMs) return;
    let running = false;
    const timer = setInterval(async () => {
      if (running || document.hidden) return;
      running = true;
      await latest.current();
      running = false;
    }, everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
}
