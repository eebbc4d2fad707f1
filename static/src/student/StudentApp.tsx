import { useEffect } from "preact/hooks";
import { stored } from "../net/stored";
import { useResource } from "../net/useResource";
import type { Invitation } from "../protocol";
import { Loaded, Sheet } from "../ui";
import { Classroom } from "./Classroom";
import { CodePage } from "./CodePage";
import { secretUnder } from "./memory";

interface Props {
  code: string;
  /** The code no longer works, but this browser has a student who joined with it. */
  onRenewed: (secret: string) => void;
}

export function StudentApp({ code, onRenewed }: Props) {
  const invitation = useResource("/join/{code}", { code });
  // A reload must get back into the lesson even while the server cannot reach its database.
  const last = stored<Invitation>("sessionStorage", `invitation.${code}`);
  useEffect(() => invitation.data && last.write(invitation.data), [invitation.data]);
  const known = invitation.data ?? (invitation.error?.code === "unavailable" ? last.read() : undefined);
  const secret = invitation.error?.code === "not_found" ? secretUnder(code.toUpperCase()) : undefined;
  useEffect(() => {
    if (secret) onRenewed(secret);
  }, [secret]);

  if (known) return <Classroom invitation={known} onStale={invitation.reload} />;
  if (invitation.error?.code === "not_found" && !secret) return <CodePage unknown />;
  return (
    <Sheet>
      <Loaded from={invitation}>{() => null}</Loaded>
    </Sheet>
  );
}
