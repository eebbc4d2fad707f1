import { Pencil } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import { text as roster } from "../../text/roster";
import { text } from "../../text/staff";
import { Field, FormButton, Loaded, RemoveButton } from "../../ui";
import { NotFoundPage } from "../NotFoundPage";
import { PageHeader } from "../PageHeader";
import { Private } from "../Private";
import { ClassProblems } from "../problems/ClassProblems";
import { ClassTrend } from "../report/ClassTrend";
import { Roster } from "../roster/Roster";
import { SettingsButton } from "../settings/SettingsButton";
import { CourseCard } from "../sign-on/CourseCard";
import { Invite } from "./Invite";
import { LessonList } from "./LessonList";
import { StartButton } from "./StartButton";
import { Teachers } from "./Teachers";

export function ClassPage({ id }: { id: string }) {
  const words = text.classes;
  const path = `/classes/${encodeURIComponent(id)}`;
  const { route, query } = useLocation();
  const showsStudents = query.tab === "students";
  const resource = useResource("/classes/{id}", { id });
  const trends = useResource("/classes/{id}/trends", { id });
  const [syncs, setSyncs] = useState(0);

  function showSynced() {
    setSyncs(syncs + 1);
    resource.reload();
  }

  async function rename(value: (name: string) => string) {
    await api("PATCH", "/classes/{id}", { id, body: { name: value("name") } });
    resource.reload();
  }

  async function remove() {
    await api("DELETE", "/classes/{id}", { id });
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
              <FormButton icon={Pencil} label={words.rename} action={text.save} onSubmit={rename}>
                <Field name="name" label={words.className} defaultValue={group.name} autocomplete="off" />
              </FormButton>
              <SettingsButton scope="class" id={id} />
              <StartButton group={group} />
            </PageHeader>
            <div class="with-side">
              <section class="stack">
                <nav class="tabs" aria-label={roster.tabs}>
                  <a href={path} aria-current={!showsStudents && "page"}>
                    {words.lessons}
                  </a>
                  <a href={`${path}?tab=students`} aria-current={showsStudents && "page"}>
                    {roster.title}
                  </a>
                </nav>
                {showsStudents ? (
                  <Private>
                    <Roster key={syncs} group={group} onChange={resource.reload} />
                  </Private>
                ) : (
                  <>
                    {trends.data && <ClassTrend lessons={trends.data.lessons} />}
                    <LessonList key={id} classId={id} />
                    <ClassProblems id={group.id} onRosterChange={resource.reload} />
                  </>
                )}
              </section>
              <div class="stack">
                <h2>{text.invite.title}</h2>
                <div class="card">
                  <Invite group={group} onRenewed={resource.reload} />
                </div>
                <CourseCard classId={id} onSynced={showSynced} />
                <h2>{roster.teachers.title}</h2>
                <div class="card">
                  <Teachers classId={group.id} onChange={(left) => left && route("/", true)} />
                </div>
                <div>
                  <RemoveButton
                    label={words.remove}
                    title={words.removeTitle}
                    onSubmit={remove}
                    warning={words.removeBody(group.name)}
                  />
                </div>
              </div>
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
