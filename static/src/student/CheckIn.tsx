import { FEELING_ICONS, FEELINGS } from "../readings/describe";
import { common } from "../text/common";
import { text } from "../text/student";
import { Button } from "../ui";
import type { Exchange } from "./exchange";

export function CheckIn({ exchange }: { exchange: Exchange }) {
  const words = text.checkIn;
  const asked = exchange.asked.value;
  const chosen = exchange.feeling.value;
  return (
    <section class="choices check-in" data-asked={asked} aria-label={words.title}>
      <h2 class="small" aria-live="polite">
        {asked ? words.asked : words.title}
      </h2>
      <div class="lesson-actions">
        {FEELINGS.map((feeling) => (
          <Button
            key={feeling}
            icon={FEELING_ICONS[feeling]}
            aria-pressed={feeling === chosen}
            onClick={() => exchange.checkIn(feeling)}
          >
            {common.feelings[feeling]}
          </Button>
        ))}
      </div>
      <p class="small muted">{words.totals}</p>
    </section>
  );
}
