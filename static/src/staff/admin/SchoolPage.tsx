import { settingsText } from "../../text/settings";
import { text } from "../../text/staff";
import { PageHeader } from "../PageHeader";
import { useSession } from "../session";
import { Settings } from "../settings/Settings";
import { SchoolForm } from "./SchoolForm";

export function SchoolPage() {
  const { school } = useSession();
  return (
    <div class="page narrow stack loose">
      <PageHeader title={text.school.title} lead={school.name} />
      <section class="card stack">
        <h2>{text.school.about}</h2>
        <SchoolForm />
      </section>
      <section class="card stack">
        <h2>{settingsText.title.school}</h2>
        <Settings key={school.mode} scope="school" />
      </section>
    </div>
  );
}
