import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { ClipUpload, ParticipantId, StudyId } from "../../protocol";
import { percent } from "../../text/format";
import { text } from "../../text/studies";
import { Field, FormDialog } from "../../ui";
import { readVideo } from "./video";

interface Props {
  study: StudyId;
  participant: ParticipantId;
  onDone: () => void;
  onClose: () => void;
}

export function UploadDialog({ study, participant, onDone, onClose }: Props) {
  const words = text.participants;
  const [progress, setProgress] = useState<number>();

  async function upload(_: unknown, file: Blob) {
    const clip: ClipUpload = { participant, ...(await readVideo(file, setProgress)) };
    await api("POST", "/studies/{id}/clips", { id: study, body: clip });
    onDone();
  }

  return (
    <FormDialog title={words.upload} action={words.uploadAction} onSubmit={upload} onClose={onClose}>
      <Field
        name="file"
        type="file"
        accept="video/*"
        label={words.file}
        help={progress === undefined ? words.fileHelp : words.reading(percent(progress))}
      />
    </FormDialog>
  );
}
