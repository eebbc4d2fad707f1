import { CircleDot } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../net/api";
import type { OwnStudy } from "../../protocol";
import { text } from "../../text/study-consent";
import { Form, Notice, Submit } from "../../ui";

interface Props {
  study: OwnStudy;
  secret: string;
  filming: boolean;
  onChange: () => void;
}

/** Only this starts a clip, and only once it shows. So nobody is recorded without the sign. */
export function RecordingSign({ study, secret, filming, onChange }: Props) {
  const [id, due] = [study.id, study.clip_due && filming];
  const [over, setOver] = useState<OwnStudy>();
  const shown = due || (study.recording_ms > 0 && over !== study);
  useEffect(() => {
    if (due) void api("POST", "/me/studies/{id}/clips", { id, secret }).then(onChange, () => undefined);
    const timer = setTimeout(() => setOver(study), study.recording_ms);
    return () => clearTimeout(timer);
  }, [study, due, id, secret, onChange]);
  // The lesson itself is often in another tab.
  useEffect(() => {
    const mark = `● ${text.recording} · `;
    if (shown) document.title = mark + document.title;
    return () => void (document.title = document.title.replace(mark, ""));
  }, [shown]);

  async function stop() {
    if (study.consent) await api("PUT", "/me/studies/{id}", { id, secret, body: { ...study.consent, clips: false } });
    onChange();
  }

  if (!shown) return null;
  return (
    <Notice tone="red" icon={CircleDot} title={text.recording}>
      {text.recordingFor(study.name)}
      <Form onSubmit={stop}>
        <div>
          <Submit look={undefined}>{text.stop}</Submit>
        </div>
      </Form>
    </Notice>
  );
}
