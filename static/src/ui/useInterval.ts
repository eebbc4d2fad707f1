import { useEffect, useRef } from "preact/hooks";

/** Calls the latest `action` every `ms`, for as long as `running` holds. */
export function useInterval(action: () => void, ms: number, running = true) {
  const latest = useRef(action);
  latest.current = action;
  useEffect(() => {
    const timer = running ? setInterval(() => latest.current(), ms) : undefined;
    return () => clearInterval(timer);
  }, [ms, running]);
}
