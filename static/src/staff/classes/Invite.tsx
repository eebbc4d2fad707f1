import { QrCode as QrIcon, RefreshCw } from "lucide-preact";
import { api } from "../../net/api";
import type { Class } from "../../protocol";
import { joinCode } from "../../text/format";
import { text as roster } from "../../text/roster";
import { text } from "../../text/staff";
import { DialogButton, FormButton, InfoDialog, QrCode } from "../../ui";
import { CopyButton } from "./CopyButton";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** With `onRenewed` it offers a new code. */
export function Invite({ group, onRenewed }: { group: Class; onRenewed?: () => void }) {
  const words = { ...text.invite, ...roster.code };
  const url = new URL(group.join_url);
  const code = (
    <div>
      <p class="small muted">{words.orCode(`${url.host}/join`)}</p>
      <p class="join-code">{joinCode(group.join_code)}</p>
    </div>
  );
  const renew = () => api("POST", "/classes/{id}/code", { id: group.id }).then(onRenewed);
  return (
    <div class="invite stack">
      <div class="row spread">
        <div>
          <p class="small muted">{words.link}</p>
          <a href={group.join_url} target="_blank" rel="noopener">
            {url.host}/join/
            <wbr />
            {group.join_code}
          </a>
        </div>
        <CopyButton label={words.copyLink} value={group.join_url} />
      </div>
      <div class="row spread">
        {code}
        <CopyButton label={words.copyCode} value={group.join_code} />
      </div>
      <div class="row">
        <DialogButton icon={QrIcon} label={words.show}>
          {(close) => (
            <InfoDialog title={words.title} onClose={close}>
              <div class="projected stack">
                <QrCode value={group.join_url} label={words.qr} size={400} />
                {code}
              </div>
            </InfoDialog>
          )}
        </DialogButton>
        {onRenewed && (
          <FormButton icon={RefreshCw} label={words.renew} title={words.renewTitle} onSubmit={renew}>
            <p>{words.renewBody}</p>
          </FormButton>
        )}
      </div>
      {LOOPBACK.test(url.hostname) && <p class="small muted">{words.local}</p>}
    </div>
  );
}
