import { Smartphone } from "lucide-preact";
import { text } from "../text/student";
import { DialogButton, InfoDialog, QrCode } from "../ui";

/** The phone joins as the same student, and so takes over the same tile. */
export function PhoneButton({ secret }: { secret: string }) {
  const words = text.phone;
  return (
    <DialogButton icon={Smartphone} label={words.button}>
      {(close) => (
        <InfoDialog title={words.button} onClose={close}>
          <div class="beside-code">
            <QrCode value={`${location.origin}${location.pathname}#key=${secret}`} label={words.qr} />
            <p>{words.body}</p>
          </div>
          <p class="small muted">{words.private}</p>
        </InfoDialog>
      )}
    </DialogButton>
  );
}
