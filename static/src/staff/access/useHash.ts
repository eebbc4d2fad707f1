import { useEffect, useState } from "preact/hooks";

/** Tokens travel after the `#`, which no server or proxy logs. Pasting such a link may change nothing else. */
export function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return hash.slice(1);
}
