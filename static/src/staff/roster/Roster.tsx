import { FileUp, Link, ShieldCheck, UsersRound } from "lucide-preact";
import { useState } from "preact/hooks";
import { useResource } from "../../net/useResource";
import type { Class } from "../../protocol";
import { searchable } from "../../text/format";
import { text } from "../../text/roster";
import { text as staff } from "../../text/staff";
import { DialogButton, Empty, Field, Loaded, Table } from "../../ui";
import { GuardiansDialog } from "./GuardiansDialog";
import { ImportDialog } from "./ImportDialog";
import { LinksDialog } from "./LinksDialog";
import { MemberBadges } from "./MemberBadges";
import { StudentDialog } from "./StudentDialog";

/** From this many, the list gets a search field. */
const LONG = 12;
const collator = new Intl.Collator(undefined, { numeric: true });

export function Roster({ group, onChange }: { group: Class; onChange: () => void }) {
  const resource = useResource("/classes/{id}/roster", { id: group.id });
  const needsGuardian = useResource("/school/consent").data?.requires_guardian ?? false;
  const [search, setSearch] = useState("");
  const members = [...(resource.data ?? [])].sort((one, other) => collator.compare(one.name, other.name));
  const listed = members.filter((member) => member.on_roster);
  const wanted = members.length >= LONG ? searchable(search.trim()) : "";
  const shown = members.filter(({ name, email }) => searchable(`${name} ${email ?? ""}`).includes(wanted));

  function changed() {
    resource.reload();
    onChange();
  }

  return (
    <Loaded from={resource}>
      {() => (
        <div class="stack">
          <div class="row">
            <DialogButton icon={FileUp} label={text.import.button}>
              {(close) => <ImportDialog group={group} onImported={changed} onClose={close} />}
            </DialogButton>
            {listed.length > 0 && (
              <DialogButton icon={Link} label={text.links.button}>
                {(close) => <LinksDialog group={group} students={listed} onIssued={changed} onClose={close} />}
              </DialogButton>
            )}
            {needsGuardian && members.length > 0 && (
              <DialogButton icon={ShieldCheck} label={text.guardians.button}>
                {(close) => <GuardiansDialog classId={group.id} students={members} onSaved={changed} onClose={close} />}
              </DialogButton>
            )}
          </div>
          {members.length === 0 ? (
            <Empty icon={UsersRound} title={text.emptyTitle} body={text.emptyBody} />
          ) : (
            <p class="small muted" role="status">
              {shown.length === 0
                ? text.noMatch
                : text.summary(
                    listed.length,
                    listed.filter((it) => it.joined_at).length,
                    members.length - listed.length,
                  )}
            </p>
          )}
          {members.length >= LONG && (
            <Field
              name="search"
              type="search"
              required={false}
              label={text.filter}
              value={search}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
          )}
          {shown.length > 0 && (
            <div class="folding">
              <Table label={text.title} columns={[staff.name, text.status, text.actions]}>
                {shown.map((member) => (
                  <tr key={member.id}>
                    <th scope="row">
                      <bdi>{member.name}</bdi>
                      <p class="small muted">{text.details(member.email, member.external_id)}</p>
                    </th>
                    <td>
                      <MemberBadges member={member} hasRoster={listed.length > 0} needsGuardian={needsGuardian} />
                    </td>
                    <td class="row-actions">
                      <DialogButton look="link" label={text.edit} aria-label={text.editNamed(member.name)}>
                        {(close) => (
                          <StudentDialog
                            {...{ group, member, members, needsGuardian }}
                            onChange={changed}
                            onClose={close}
                          />
                        )}
                      </DialogButton>
                    </td>
                  </tr>
                ))}
              </Table>
            </div>
          )}
        </div>
      )}
    </Loaded>
  );
}
