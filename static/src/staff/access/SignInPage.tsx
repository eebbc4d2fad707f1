import { useEffect, useState } from "preact/hooks";
import { api, Refusal } from "../../net/api";
import { SignOnButtons } from "../../sign-on/SignOnButtons";
import { text } from "../../text/staff";
import { Field, Form, Heading, Notice, Sheet, Submit } from "../../ui";
import { useHash } from "./useHash";

export function SignInPage({ onDone }: { onDone: () => void }) {
  const token = new URLSearchParams(useHash()).get("signin");
  const [linkRefusal, setLinkRefusal] = useState<Refusal>();
  useEffect(() => {
    if (!token) return;
    history.replaceState(null, "", location.pathname);
    api("POST", "/session/link", { body: { token } }).then(onDone, (error: unknown) =>
      setLinkRefusal(Refusal.from(error)),
    );
  }, [token, onDone]);

  async function submit(value: (name: string) => string) {
    await api("POST", "/session", { body: { email: value("email"), password: value("password") } });
    onDone();
  }

  if (token && !linkRefusal) return null;
  const forStudents = (
    <p class="small muted">
      {text.signIn.student} <a href="/join">{text.signIn.join}</a>
    </p>
  );
  return (
    <Sheet below={forStudents}>
      <Heading title={text.signIn.title} />
      {linkRefusal && <Notice tone="amber">{linkRefusal.message}</Notice>}
      <SignOnButtons />
      <Form onSubmit={submit}>
        <Field name="email" type="email" label={text.email} autocomplete="username" />
        <Field name="password" type="password" label={text.password} autocomplete="current-password" />
        <Submit large>{text.signIn.submit}</Submit>
      </Form>
    </Sheet>
  );
}
