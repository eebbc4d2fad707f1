import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { ClipUpload, ParticipantId, StudyId } from "../../protocol";
import { percent } from "../../text/format";
import { text } from "../../text/studies";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { readVideo } from "./video";

interface Props {
  study: StudyId;
  participant: ParticipantId;
  onDone: () => void;
  onClose: () => void;
}

export function UploadDialog({ study, participant, onDone, onClose }: Props) {
  const words = text.participants;
  const [file, setFile] = useState<File>();
  const [progress, setProgress] = useState<number>();

  async function upload() {
    if (!file) return;
    const clip: ClipUpload = { participant, ...(await readVideo(file, setProgress)) };
    await api("POST", `/studies/${study}/clips`, clip);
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
        onChange={(event) => setFile(event.currentTarget.files?.[0])}
      />
    </FormDialog>
  );
}
