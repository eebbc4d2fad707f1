import { useEffect } from "preact/hooks";
import { useResource } from "../net/useResource";
import { text } from "../text/arrival";
import { Heading, Loaded, Sheet } from "../ui";
import { adoptFormerMemory } from "./memory";

/** Finds the student and their class by a secret, as from a personal link, and has this browser remember them. */
export function Arrival({ secret, onArrived }: { secret: string; onArrived: (code: string) => void }) {
  const invitation = useResource("/me/invitation", { secret });
  const me = useResource("/me", { secret });
  useEffect(() => {
    if (!invitation.data || !me.data) return;
    const { code } = invitation.data;
    const { id, name } = me.data;
    const memory = adoptFormerMemory(invitation.data);
    if (memory.identity.read()?.secret !== secret) memory.forget();
    memory.identity.write({ id, name, secret });
    // A frame's storage is not the browser's own, so there the address keeps the secret for "open in its own tab".
    history.replaceState(null, "", `/join/${code}${window.parent === window ? "" : `#key=${secret}`}`);
    onArrived(code);
  }, [invitation.data, me.data]);

  return (
    <Sheet>
      {me.error?.code === "unauthenticated" ? (
        <>
          <Heading title={text.deadLink}>{text.deadLinkBody}</Heading>
          <a class="button primary large" href="/join">
            {text.useCode}
          </a>
        </>
      ) : (
        <Loaded<unknown> from={me.data ? invitation : me}>{() => null}</Loaded>
      )}
    </Sheet>
  );
}
