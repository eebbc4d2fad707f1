import { LogOut } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { text } from "../../text/staff";
import { ActionButton, Check, Field, Form, Notice, Submit } from "../../ui";
import { PageHeader } from "../PageHeader";
import { presentKeyOff } from "../presentKey";
import { useSession } from "../session";
import { NewPassword } from "./NewPassword";

export function AccountPage() {
  const words = text.account;
  const { account } = useSession();
  const [changes, setChanges] = useState(0);

  async function changePassword(value: (name: string) => string) {
    await api("PUT", "/session/password", { body: { current: value("current"), password: value("password") } });
    setChanges(changes + 1);
  }

  async function signOut() {
    await api("DELETE", "/session");
    location.assign("/");
  }

  return (
    <div class="page narrow stack loose">
      <PageHeader title={words.title} lead={`${account.name} · ${account.email}`}>
        <ActionButton icon={LogOut} run={signOut}>
          {text.nav.signOut}
        </ActionButton>
      </PageHeader>
      <section class="card stack">
        <h2>{words.changePassword}</h2>
        {changes > 0 && <Notice tone="good">{words.changed}</Notice>}
        <Form key={changes} onSubmit={changePassword}>
          <Field name="current" type="password" label={words.current} autocomplete="current-password" />
          <NewPassword label={words.next} />
          <div class="row end">
            <Submit>{text.save}</Submit>
          </div>
        </Form>
      </section>
      <section class="card stack">
        <h2>{text.nav.admin.tokens}</h2>
        <a href={account.role === "admin" ? "/school/tokens" : "/account/tokens"}>{words.tokens}</a>
      </section>
      <section class="card stack">
        <h2>{words.keyboard}</h2>
        <Check defaultChecked={!presentKeyOff.read()} onChange={(on) => presentKeyOff.write(!on)}>
          {words.shortcut}
        </Check>
      </section>
    </div>
  );
}
