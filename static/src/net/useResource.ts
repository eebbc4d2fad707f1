import { useCallback, useEffect, useState } from "preact/hooks";
import { api, Refusal } from "./api";

export interface Resource<T> {
  data?: T;
  error?: Refusal;
  reload: () => void;
}

/** A reload keeps showing the last answer, unless the thing turns out to be gone. A new `version` reloads. */
export function useResource<T>(path: string, secret?: string, version?: number): Resource<T> {
  const [state, setState] = useState<{ path: string; data?: T; error?: Refusal }>({ path });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let current = true;
    api<T>("GET", path, undefined, secret).then(
      (data) => current && setState({ path, data }),
      (cause: unknown) => {
        const error = Refusal.from(cause);
        const keep = (last: typeof state) => (last.path === path && error.code !== "not_found" ? last.data : undefined);
        if (current) setState((last) => ({ path, error, data: keep(last) }));
      },
    );
    return () => {
      current = false;
    };
  }, [path, secret, version, attempt]);
  const reload = useCallback(() => setAttempt((last) => last + 1), []);
  return state.path === path ? { data: state.data, error: state.error, reload } : { reload };
}
