import { SlidersHorizontal } from "lucide-preact";
import { settingsText } from "../../text/settings";
import { Dialog } from "../../ui/Dialog";
import { DialogButton } from "../../ui/DialogButton";
import type { Scope } from "./draft";
import { Settings } from "./Settings";

export function SettingsButton({ scope, path }: { scope: Scope; path: string }) {
  return (
    <DialogButton icon={SlidersHorizontal} label={settingsText.button}>
      {(close) => (
        <Dialog title={settingsText.title[scope]} onClose={close}>
          <Settings scope={scope} path={path} onClose={close} />
        </Dialog>
      )}
    </DialogButton>
  );
}
