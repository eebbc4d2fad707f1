import { Hand } from "lucide-preact";
import { text } from "../text/student";
import { Button } from "../ui";
import type { Exchange } from "./exchange";

export function HelpButton({ exchange }: { exchange: Exchange }) {
  const wanted = exchange.standing.value?.help_wanted ?? false;
  return (
    <div class="stack tight">
      <Button large icon={Hand} aria-pressed={wanted} onClick={() => exchange.wantHelp(!wanted)}>
        {text.help.button}
      </Button>
      <p class="small muted" role="status">
        {wanted && text.help.told}
      </p>
    </div>
  );
}
