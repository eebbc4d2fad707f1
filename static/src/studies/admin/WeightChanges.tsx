import { api } from "../../net/api";
import type { NamedClass, WeightChange } from "../../protocol";
import { dateTime } from "../../text/format";
import { text } from "../../text/studies";
import { Form, Submit, Table } from "../../ui";

interface Props {
  changes: WeightChange[];
  classes: NamedClass[];
  onUndone: () => void;
}

export function WeightChanges({ changes, classes, onUndone }: Props) {
  const words = text.weights;
  return (
    <Form onSubmit={(value) => api("DELETE", "/study-weights/{id}", { id: value("change") }).then(onUndone)}>
      <h2>{words.changes}</h2>
      <Table label={words.changes} columns={[words.to, words.when, words.undo]}>
        {changes.map(({ id, class_id, applied_at }) => (
          <tr key={id}>
            <th scope="row">{classes.find((group) => group.id === class_id)?.name ?? words.school}</th>
            <td>{dateTime(applied_at)}</td>
            <td>
              <Submit look={undefined} name="change" value={id}>
                {words.undo}
              </Submit>
            </td>
          </tr>
        ))}
      </Table>
    </Form>
  );
}
