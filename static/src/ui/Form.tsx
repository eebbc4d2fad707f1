import { createContext, type ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Refusal } from "../net/api";
import { Notice } from "./Notice";

export const FormState = createContext<{ busy: boolean; refusal?: Refusal }>({ busy: false });

interface Props {
  /** `value` gives the text of a field, or of the button that was pressed, by its name. `file` is the field "file". */
  onSubmit: (value: (name: string) => string, file: Blob) => Promise<void> | void;
  children: ComponentChildren;
}

/** Shows a refusal at the field that it names, or else on top. */
export function Form({ onSubmit, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const [state, setState] = useState<{ busy: boolean; refusal?: Refusal }>({ busy: false });
  const named = state.refusal?.field && form.current?.elements.namedItem(state.refusal.field);
  const atFault = named instanceof HTMLInputElement ? named : undefined;
  useLayoutEffect(() => atFault?.focus(), [atFault]);

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (state.busy || !form.current) return;
    const data = new FormData(form.current, event.submitter);
    const file = data.get("file");
    setState({ busy: true });
    try {
      await onSubmit((name) => (data.get(name) as string | null) ?? "", file instanceof Blob ? file : new Blob());
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, refusal: Refusal.from(error) });
    }
  }

  return (
    <form ref={form} class="stack" onSubmit={(event) => void submit(event)}>
      {state.refusal && !atFault && <Notice tone="red">{state.refusal.message}</Notice>}
      <FormState.Provider value={state}>{children}</FormState.Provider>
    </form>
  );
}
