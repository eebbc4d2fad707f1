import { LogOut } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { PasswordChange } from "../../protocol";
import { text } from "../../text/staff";
import { Check } from "../../ui/Check";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { Submit } from "../../ui/Submit";
import { PageHeader } from "../PageHeader";
import { presentKeyOff } from "../presenting";
import { useSession } from "../session";

export function AccountPage() {
  const words = text.account;
  const { account } = useSession();
  const [changes, setChanges] = useState(0);

  async function changePassword(value: (name: string) => string) {
    await api("PUT", "/session/password", {
      current: value("current"),
      password: value("password"),
    } satisfies PasswordChange);
    setChanges(changes + 1);
  }

  async function signOut() {
    await api("DELETE", "/session");
    location.assign("/");
  }

  return (
    <div class="page narrow stack loose">
      <PageHeader title={words.title} lead={`${account.name} · ${account.email}`}>
        <Form onSubmit={signOut}>
          <Submit look={undefined} icon={LogOut}>
            {text.nav.signOut}
          </Submit>
        </Form>
      </PageHeader>
      <section class="card stack">
        <h2>{words.changePassword}</h2>
        {changes > 0 && <Notice tone="good">{words.changed}</Notice>}
        <Form key={changes} onSubmit={changePassword}>
          <Field name="current" type="password" label={words.current} autocomplete="current-password" />
          <Field
            name="password"
            type="password"
            label={words.next}
            help={text.passwordHelp}
            autocomplete="new-password"
          />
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
