import { Bell } from "lucide-preact";
import { useState } from "preact/hooks";
import { text } from "../text/student";
import { askToNotify, Button, canNotify, Check, mayNotify } from "../ui";
import { silent } from "./attention";

export function AlertOptions() {
  const words = text.notice;
  const [sound, setSound] = useState(!silent.read());
  const [notifies, setNotifies] = useState(mayNotify);

  function chooseSound(on: boolean) {
    silent.write(!on);
    setSound(on);
  }

  return (
    <details class="fold options">
      <summary>{words.options}</summary>
      <div class="stack">
        <Check checked={sound} onChange={chooseSound}>
          {words.sound}
        </Check>
        {notifies && <p class="small muted">{words.allowed}</p>}
        {canNotify && !notifies && (
          <Button icon={Bell} onClick={() => void askToNotify().then(setNotifies)}>
            {words.allow}
          </Button>
        )}
      </div>
    </details>
  );
}
