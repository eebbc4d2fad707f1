import type { Class } from "../../protocol";
import { joinCode } from "../../text/format";
import { text } from "../../text/staff";
import { CopyButton } from "./CopyButton";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export function Invite({ group }: { group: Class }) {
  const words = text.invite;
  const url = new URL(group.join_url);
  return (
    <div class="invite stack">
      <div class="row spread">
        <div>
          <p class="small muted">{words.link}</p>
          <a class="truncate" href={group.join_url} target="_blank" rel="noopener">
            {url.host + url.pathname}
          </a>
        </div>
        <CopyButton label={words.copyLink} value={group.join_url} />
      </div>
      <div class="row spread">
        <div>
          <p class="small muted">{words.orCode(`${url.host}/join`)}</p>
          <p class="join-code">{joinCode(group.join_code)}</p>
        </div>
        <CopyButton label={words.copyCode} value={group.join_code} />
      </div>
      {LOOPBACK.test(url.hostname) && <p class="small muted">{words.local}</p>}
    </div>
  );
}
