import { text } from "../text/student";
import { Field, Form, Heading, Notice, Sheet, Submit } from "../ui";

export function CodePage({ unknown }: { unknown?: boolean }) {
  return (
    <Sheet>
      <Heading title={text.code.title}>{text.code.lead}</Heading>
      {unknown && <Notice tone="amber">{text.code.unknown}</Notice>}
      <Form onSubmit={(value) => location.assign(`/join/${encodeURIComponent(value("code").replace(/[\s-]/g, ""))}`)}>
        <Field
          name="code"
          label={text.code.label}
          class="code-input"
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
        />
        <Submit large>{text.code.submit}</Submit>
      </Form>
    </Sheet>
  );
}
