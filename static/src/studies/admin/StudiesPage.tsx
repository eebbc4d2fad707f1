import { FlaskConical, Plus } from "lucide-preact";
import { useResource } from "../../net/useResource";
import { PageHeader } from "../../staff/PageHeader";
import { useSession } from "../../staff/session";
import "../../styles/studies.css";
import { dateTime } from "../../text/format";
import { text } from "../../text/studies";
import { Badge, DialogButton, Empty, Loaded, Table } from "../../ui";
import { FileTools } from "./FileTools";
import { NewStudyDialog } from "./NewStudyDialog";
import { WeightChanges } from "./WeightChanges";

export function StudiesPage() {
  const overview = useResource("/studies");
  const { data, reload } = overview;
  const possible = useSession().school.mode === "full";
  return (
    <div class="page narrow stack loose">
      <PageHeader title={text.title} lead={text.lead}>
        {data && (
          <DialogButton look="primary" icon={Plus} label={text.form.open}>
            {(close) => <NewStudyDialog overview={data} onClose={close} />}
          </DialogButton>
        )}
      </PageHeader>
      {!possible && <Empty icon={FlaskConical} {...text.impossible} />}
      {possible && (
        <Loaded from={overview}>
          {({ studies, classes, weight_changes: changes }) => (
            <>
              {studies.length === 0 ? (
                <Empty icon={FlaskConical} {...text.none} />
              ) : (
                <Table label={text.title} columns={[text.name, text.opened, text.state]}>
                  {studies.map(({ id, name, opened_at, ended_at }) => (
                    <tr key={id}>
                      <th scope="row">
                        <a href={`/school/studies/${id}`}>{name}</a>
                      </th>
                      <td>{dateTime(opened_at)}</td>
                      <td>
                        <Badge tone={ended_at ? "plain" : "good"}>{ended_at ? text.ended : text.open}</Badge>
                      </td>
                    </tr>
                  ))}
                </Table>
              )}
              <FileTools classes={classes} onApplied={reload} />
              {changes.length > 0 && <WeightChanges changes={changes} classes={classes} onUndone={reload} />}
            </>
          )}
        </Loaded>
      )}
    </div>
  );
}
