import { LibraryBig } from "lucide-preact";
import { useResource } from "../../net/useResource";
import { text as admin } from "../../text/admin";
import { text as roster } from "../../text/roster";
import { text } from "../../text/staff";
import { DialogButton, Empty, InfoDialog, Loaded, Table } from "../../ui";
import { Teachers } from "../classes/Teachers";
import { PageHeader } from "../PageHeader";
import { ClassGuardians } from "./ClassGuardians";

export function AllClassesPage() {
  const words = admin.classes;
  const title = text.nav.admin.classes;
  const classes = useResource("/school/classes");
  return (
    <div class="page stack loose">
      <PageHeader title={title} lead={words.lead} />
      <Loaded from={classes} empty={<Empty icon={LibraryBig} title={words.emptyTitle} body={words.emptyBody} />}>
        {(list) => (
          <Table label={title} columns={[words.class, roster.teachers.title, roster.title, admin.actions]}>
            {list.map(({ id, name, teachers, students }) => (
              <tr key={id}>
                <th scope="row">{name}</th>
                <td class="wrapping">{teachers.map((teacher) => teacher.name).join(", ")}</td>
                <td>{students}</td>
                <td class="row-actions">
                  <DialogButton look="link" label={roster.teachers.title} aria-label={words.teachersOf(name)}>
                    {(close) => (
                      <InfoDialog title={words.teachersOf(name)} onClose={close}>
                        <Teachers classId={id} onChange={classes.reload} />
                      </InfoDialog>
                    )}
                  </DialogButton>
                  <DialogButton look="link" label={words.guardians} aria-label={words.guardiansOf(name)}>
                    {(close) => <ClassGuardians classId={id} onClose={close} />}
                  </DialogButton>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
    </div>
  );
}
