import { api } from "../../net/api";
import type { ClassMember } from "../../protocol";
import { dateTime } from "../../text/format";
import { text } from "../../text/roster";
import { FormDialog, Notice, Select } from "../../ui";

interface Props {
  member: ClassMember;
  members: ClassMember[];
  onMerged: () => void;
  onClose: () => void;
}

export function MergeDialog({ member, members, onMerged, onClose }: Props) {
  const words = text.merge;
  const awaited = (other: ClassMember) => Number(other.on_roster && !other.joined_at);
  const others = members.filter(({ id }) => id !== member.id).sort((one, other) => awaited(other) - awaited(one));
  const options = others.map(({ id, name, email, external_id, joined_at }) => ({
    id,
    name: words.option(name, text.details(email, external_id), joined_at ? dateTime(joined_at) : text.notJoined),
  }));

  async function merge(value: (name: string) => string) {
    const chosen = value("into");
    // The roster's name is the one to keep, from whichever side the teacher began.
    const keepOwn = member.on_roster && !others.find(({ id }) => id === chosen)?.on_roster;
    const [from, into] = keepOwn ? [chosen, member.id] : [member.id, chosen];
    await api("POST", "/students/{id}/merge", { id: from, body: { into } });
    onMerged();
  }

  return (
    <FormDialog title={words.title} action={words.action} onSubmit={merge} onClose={onClose}>
      <p>{words.body(member.name)}</p>
      <Select name="into" required label={words.into} none={words.choose} options={options} />
      <Notice>{words.warning}</Notice>
    </FormDialog>
  );
}
