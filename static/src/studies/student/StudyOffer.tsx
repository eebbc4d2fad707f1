import { FlaskConical } from "lucide-preact";
import { useState } from "preact/hooks";
import { stored } from "../../net/stored";
import type { OwnStudy } from "../../protocol";
import { text } from "../../text/study-consent";
import { Button, Notice } from "../../ui";
import { ConsentDialog } from "./ConsentDialog";

interface Props {
  study: OwnStudy;
  secret: string;
  onChange: () => void;
}

/** Asks once. After any answer it is one quiet line. */
export function StudyOffer({ study, secret, onChange }: Props) {
  const memory = stored<boolean>("localStorage", `study.${study.id}`);
  const [answered, setAnswered] = useState(memory.read() ?? false);
  const [open, setOpen] = useState(false);
  const state = study.ended ? text.ended : study.consent ? text.joined : text.open;

  function answer() {
    memory.write(true);
    setAnswered(true);
    onChange();
  }

  return (
    <>
      {answered || study.consent ? (
        <div class="row spread small muted">
          {state(study.name)}
          <Button look="quiet" icon={FlaskConical} aria-haspopup="dialog" onClick={() => setOpen(true)}>
            {study.consent ? text.change : text.read}
          </Button>
        </div>
      ) : (
        <Notice icon={FlaskConical} title={text.asked}>
          {text.free}
          <div class="row">
            <Button aria-haspopup="dialog" onClick={() => setOpen(true)}>
              {text.read}
            </Button>
            <Button onClick={answer}>{text.no}</Button>
          </div>
        </Notice>
      )}
      {open && <ConsentDialog study={study} secret={secret} onAnswer={answer} onClose={() => setOpen(false)} />}
    </>
  );
}
