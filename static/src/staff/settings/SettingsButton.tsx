import { SlidersHorizontal } from "lucide-preact";
import { settingsText } from "../../text/settings";
import { Dialog, DialogButton } from "../../ui";
import { Settings } from "./Settings";

export function SettingsButton({ scope, id }: { scope: "class" | "lesson"; id: string }) {
  return (
    <DialogButton icon={SlidersHorizontal} label={settingsText.button}>
      {(close) => (
        <Dialog title={settingsText.title[scope]} onClose={close}>
          <Settings scope={scope} id={id} onClose={close} />
        </Dialog>
      )}
    </DialogButton>
  );
}
