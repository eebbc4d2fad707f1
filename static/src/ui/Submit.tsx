import type { ComponentProps } from "preact";
import { useContext } from "preact/hooks";
import { Button } from "./Button";
import { FormState } from "./Form";

export function Submit(props: ComponentProps<typeof Button>) {
  // A disabled button would lose the keyboard's focus.
  return <Button type="submit" look="primary" aria-disabled={useContext(FormState).busy} {...props} />;
}
