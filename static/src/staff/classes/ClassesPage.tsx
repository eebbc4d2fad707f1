import { Plus, Users } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { Class, ClassName } from "../../protocol";
import { text } from "../../text/staff";
import { DialogButton } from "../../ui/DialogButton";
import { Empty } from "../../ui/Empty";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";
import { PageHeader } from "../PageHeader";
import { useSession } from "../session";
import { ClassCard } from "./ClassCard";

export function ClassesPage() {
  const words = text.classes;
  const { route } = useLocation();
  const classes = useResource<Class[]>("/classes");

  async function create(value: (name: string) => string) {
    const created = await api<Class>("POST", "/classes", { name: value("name") } satisfies ClassName);
    route(`/classes/${created.id}`);
  }

  const newClass = (
    <DialogButton look="primary" icon={Plus} label={words.create}>
      {(close) => (
        <FormDialog title={words.create} action={words.createAction} onSubmit={create} onClose={close}>
          <Field name="name" label={words.className} placeholder={words.example} autocomplete="off" />
        </FormDialog>
      )}
    </DialogButton>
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
