import { useEffect, useState } from "preact/hooks";
import { api, Refusal } from "../../net/api";
import type { LinkPurpose, LinkToken, LinkUse } from "../../protocol";
import { text as admin } from "../../text/admin";
import { common } from "../../text/common";
import { text } from "../../text/staff";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Heading } from "../../ui/Heading";
import { Sheet } from "../../ui/Sheet";
import { Submit } from "../../ui/Submit";
import { useHash } from "./useHash";

/** Where an invitation or a password reset link leads. */
export function WelcomePage() {
  const words = admin.welcome;
  const token = useHash();
  const [purpose, setPurpose] = useState<LinkPurpose | Refusal>();
  useEffect(() => {
    api<LinkPurpose>("POST", "/welcome/check", { token } satisfies LinkToken).then(setPurpose, (error: unknown) =>
      setPurpose(Refusal.from(error)),
    );
  }, [token]);

  async function submit(value: (name: string) => string) {
    await api("POST", "/welcome", { token, name: value("name"), password: value("password") } satisfies LinkUse);
    location.replace("/");
  }

  return (
    <Sheet>
      {!purpose ? (
        <p class="loading" role="status">
          {common.loading}
        </p>
      ) : purpose instanceof Refusal ? (
        <>
          <Heading title={words.dead}>{purpose.message}</Heading>
          <a class="button" href="/" target="_top">
            {words.signIn}
          </a>
        </>
      ) : (
        <>
          <Heading title={purpose.new_account ? words.invited(purpose.school_name) : words.reset} />
          <Form onSubmit={submit}>
            <Field name="email" label={text.email} value={purpose.email} readOnly autocomplete="username" />
            {purpose.new_account && <Field name="name" label={text.setup.yourName} autocomplete="name" />}
            <Field
              name="password"
              type="password"
              label={text.password}
              help={text.passwordHelp}
              autocomplete="new-password"
            />
            <Submit large>{words.submit}</Submit>
          </Form>
        </>
      )}
    </Sheet>
  );
}
