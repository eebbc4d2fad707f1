import { signal } from "@preact/signals";
import type { Feeling, FromStudent, ToStudent } from "../protocol";
import { text } from "../text/student";
import { catchAttention } from "./attention";

type Message<Type> = Extract<ToStudent, { type: Type }>;

/** What passes between a student and their teacher in a lesson: help, check-ins and nudges. */
export class Exchange {
  readonly standing = signal<Message<"standing">>();
  readonly nudge = signal<Message<"nudge">>();
  readonly asked = signal(false);
  readonly feeling = signal<Feeling>();
  readonly baselineInDoubt = signal(false);

  constructor(private readonly send: (message: FromStudent) => void) {}

  receive(message: Message<"standing" | "nudge" | "check_in_asked" | "check_baseline">) {
    switch (message.type) {
      case "standing":
        this.standing.value = message;
        break;
      case "nudge":
        this.nudge.value = message;
        catchAttention(text.notice.nudge);
        break;
      case "check_in_asked":
        this.asked.value = true;
        this.feeling.value = undefined;
        catchAttention(text.notice.checkIn);
        break;
      case "check_baseline":
        this.baselineInDoubt.value = true;
        break;
    }
  }

  wantHelp(wanted: boolean) {
    this.send({ type: "help", wanted });
  }

  checkIn(feeling: Feeling) {
    this.send({ type: "check_in", feeling });
    this.feeling.value = feeling;
    this.asked.value = false;
  }

  clear() {
    this.standing.value = this.nudge.value = this.feeling.value = undefined;
    this.asked.value = this.baselineInDoubt.value = false;
  }
}
