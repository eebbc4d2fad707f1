import type { ComponentChildren } from "preact";
import type { Resource } from "../net/useResource";
import { common } from "../text/common";
import { Button } from "./Button";
import { Notice } from "./Notice";

interface Props<T> {
  from: Resource<T>;
  children: (data: T) => ComponentChildren;
}

export function Loaded<T>({ from: { data, error, reload }, children }: Props<T>) {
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
