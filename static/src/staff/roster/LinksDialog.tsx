import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { Class, ClassMember, PersonalLinkRequest, PersonalLinks } from "../../protocol";
import { common } from "../../text/common";
import { text } from "../../text/roster";
import { Button, Choices, Dialog, Form, Submit } from "../../ui";
import { LinkCards } from "./LinkCards";

interface Props {
  group: Class;
  /** The roster, or one student. */
  students: ClassMember[] | ClassMember;
  onIssued: () => void;
  onClose: () => void;
}

export function LinksDialog({ group, students, onIssued, onClose }: Props) {
  const words = text.links;
  const everyone = [students].flat();
  const missing = everyone.filter((student) => !student.has_link);
  const [who, setWho] = useState<"missing" | "everyone">(missing.length > 0 ? "missing" : "everyone");
  const [issued, setIssued] = useState<PersonalLinks>();

  async function issue() {
    const request: PersonalLinkRequest = { students: { missing, everyone }[who].map(({ id }) => id) };
    setIssued(await api("POST", "/classes/{id}/links", { id: group.id, body: request }));
    onIssued();
  }

  return (
    <Dialog title={words.button} onClose={onClose}>
      {issued ? (
        <LinkCards issued={issued} students={everyone} classTitle={group.name} onClose={onClose} />
      ) : (
        <Form onSubmit={issue}>
          <p>{words.lead}</p>
          {Array.isArray(students) ? (
            <Choices
              legend={words.who}
              name="who"
              options={{ missing: words.missing(missing.length), everyone: words.everyone(everyone.length) }}
              value={who}
              onChange={setWho}
            />
          ) : (
            students.has_link && <p>{words.one(students.name)}</p>
          )}
          <div class="row end">
            <Button onClick={onClose}>{common.cancel}</Button>
            <Submit disabled={who === "missing" && missing.length === 0}>
              {Array.isArray(students) ? words.action : words.actionOne}
            </Submit>
          </div>
        </Form>
      )}
    </Dialog>
  );
}
