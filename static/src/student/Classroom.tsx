import { useMemo, useState } from "preact/hooks";
import { api } from "../net/api";
import type { Identity, Invitation } from "../protocol";
import { text } from "../text/student";
import { Attending } from "./Attending";
import { JoinPage } from "./JoinPage";
import { adoptFormerMemory } from "./memory";

interface Props {
  invitation: Invitation;
  onStale: () => void;
}

/** The join page for a newcomer, and the class for anyone whom this browser remembers. */
export function Classroom({ invitation, onStale }: Props) {
  const memory = useMemo(() => adoptFormerMemory(invitation), [invitation.code]);
  const [state, setState] = useState<{ identity?: Identity; camera?: boolean; notice?: string }>(() => ({
    identity: memory.identity.read(),
  }));

  async function join(name: string, camera: boolean | undefined) {
    const identity = await api("POST", "/join/{code}", { code: invitation.code, body: { name } });
    memory.forget();
    memory.identity.write(identity);
    setState({ identity, camera });
  }

  function forget(notice?: string) {
    // Another tab may have joined as someone else since.
    if (memory.identity.read()?.id === state.identity?.id) memory.forget();
    setState({ notice });
    onStale();
  }

  if (!state.identity) return <JoinPage invitation={invitation} notice={state.notice} onJoin={join} />;
  return (
    <Attending
      invitation={invitation}
      identity={state.identity}
      memory={memory}
      firstChoice={state.camera}
      onErased={() => forget(text.data.erased)}
      onForget={() => forget()}
    />
  );
}
