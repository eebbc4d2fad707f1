import { useEffect, useState } from "preact/hooks";
import { api, Refusal } from "../../net/api";
import type { LinkPurpose } from "../../protocol";
import { text as admin } from "../../text/admin";
import { common } from "../../text/common";
import { text } from "../../text/staff";
import { Field, Form, Heading, Sheet, Submit } from "../../ui";
import { NewPassword } from "./NewPassword";
import { useHash } from "./useHash";

/** Where an invitation or a password reset link leads. */
export function WelcomePage() {
  const words = admin.welcome;
  const token = useHash();
  const [purpose, setPurpose] = useState<LinkPurpose | Refusal>();
  useEffect(() => {
    api("POST", "/welcome/check", { body: { token } }).then(setPurpose, (error: unknown) =>
      setPurpose(Refusal.from(error)),
    );
  }, [token]);

  async function submit(value: (name: string) => string) {
    await api("POST", "/welcome", { body: { token, name: value("name"), password: value("password") } });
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
            <NewPassword />
            <Submit large>{words.submit}</Submit>
          </Form>
        </>
      )}
    </Sheet>
  );
}
