import type { ComponentChildren } from "preact";
import type { Resource } from "../net/useResource";
import { common } from "../text/common";
import { Button } from "./Button";
import { Notice } from "./Notice";

interface Props<T> {
  from: Resource<T>;
  /** In place of a list with nothing in it. */
  empty?: ComponentChildren;
  children: (data: T) => ComponentChildren;
}

export function Loaded<T>({ from: { data, error, reload }, empty, children }: Props<T>) {
  if (empty && Array.isArray(data) && data.length === 0) return <>{empty}</>;
  if (data !== undefined) return <>{children(data)}</>;
  if (!error) {
    return (
      <p class="loading" role="status">
        {common.loading}
      </p>
    );
  }
  return (
    <Notice tone="red" title={error.message}>
      <div>
        <Button onClick={reload}>{common.tryAgain}</Button>
      </div>
    </Notice>
  );
}
