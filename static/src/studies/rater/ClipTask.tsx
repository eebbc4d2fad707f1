import { useEffect } from "preact/hooks";
import { api, Refusal } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { ClipId, ClipMark, RaterPass } from "../../protocol";
import { text } from "../../text/studies";
import { Heading, Loaded } from "../../ui";
import { ClipPlayer } from "./ClipPlayer";

interface Props {
  id: ClipId;
  pass: RaterPass;
  secret: string;
  onSaved: (next?: ClipId | null) => void;
  onWithdrawn: () => void;
}

/** Stays with one clip until it is saved or withdrawn, though newer ones may come before it in the order. */
export function ClipTask({ id, pass, secret, onSaved, onWithdrawn }: Props) {
  const clip = useResource("/rater/clips/{id}", { id, secret });
  // With each word from the desk. To fetch the clip again would count as a viewing.
  useEffect(() => {
    if (pass.next_clip === id) return;
    api("GET", "/rater", { query: { clip: id }, secret }).catch((cause: unknown) => {
      if (Refusal.from(cause).code === "not_found") onWithdrawn();
    });
  }, [pass]);

  async function save(marks: ClipMark[]) {
    await api("PUT", "/rater/clips/{id}", { id, body: { scheme: pass.scheme.key, marks }, secret });
    const { passes } = await api("GET", "/rater", { secret });
    onSaved(passes.find(({ scheme }) => scheme.key === pass.scheme.key)?.next_clip);
  }

  return (
    <>
      <Heading title={pass.scheme.title}>{text.rater.progress(pass.clips_done, pass.clips_left)}</Heading>
      <Loaded from={clip}>{(data) => <ClipPlayer key={id} clip={data} scheme={pass.scheme} onSave={save} />}</Loaded>
    </>
  );
}
