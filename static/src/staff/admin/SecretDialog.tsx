import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { text } from "../../text/admin";
import { common } from "../../text/common";
import { Button, Dialog, Field, Form, Submit } from "../../ui";
import { CopyButton } from "../classes/CopyButton";

interface Secret {
  label: string;
  value: string;
  note: string;
}

interface Props {
  title: string;
  action: string;
  make: (value: (name: string) => string) => Promise<Secret>;
  onClose: () => void;
  children: ComponentChildren;
}

/** A form that makes a link or a token, and then shows it, once. */
export function SecretDialog({ title, action, make, onClose, children }: Props) {
  const [secret, setSecret] = useState<Secret>();
  const shown = useRef<HTMLDivElement>(null);
  useEffect(() => shown.current?.querySelector("input")?.focus(), [secret]);
  return (
    <Dialog title={title} onClose={onClose}>
      {secret ? (
        <div class="stack" ref={shown}>
          <Field
            name="secret"
            label={secret.label}
            help={secret.note}
            value={secret.value}
            readOnly
            onFocus={(event) => event.currentTarget.select()}
          />
          <div class="row end">
            <CopyButton label={text.copy} value={secret.value} />
            <Button look="primary" onClick={onClose}>
              {text.done}
            </Button>
          </div>
        </div>
      ) : (
        <Form onSubmit={(value) => make(value).then(setSecret)}>
          {children}
          <div class="row end">
            <Button onClick={onClose}>{common.cancel}</Button>
            <Submit>{action}</Submit>
          </div>
        </Form>
      )}
    </Dialog>
  );
}
