import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { useResource } from "../../net/useResource";
import type { Identity } from "../../protocol";
import { useInterval } from "../../ui";
import { RecordingSign } from "./RecordingSign";
import { StudyOffer } from "./StudyOffer";

const ASK_AGAIN_MS = 15_000;

interface Props {
  identity: Identity;
  /** In a lesson, with the camera on. */
  filming: boolean;
  /** Rises when the server says that studies have changed. */
  changed: number;
  /** The lesson, which comes after the sign of a recording and before any offer. */
  children: ComponentChildren;
}

/** Adds nothing unless the school has opened a study for this student's class. */
export function StudyCorner({ identity: { secret }, filming, changed, children }: Props) {
  const { data: studies = [], reload } = useResource("/me/studies", { secret, version: changed });
  const mayRecord = filming && studies.some(({ consent, ended }) => consent?.clips && !ended);
  useEffect(() => {
    if (filming) reload();
  }, [filming, reload]);
  useInterval(reload, ASK_AGAIN_MS, mayRecord);

  return (
    <>
      {studies.map(
        (study) =>
          study.consent?.clips && (
            <RecordingSign key={study.id} study={study} secret={secret} filming={filming} onChange={reload} />
          ),
      )}
      {children}
      {studies.map((study) => (
        <StudyOffer key={study.id} study={study} secret={secret} onChange={reload} />
      ))}
    </>
  );
}
