import { api } from "../../net/api";
import type { OwnStudy } from "../../protocol";
import { common } from "../../text/common";
import { text } from "../../text/study-consent";
import { Button, Check, Dialog, Form, Submit } from "../../ui";

interface Props {
  study: OwnStudy;
  secret: string;
  onAnswer: () => void;
  onClose: () => void;
}

export function ConsentDialog({ study, secret, onAnswer, onClose }: Props) {
  const { consent, clip_plan: plan } = study;
  const asked = (["clips", "uploads", "embedding"] as const).filter((part) => study.asks[part] && !study.ended);
  const wording = { ...text, clips: plan ? text.clips(plan.seconds, plan.every_minutes) : "" };

  async function answer(request: Promise<unknown>) {
    await request;
    onAnswer();
    onClose();
  }

  function agree(value: (name: string) => string) {
    const body = { clips: !!value("clips"), uploads: !!value("uploads"), embedding: !!value("embedding") };
    return answer(api("PUT", "/me/studies/{id}", { id: study.id, body, secret }));
  }

  return (
    <Dialog title={study.name} onClose={onClose}>
      <p>{study.purpose}</p>
      <p>{text.means(study.retention_days)}</p>
      <Form onSubmit={agree}>
        {asked.length > 0 && (
          <fieldset class="stack">
            <legend>{text.more}</legend>
            {asked.map((part) => (
              <Check key={part} name={part} defaultChecked={consent?.[part]}>
                {wording[part]}
              </Check>
            ))}
          </fieldset>
        )}
        <p class="small muted">{`${text.free} ${text.withdrawal}`}</p>
        <div class="row end">
          <Button onClick={onClose}>{common.close}</Button>
          {!study.ended && <Submit>{consent ? text.save : text.agree}</Submit>}
        </div>
      </Form>
      {consent && (
        <Form onSubmit={() => answer(api("DELETE", "/me/studies/{id}", { id: study.id, secret }))}>
          <p class="small muted">{text.kept(study.clips_kept, study.items_kept)}</p>
          <Submit look="danger">{text.withdraw}</Submit>
        </Form>
      )}
    </Dialog>
  );
}
