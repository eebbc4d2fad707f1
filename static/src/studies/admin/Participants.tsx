import { Upload } from "lucide-preact";
import type { StudyConsent, StudyDetail } from "../../protocol";
import { Private } from "../../staff/Private";
import { text } from "../../text/studies";
import { DialogButton, keysOf, Table } from "../../ui";
import { UploadDialog } from "./UploadDialog";

const words = text.participants;

function agreed(consent: StudyConsent): string {
  const parts = keysOf(words.parts).filter((part) => consent[part]);
  return [words.observation, ...parts.map((part) => words.parts[part])].join(", ");
}

export function Participants({
  detail: { study, participants },
  onChange,
}: {
  detail: StudyDetail;
  onChange: () => void;
}) {
  const uploads = study.uploads && !study.ended_at;
  return (
    <section class="stack">
      <h2>{words.title}</h2>
      {participants.length === 0 ? (
        <p class="muted">{words.none}</p>
      ) : (
        <Private>
          <Table label={words.title} columns={words.columns.slice(0, uploads ? 3 : 2)}>
            {participants.map(({ id, name, consent }) => (
              <tr key={id}>
                <th scope="row">{name}</th>
                <td>{agreed(consent)}</td>
                {uploads && (
                  <td>
                    {consent.uploads && (
                      <DialogButton look="quiet" icon={Upload} label={words.upload}>
                        {(close) => (
                          <UploadDialog study={study.id} participant={id} onDone={onChange} onClose={close} />
                        )}
                      </DialogButton>
                    )}
                  </td>
                )}
              </tr>
            ))}
          </Table>
        </Private>
      )}
    </section>
  );
}
