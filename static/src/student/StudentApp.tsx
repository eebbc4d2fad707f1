import { useEffect } from "preact/hooks";
import { stored } from "../net/stored";
import { useResource } from "../net/useResource";
import type { Invitation } from "../protocol";
import { Loaded } from "../ui/Loaded";
import { Sheet } from "../ui/Sheet";
import { Classroom } from "./Classroom";
import { CodePage } from "./CodePage";

export function StudentApp({ code }: { code: string }) {
  const invitation = useResource<Invitation>(`/join/${code}`);
  // A reload must get back into the lesson even while the server cannot reach its database.
  const last = stored<Invitation>("sessionStorage", `invitation.${code}`);
  useEffect(() => invitation.data && last.write(invitation.data), [invitation.data]);
  const known = invitation.data ?? (invitation.error?.code === "unavailable" ? last.read() : undefined);

  if (known) return <Classroom invitation={known} onStale={invitation.reload} />;
  if (invitation.error?.code === "not_found") return <CodePage unknown />;
  return (
    <Sheet>
      <Loaded from={invitation}>{() => null}</Loaded>
    </Sheet>
  );
}
