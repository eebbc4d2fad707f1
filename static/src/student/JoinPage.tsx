import type { Invitation } from "../protocol";
import { SignOnButtons } from "../sign-on/SignOnButtons";
import { text } from "../text/student";
import { Field, Form, Heading, Notice, Sheet, Submit } from "../ui";
import { CameraQuestion, cameraAnswer } from "./CameraQuestion";
import { Consent } from "./Consent";
import { SchoolConsent } from "./SchoolConsent";

interface Props {
  invitation: Invitation;
  notice?: string;
  onJoin: (name: string, camera: boolean | undefined) => Promise<void>;
}

export function JoinPage({ invitation, notice, onJoin }: Props) {
  return (
    <Sheet>
      <Heading title={invitation.class_name}>
        {text.join.byline(invitation.teacher_name, invitation.school_name)}
      </Heading>
      {notice && <Notice tone="good">{notice}</Notice>}
      <SignOnButtons joinCode={invitation.code} />
      <Form onSubmit={(value) => onJoin(value("name"), cameraAnswer(value))}>
        <Field name="name" label={text.join.name} help={text.join.nameHelp} autocomplete="name" enterkeyhint="next" />
        <Consent terms={invitation} retentionDays={invitation.retention_days} />
        <SchoolConsent invitation={invitation} />
        {invitation.lesson_running ? (
          <CameraQuestion />
        ) : (
          <>
            <Submit large>{text.join.early}</Submit>
            <p class="small muted">{text.join.earlyHelp}</p>
          </>
        )}
      </Form>
    </Sheet>
  );
}
