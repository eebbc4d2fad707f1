import { Plus, Users } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import { text } from "../../text/staff";
import { Empty, Field, FormButton, Loaded } from "../../ui";
import { PageHeader } from "../PageHeader";
import { useSession } from "../session";
import { ClassCard } from "./ClassCard";

export function ClassesPage() {
  const words = text.classes;
  const { route } = useLocation();
  const classes = useResource("/classes");

  async function create(value: (name: string) => string) {
    const created = await api("POST", "/classes", { body: { name: value("name") } });
    route(`/classes/${created.id}`);
  }

  const newClass = (
    <FormButton look="primary" icon={Plus} label={words.create} action={words.createAction} onSubmit={create}>
      <Field name="name" label={words.className} placeholder={words.example} autocomplete="off" />
    </FormButton>
  );
  return (
    <div class="page stack loose">
      <PageHeader title={words.title} lead={useSession().school.name}>
        {Boolean(classes.data?.length) && newClass}
      </PageHeader>
      <Loaded from={classes}>
        {(list) =>
          list.length === 0 ? (
            <Empty icon={Users} title={words.emptyTitle} body={words.emptyBody}>
              {newClass}
            </Empty>
          ) : (
            <ul class="class-cards">
              {list.map((group) => (
                <ClassCard key={group.id} group={group} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </div>
  );
}
