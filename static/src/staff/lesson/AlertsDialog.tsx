import { useState } from "preact/hooks";
import { lessonText } from "../../text/lesson";
import { askToNotify, canNotify, Check, chime, InfoDialog, Notice } from "../../ui";
import { alertChoices } from "./alerts";

export function AlertsDialog({ onClose }: { onClose: () => void }) {
  const words = lessonText.alerts;
  const [choices, setChoices] = useState(alertChoices.read() ?? {});
  const [blocked, setBlocked] = useState(false);

  function choose(change: typeof choices) {
    const next = { ...alertChoices.read(), ...change };
    alertChoices.write(next);
    setChoices(next);
    if (change.sound) chime();
  }

  async function chooseDesktop(wanted: boolean) {
    const desktop = wanted && (await askToNotify());
    setBlocked(wanted && !desktop);
    choose({ desktop });
  }

  return (
    <InfoDialog title={words.title} onClose={onClose}>
      <p class="muted">{words.lead}</p>
      <Check checked={Boolean(choices.sound)} onChange={(sound) => choose({ sound })}>
        {words.sound}
      </Check>
      {canNotify && (
        <Check checked={Boolean(choices.desktop)} onChange={(wanted) => void chooseDesktop(wanted)}>
          {words.desktop}
        </Check>
      )}
      {blocked && <Notice tone="amber">{words.blocked}</Notice>}
    </InfoDialog>
  );
}
