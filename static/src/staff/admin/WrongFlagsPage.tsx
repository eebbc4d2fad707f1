import { Flag } from "lucide-preact";
import { useResource } from "../../net/useResource";
import type { WrongFlags } from "../../protocol";
import { text as admin } from "../../text/admin";
import { common } from "../../text/common";
import { percent } from "../../text/format";
import { text } from "../../text/staff";
import { Empty, Loaded, Table } from "../../ui";
import { PageHeader } from "../PageHeader";
import { useSession } from "../session";

const row = (label: string, kinds: WrongFlags[]) => {
  const sum = (column: "raised" | "wrong") => kinds.reduce((total, kind) => total + kind[column], 0);
  return (
    <tr key={label}>
      <th scope="row">{label}</th>
      <td>{sum("raised")}</td>
      <td>{sum("wrong")}</td>
      <td>{percent(sum("wrong") / sum("raised"))}</td>
    </tr>
  );
};

export function WrongFlagsPage() {
  const words = admin.wrongFlags;
  const title = text.nav.admin.wrongFlags;
  const flags = useResource("/school/wrong-flags");
  return (
    <div class="page narrow stack loose">
      <PageHeader title={title} lead={words.lead(useSession().school.retention_days)} />
      <Loaded from={flags} empty={<Empty icon={Flag} title={words.emptyTitle} body={words.emptyBody} />}>
        {(kinds) => (
          <>
            <Table label={title} columns={[words.flag, words.raised, words.wrong, words.share]}>
              {kinds.map((it) => row(it.cause ? common.cause[it.cause] : common.flag[it.kind], [it]))}
              {kinds.length > 1 && row(words.all, kinds)}
            </Table>
            <p class="small muted">{words.note}</p>
          </>
        )}
      </Loaded>
    </div>
  );
}
