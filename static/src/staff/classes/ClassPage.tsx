import { Pencil, Trash2 } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { Class, ClassName } from "../../protocol";
import { text } from "../../text/staff";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";
import { NotFoundPage } from "../NotFoundPage";
import { PageHeader } from "../PageHeader";
import { Private } from "../Private";
import { ClassProblems } from "../problems/ClassProblems";
import { SettingsButton } from "../settings/SettingsButton";
import { Invite } from "./Invite";
import { LessonList } from "./LessonList";
import { Roster } from "./Roster";
import { StartButton } from "./StartButton";

export function ClassPage({ id }: { id: string }) {
  const words = text.classes;
  const path = `/classes/${encodeURIComponent(id)}`;
  const { route } = useLocation();
  const resource = useResource<Class>(path);

  async function rename(value: (name: string) => string) {
    await api("PATCH", path, { name: value("name") } satisfies ClassName);
    resource.reload();
  }

  async function remove() {
    await api("DELETE", path);
    route("/", true);
  }

  if (resource.error?.code === "not_found") return <NotFoundPage />;
  return (
    <div class="page stack loose">
      <Loaded from={resource}>
        {(group) => (
          <>
            <PageHeader
              title={group.name}
              lead={text.students(group.students)}
              back={{ href: "/", label: text.nav.classes }}
            >
              <DialogButton icon={Pencil} label={words.rename}>
                {(close) => (
                  <FormDialog title={words.rename} action={text.save} onSubmit={rename} onClose={close}>
                    <Field name="name" label={words.className} defaultValue={group.name} autocomplete="off" />
                  </FormDialog>
                )}
              </DialogButton>
              <SettingsButton scope="class" path={`${path}/settings`} />
              <StartButton group={group} />
            </PageHeader>
            <div class="with-side">
              <section class="stack">
                <h2>{words.lessons}</h2>
                <LessonList key={path} path={`${path}/lessons`} />
                <ClassProblems id={group.id} onRosterChange={resource.reload} />
              </section>
              <div class="stack">
                <h2>{text.invite.title}</h2>
                <div class="card">
                  <Invite group={group} />
                </div>
                <h2>{words.roster}</h2>
                <Private>
                  <Roster path={`${path}/students`} onChange={resource.reload} />
                </Private>
                <div>
                  <DialogButton look="quiet" icon={Trash2} label={words.remove}>
                    {(close) => (
                      <FormDialog
                        title={words.removeTitle}
                        action={words.remove}
                        danger
                        onSubmit={remove}
                        onClose={close}
                      >
                        <p>{words.removeBody(group.name)}</p>
                      </FormDialog>
                    )}
                  </DialogButton>
                </div>
              </div>
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
