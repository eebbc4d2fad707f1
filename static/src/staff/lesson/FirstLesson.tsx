import { ScanEye } from "lucide-preact";
import { useState } from "preact/hooks";
import { stored } from "../../net/stored";
import { lessonText } from "../../text/lesson";
import { Button, Notice } from "../../ui";
import { useSession } from "../session";

/** Stays until this teacher has put it away in this browser. */
export function FirstLesson() {
  const words = lessonText.first;
  const told = stored<boolean>("localStorage", `told.${useSession().account.id}`);
  const [hidden, setHidden] = useState(told.read());
  if (hidden) return null;

  function dismiss() {
    told.write(true);
    setHidden(true);
  }

  return (
    <Notice tone="good" icon={ScanEye} title={words.title}>
      <div class="row spread first-lesson">
        <p>{words.body}</p>
        <Button onClick={dismiss}>{words.done}</Button>
      </div>
    </Notice>
  );
}
