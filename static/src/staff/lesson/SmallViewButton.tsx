import { PictureInPicture2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { lessonText } from "../../text/lesson";
import { Button, DialogButton, InfoDialog, QrCode } from "../../ui";
import type { Board } from "./board";
import { canFloat, closeFloating, openSmallView, smallViewPath } from "./floating";

/** The code holds no secret, since a shared screen may show it to the class. */
export function SmallViewButton({ board }: { board: Board }) {
  const words = lessonText.small;
  useEffect(() => closeFloating, []);
  return (
    <DialogButton icon={PictureInPicture2} label={words.button}>
      {(close) => (
        <InfoDialog title={words.title} onClose={close}>
          <Button large icon={PictureInPicture2} onClick={() => void openSmallView(board).then(close)}>
            {canFloat ? words.float : words.window}
          </Button>
          <div class="beside-code">
            <QrCode value={location.origin + smallViewPath(board)} label={words.qr} />
            <p class="muted">{words.phone}</p>
          </div>
        </InfoDialog>
      )}
    </DialogButton>
  );
}
