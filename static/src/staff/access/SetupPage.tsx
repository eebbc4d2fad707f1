import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { Location, Mode } from "../../protocol";
import { text } from "../../text/staff";
import { Choices, Field, Form, Heading, Notice, Sheet, Submit } from "../../ui";
import { NewPassword } from "./NewPassword";
import { useHash } from "./useHash";

export function SetupPage() {
  const words = text.setup;
  const token = useHash();
  const [where, setWhere] = useState<Location>();
  const [chosenMode, setMode] = useState<Mode>();

  async function submit(value: (name: string) => string) {
    const mode = where === "eu_eea" ? "attention_only" : chosenMode;
    if (!where || !mode) return;
    const account = { name: value("name"), email: value("email"), password: value("password") };
    await api("POST", "/setup", {
      body: { token, school_name: value("school_name"), location: where, mode, ...account },
    });
    location.replace("/");
  }

  if (!token) {
    return (
      <Sheet>
        <Heading title={words.title}>{words.needsLink}</Heading>
      </Sheet>
    );
  }
  return (
    <Sheet>
      <Heading title={words.title}>{words.lead}</Heading>
      <Form onSubmit={submit}>
        <Field name="school_name" label={words.schoolName} autocomplete="organization" />
        <Choices legend={words.where} name="location" options={words.locations} value={where} onChange={setWhere} />
        {where === "eu_eea" && <Notice title={words.euTitle}>{words.euBody}</Notice>}
        {where === "elsewhere" && <Choices {...text.mode} name="mode" value={chosenMode} onChange={setMode} />}
        <h2 class="divided">{words.admin}</h2>
        <Field name="name" label={words.yourName} autocomplete="name" />
        <Field name="email" type="email" label={text.email} autocomplete="username" />
        <NewPassword />
        <Submit large>{words.submit}</Submit>
      </Form>
    </Sheet>
  );
}
