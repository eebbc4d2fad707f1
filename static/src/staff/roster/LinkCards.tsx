import { Download, Printer } from "lucide-preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { ClassMember, PersonalLinks } from "../../protocol";
import { common } from "../../text/common";
import { text } from "../../text/roster";
import { text as staff } from "../../text/staff";
import { Button, Notice, QrCode } from "../../ui";
import { CopyButton } from "../classes/CopyButton";

interface Props {
  issued: PersonalLinks;
  students: ClassMember[];
  classTitle: string;
  onClose: () => void;
}

/** Printing the page while this is shown prints the cards alone. */
export function LinkCards({ issued: { links, csv }, students, classTitle, onClose }: Props) {
  const words = text.links;
  // Two students may share a name.
  const details = new Map(students.map(({ id, email, external_id }) => [id, text.details(email, external_id)]));
  const file = useMemo(() => URL.createObjectURL(new Blob([csv], { type: "text/csv" })), [csv]);
  useEffect(() => () => URL.revokeObjectURL(file), [file]);
  const actions = useRef<HTMLDivElement>(null);
  useEffect(() => actions.current?.querySelector("button")?.focus(), []);
  return (
    <>
      <Notice>{words.once}</Notice>
      <div class="row" ref={actions}>
        <Button look="primary" icon={Printer} onClick={() => print()}>
          {words.print}
        </Button>
        <a class="button" href={file} download={words.file}>
          <Download />
          {words.csv}
        </a>
        <Button look="quiet" onClick={onClose}>
          {common.close}
        </Button>
      </div>
      <ul class="link-cards">
        {links.map(({ student_id, name, url }) => (
          <li key={student_id}>
            <QrCode value={url} label={words.qr(name)} size={120} />
            <div class="stack tight">
              <strong>
                <bdi>{name}</bdi>
              </strong>
              <span class="small muted">{details.get(student_id)}</span>
              <span class="small on-paper">{classTitle}</span>
              <span class="small muted on-paper">{words.scan}</span>
              <code class="on-paper">{url}</code>
              <div class="on-screen">
                <CopyButton label={staff.invite.copyLink} value={url} />
              </div>
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
