import { useEffect } from "preact/hooks";
import { useResource } from "../../net/useResource";
import type { Identity, OwnStudy } from "../../protocol";
import { useInterval } from "../../ui/useInterval";
import { RecordingSign } from "./RecordingSign";
import { StudyOffer } from "./StudyOffer";

const ASK_AGAIN_MS = 15_000;

interface Props {
  identity: Identity;
  /** In a lesson, with the camera on. */
  filming: boolean;
  /** Rises when the server says that studies have changed. */
  changed: number;
}

/** Shows nothing unless the school has opened a study for this student's class. */
export function StudyCorner({ identity: { secret }, filming, changed }: Props) {
  const { data: studies = [], reload } = useResource<OwnStudy[]>("/me/studies", secret, changed);
  const mayRecord = filming && studies.some(({ consent, ended }) => consent?.clips && !ended);
  useEffect(() => {
    if (filming) reload();
  }, [filming, reload]);
  useInterval(reload, ASK_AGAIN_MS, mayRecord);

  return studies.map((study) => (
    <div key={study.id} class="stack">
      {study.consent?.clips && <RecordingSign study={study} secret={secret} filming={filming} onChange={reload} />}
      <StudyOffer study={study} secret={secret} onChange={reload} />
    </div>
  ));
}
