import { useCallback, useEffect, useMemo, useState } from "preact/hooks";
import { api, type Bearer, Refusal } from "./api";
import { gateReply, presenting } from "./presenting";
import { address, type Options, type Reply, type Route } from "./routes";

export interface Resource<T> {
  data?: T;
  error?: Refusal;
  reload: () => void;
}

type Asking = Bearer & { version?: number };

/** A reload keeps showing the last answer, unless the thing turns out to be gone. A new `version` reloads. */
export function useResource<R extends Route<"GET">>(
  route: R,
  ...options: Options<"GET", R, Asking>
): Resource<Reply<"GET", R>> {
  const path: string = address(route, ...options);
  const { secret, version }: Asking = options[0] ?? {};
  const [state, setState] = useState<{ path: string; data?: Reply<"GET", R>; error?: Refusal }>({ path });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let current = true;
    api("GET", route, ...options).then(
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
  const data = useMemo(
    () => (state.path === path ? state.data && gateReply(route, state.data) : undefined),
    [path, state.data, presenting.value],
  );
  return state.path === path ? { data, error: state.error, reload } : { reload };
}
