import { useResource } from "../../net/useResource";
import type { Lesson } from "../../protocol";
import { Loaded } from "../../ui/Loaded";
import { NotFoundPage } from "../NotFoundPage";
import { Dashboard } from "./Dashboard";
import { ReportPage } from "./ReportPage";

export function LessonPage({ id }: { id: string }) {
  const resource = useResource<Lesson>(`/lessons/${encodeURIComponent(id)}`);
  if (resource.error?.code === "not_found") return <NotFoundPage />;
  return (
    <Loaded from={resource}>
      {(lesson) =>
        lesson.ended_at ? (
          <ReportPage lesson={lesson} />
        ) : (
          <Dashboard key={lesson.id} lesson={lesson} onChange={resource.reload} />
        )
      }
    </Loaded>
  );
}
