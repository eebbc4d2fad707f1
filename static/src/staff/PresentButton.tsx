import { Presentation } from "lucide-preact";
import { presenting, togglePresenting } from "../net/presenting";
import { text } from "../text/staff";
import { Button } from "../ui";
import { presentKeyOff } from "./presentKey";

export function PresentButton() {
  const key = presentKeyOff.read() ? undefined : text.presenting.key;
  return (
    <Button icon={Presentation} aria-pressed={presenting.value} aria-keyshortcuts={key} onClick={togglePresenting}>
      {text.presenting.button}
      {key && <kbd aria-hidden>{key}</kbd>}
    </Button>
  );
}
