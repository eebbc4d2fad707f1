import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { ClassId, LogImport } from "../../protocol";
import { common } from "../../text/common";
import { text } from "../../text/problems";
import { Button, Check, Dialog, Field, Form, Notice, Submit } from "../../ui";

interface Props {
  classId: ClassId;
  onImported: () => void;
  onClose: () => void;
}

export function ImportDialog({ classId, onImported, onClose }: Props) {
  const words = text.log;
  const [result, setResult] = useState<LogImport>();

  async function upload(value: (name: string) => string, file: Blob) {
    const query = { add_students: Boolean(value("add")) };
    setResult(await api("POST", "/classes/{id}/problems", { id: classId, query, body: file }));
    onImported();
  }

  return (
    <Dialog title={words.button} onClose={onClose}>
      <Form onSubmit={upload}>
        <Field name="file" type="file" label={words.file} help={words.help} />
        <Check name="add">{words.addStudents}</Check>
        {result && result.problems > 0 && (
          <Notice tone="good">
            {words.done(result.problems, result.students)}{" "}
            {result.students_added > 0 && words.added(result.students_added)}
          </Notice>
        )}
        {result && result.refusals > 0 && (
          <Notice tone="amber" title={words.refused(result.refusals)}>
            <ul class="small capped" tabIndex={0}>
              {result.refused.map(({ position, message }) => (
                <li key={position}>{message}</li>
              ))}
            </ul>
          </Notice>
        )}
        <div class="row end">
          <Button onClick={onClose}>{common.close}</Button>
          <Submit>{words.action}</Submit>
        </div>
      </Form>
    </Dialog>
  );
}
