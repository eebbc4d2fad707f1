import { useResource } from "../net/useResource";
import type { Invitation } from "../protocol";
import { Loaded } from "../ui/Loaded";
import { Sheet } from "../ui/Sheet";
import { Classroom } from "./Classroom";
import { CodePage } from "./CodePage";

export function StudentApp({ code }: { code: string }) {
  const invitation = useResource<Invitation>(`/join/${code}`);
  if (invitation.data) return <Classroom invitation={invitation.data} onStale={invitation.reload} />;
  if (invitation.error?.code === "not_found") return <CodePage unknown />;
  return (
    <Sheet>
      <Loaded from={invitation}>{() => null}</Loaded>
    </Sheet>
  );
}
