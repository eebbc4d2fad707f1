import { AppWindow, Check, CircleAlert, Hourglass, Lock, LogOut, type LucideIcon, Users, Wifi } from "lucide-preact";
import { text } from "../text/student";
import { Button, Heading } from "../ui";
import type { Stage } from "./attendance";

type Away = Exclude<Stage, "lesson">;

const ICONS: Record<Away, LucideIcon> = {
  connecting: Wifi,
  waiting: Hourglass,
  ended: Check,
  left: LogOut,
  replaced: AppWindow,
  full: Users,
  locked: Lock,
  removed: LogOut,
  broken: CircleAlert,
};

interface Props {
  stage: Away;
  classTitle: string;
  onRejoin: () => void;
}

/** Every stage outside a lesson. The camera is off in all of them. */
export function AwayCard({ stage, classTitle, onRejoin }: Props) {
  const Icon = ICONS[stage];
  const words = text.away[stage];
  return (
    <div class="empty stack" aria-live="polite">
      <span class="emblem" data-tone="good">
        <Icon />
      </span>
      <p class="small muted">{classTitle}</p>
      <Heading title={words.title}>{words.body}</Heading>
      {"action" in words && (
        <Button look="primary" large onClick={onRejoin}>
          {words.action}
        </Button>
      )}
    </div>
  );
}
