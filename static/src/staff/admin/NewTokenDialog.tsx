import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { TokenScope } from "../../protocol";
import { text as admin } from "../../text/admin";
import { text } from "../../text/staff";
import { CheckList, Choices, Field, Loaded } from "../../ui";
import { useSession } from "../session";
import { SecretDialog } from "./SecretDialog";

export function NewTokenDialog({ onMade, onClose }: { onMade: () => void; onClose: () => void }) {
  const words = admin.tokens;
  const isAdmin = useSession().account.role === "admin";
  const classes = useResource(isAdmin ? "/school/classes" : "/classes");
  const [scope, setScope] = useState<TokenScope>("read");
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const { read, teacher, tutor } = words.scopes;
  const scopes = (isAdmin ? words.scopes : { read, teacher, tutor }) as typeof words.scopes;

  async function make(value: (name: string) => string) {
    const { secret } = await api("POST", "/tokens", {
      body: {
        name: value("name"),
        scope,
        classes: scope === "tutor" ? [...chosen] : undefined,
        days: value("days") ? Number(value("days")) : undefined,
      },
    });
    onMade();
    return { label: words.token, value: secret, note: words.once };
  }

  return (
    <SecretDialog title={words.add} action={words.addAction} make={make} onClose={onClose}>
      <Field name="name" label={text.name} placeholder={words.example} autocomplete="off" />
      <Choices legend={words.scope} name="scope" options={scopes} value={scope} onChange={setScope} />
      {scope === "tutor" && (
        <Loaded from={classes}>
          {(list) => <CheckList legend={words.classes} options={list} chosen={chosen} onChange={setChosen} />}
        </Loaded>
      )}
      <Field name="days" type="number" min={1} max={3650} required={false} label={words.days} help={words.daysHelp} />
    </SecretDialog>
  );
}
