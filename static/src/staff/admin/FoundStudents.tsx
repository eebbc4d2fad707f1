import { SearchX } from "lucide-preact";
import { address } from "../../net/routes";
import { useResource } from "../../net/useResource";
import { text as admin } from "../../text/admin";
import { dateTime } from "../../text/format";
import { text as roster } from "../../text/roster";
import { DialogButton, Empty, Loaded, Table } from "../../ui";
import { EraseDialog } from "../roster/EraseDialog";

const MOST_FOUND = 100;

export function FoundStudents({ search }: { search: string }) {
  const words = admin.students;
  const found = useResource("/school/students", { query: { q: search } });
  return (
    <Loaded from={found} empty={<Empty icon={SearchX} title={words.noneTitle} body={words.noneBody} />}>
      {(list) => (
        <>
          {list.length === MOST_FOUND && <p class="small muted">{words.many}</p>}
          <Table label={roster.title} columns={[words.student, admin.classes.class, words.seen, admin.actions]}>
            {list.map(({ id, name, email, external_id, class_name, lessons, seen_at }) => (
              <tr key={id}>
                <th scope="row">
                  <bdi>{name}</bdi>
                  <p class="small muted">{roster.details(email, external_id)}</p>
                </th>
                <td class="wrapping">
                  {class_name}
                  <p class="small muted">{words.lessons(lessons)}</p>
                </td>
                <td class="muted">{seen_at ? dateTime(seen_at) : admin.never}</td>
                <td class="row-actions">
                  <a
                    class="link small"
                    href={address("/school/students/{id}/export", { id })}
                    download
                    aria-label={words.exportNamed(name)}
                  >
                    {words.export}
                  </a>
                  <a class="link small" href={`/school/audit?student=${id}`} aria-label={words.logNamed(name)}>
                    {words.log}
                  </a>
                  <DialogButton look="link" label={roster.student.erase} aria-label={words.eraseNamed(name)}>
                    {(close) => (
                      <EraseDialog
                        route="/school/students/{id}"
                        student={{ id, name }}
                        onErased={found.reload}
                        onClose={close}
                      />
                    )}
                  </DialogButton>
                </td>
              </tr>
            ))}
          </Table>
        </>
      )}
    </Loaded>
  );
}
