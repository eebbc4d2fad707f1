import { useComputed } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Identity, Invitation } from "../protocol";
import { StudyCorner } from "../studies/student/StudyCorner";
import { text } from "../text/student";
import { Form, Heading, Sheet } from "../ui";
import { Attendance } from "./attendance";
import { AwayCard } from "./AwayCard";
import { CameraQuestion, cameraAnswer } from "./CameraQuestion";
import { Consent } from "./Consent";
import { IdentityBar } from "./IdentityBar";
import { LessonCard } from "./LessonCard";
import type { Memory } from "./memory";
import { SchoolConsent } from "./SchoolConsent";

interface Props {
  invitation: Invitation;
  identity: Identity;
  memory: Memory;
  firstChoice?: boolean;
  onErased: () => void;
  onForget: () => void;
}

export function Attending({ invitation, identity, memory, firstChoice, onErased, onForget }: Props) {
  const [attendance] = useState(() => new Attendance(identity, memory, invitation, onErased));
  useLayoutEffect(() => {
    attendance.join(firstChoice);
    return () => attendance.dispose();
  }, [attendance]);

  const filming = useComputed(() => attendance.status.value?.presence === "camera_on");
  const stage = attendance.stage.value;
  const terms = attendance.terms.value;
  const undecided = attendance.wantsCamera.value === undefined && !attendance.consented.value;
  return (
    <Sheet below={<IdentityBar identity={identity} mode={terms.mode} onErased={onErased} onForget={onForget} />}>
      <StudyCorner identity={identity} filming={filming.value} changed={attendance.changes.study.value}>
        {stage !== "lesson" ? (
          <AwayCard stage={stage} classTitle={invitation.class_name} onRejoin={() => attendance.join()} />
        ) : undecided ? (
          <>
            <Heading title={invitation.class_name}>
              <p role="alert">{attendance.termsWidened.value ? text.join.changed : text.join.started}</p>
            </Heading>
            <Form onSubmit={(value) => attendance.choose(cameraAnswer(value))}>
              <Consent terms={terms} retentionDays={invitation.retention_days} />
              <SchoolConsent invitation={invitation} />
              <CameraQuestion />
            </Form>
          </>
        ) : (
          <LessonCard attendance={attendance} title={invitation.class_name} />
        )}
      </StudyCorner>
    </Sheet>
  );
}
