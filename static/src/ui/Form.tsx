import { createContext, type ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Refusal } from "../net/api";
import { Notice } from "./Notice";

export const FormState = createContext<{ busy: boolean; refusal?: Refusal }>({ busy: false });

interface Props {
  /** `value` gives the text of a field, or of the button that was pressed, by its name. */
  onSubmit: (value: (name: string) => string) => Promise<void> | void;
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
    setState({ busy: true });
    try {
      await onSubmit((name) => (data.get(name) as string | null) ?? "");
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
