import type { ComponentProps } from "preact";
import { Form } from "./Form";
import { Submit } from "./Submit";

/** A form of one button, which waits for its work and shows a refusal. */
export function ActionButton({ run, ...button }: ComponentProps<typeof Submit> & { run: () => Promise<void> }) {
  return (
    <Form onSubmit={run}>
      <Submit look={undefined} {...button} />
    </Form>
  );
}
