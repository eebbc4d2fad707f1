import { useEffect, useState } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { ClipMark, RaterPass } from "../../protocol";
import { text } from "../../text/studies";
import { Heading } from "../../ui/Heading";
import { Loaded } from "../../ui/Loaded";
import { ClipPlayer } from "./ClipPlayer";

interface Props {
  pass: RaterPass;
  secret: string;
  onSaved: () => void;
}

/** Stays with one clip until it is saved, though newer ones may come before it in the order. */
export function ClipTask({ pass, secret, onSaved }: Props) {
  const [id, setId] = useState(pass.next_clip);
  const clip = useResource("/rater/clips/{id}", { id: id ?? "", secret });
  const isGone = clip.error?.code === "not_found";
  useEffect(() => {
    if (isGone) setId(pass.next_clip);
  }, [isGone, pass.next_clip]);

  async function save(marks: ClipMark[]) {
    try {
      await api("PUT", "/rater/clips/{id}", { id: id ?? "", body: { scheme: pass.scheme.key, marks }, secret });
    } catch (error) {
      // The student may have withdrawn since.
      clip.reload();
      throw error;
    }
    const { passes } = await api("GET", "/rater", { secret });
    setId(passes.find(({ scheme }) => scheme.key === pass.scheme.key)?.next_clip ?? id);
    onSaved();
  }

  return (
    <>
      <Heading title={pass.scheme.title}>{text.rater.progress(pass.clips_done, pass.clips_left)}</Heading>
      <Loaded from={clip}>{(data) => <ClipPlayer key={id} clip={data} scheme={pass.scheme} onSave={save} />}</Loaded>
    </>
  );
}
