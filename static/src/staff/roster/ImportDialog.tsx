import { useState } from "preact/hooks";
import { api, Refusal } from "../../net/api";
import type { Class, RosterChanges } from "../../protocol";
import { common } from "../../text/common";
import { text } from "../../text/roster";
import { Button, Dialog, Field, Form, FormDialog, Submit, TextArea } from "../../ui";
import { ImportPreview } from "./ImportPreview";

interface Props {
  group: Class;
  onImported: () => void;
  onClose: () => void;
}

export function ImportDialog({ group, onImported, onClose }: Props) {
  const words = text.import;
  const [file, setFile] = useState<File>();
  const [preview, setPreview] = useState<{ body: Blob; changes: RosterChanges }>();

  async function check(value: (name: string) => string) {
    // A copy, so that what is imported is what was previewed, whatever happens to the file.
    const body = new Blob([file ? await file.arrayBuffer().catch(unreadable) : value("pasted")]);
    if (!file && !value("pasted").trim()) throw new Refusal({ code: "invalid", message: words.nothing });
    const changes = await api("POST", "/classes/{id}/roster", { id: group.id, query: { preview: true }, body });
    setPreview({ body, changes });
  }

  function unreadable(): never {
    throw new Refusal({ code: "invalid", message: words.changedFile });
  }

  async function apply(body: Blob, keep: boolean) {
    await api("POST", "/classes/{id}/roster", { id: group.id, query: { keep }, body });
    onImported();
    onClose();
  }

  return (
    <>
      <Dialog title={words.button} onClose={onClose}>
        <Form onSubmit={check}>
          <Field
            name="file"
            type="file"
            required={false}
            accept=".csv,.tsv,.txt,.xlsx"
            label={words.file}
            help={words.fileHelp}
            onChange={(event) => setFile(event.currentTarget.files?.[0])}
          />
          <TextArea name="pasted" label={words.paste} help={words.pasteHelp} disabled={Boolean(file)} />
          <div class="row end">
            <Button onClick={onClose}>{common.cancel}</Button>
            <Submit>{words.preview}</Submit>
          </div>
        </Form>
      </Dialog>
      {preview && (
        <FormDialog
          title={words.previewTitle}
          action={words.action}
          onSubmit={(value) => apply(preview.body, !value("remove"))}
          onClose={() => setPreview(undefined)}
        >
          <ImportPreview changes={preview.changes} />
        </FormDialog>
      )}
    </>
  );
}
