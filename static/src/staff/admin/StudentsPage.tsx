import { Search } from "lucide-preact";
import { useState } from "preact/hooks";
import { text as admin } from "../../text/admin";
import { text } from "../../text/staff";
import { Empty, Field, Form, Submit } from "../../ui";
import { PageHeader } from "../PageHeader";
import { Private } from "../Private";
import { FoundStudents } from "./FoundStudents";

export function StudentsPage() {
  const words = admin.students;
  const [search, setSearch] = useState({ words: "", number: 0 });
  return (
    <div class="page stack loose">
      <PageHeader title={text.nav.admin.students} lead={words.lead} />
      <Private>
        <Form onSubmit={(value) => setSearch({ words: value("search").trim(), number: search.number + 1 })}>
          <div class="with-button">
            <Field name="search" type="search" label={words.search} defaultValue={search.words} autocomplete="off" />
            <Submit icon={Search}>{words.find}</Submit>
          </div>
        </Form>
        {search.words ? (
          <FoundStudents key={search.number} search={search.words} />
        ) : (
          <Empty icon={Search} title={words.promptTitle} body={words.promptBody} />
        )}
      </Private>
    </div>
  );
}
