import { useState } from "preact/hooks";
import { Refusal } from "./api";

/** For buttons outside a form: `run` keeps the reason if the server refuses. */
export function useAction() {
  const [refusal, setRefusal] = useState<string>();
  function run(work: Promise<unknown>, onDone?: () => void) {
    setRefusal(undefined);
    work.then(onDone, (error: unknown) => setRefusal(Refusal.from(error).message));
  }
  return { run, refusal };
}
