import { useRef } from "preact/hooks";
import { useResource } from "../../net/useResource";
import { Loaded } from "../../ui";
import { NotFoundPage } from "../NotFoundPage";
import { ReportPage } from "../report/ReportPage";
import { Dashboard } from "./Dashboard";

export function LessonPage({ id }: { id: string }) {
  const resource = useResource("/lessons/{id}", { id });
  const seenLive = useRef(false);
  seenLive.current ||= resource.data?.ended_at === null;
  if (resource.error?.code === "not_found") return <NotFoundPage />;
  return (
    <Loaded from={resource}>
      {(lesson) =>
        lesson.ended_at ? (
          <ReportPage lesson={lesson} justEnded={seenLive.current} />
        ) : (
          <Dashboard key={lesson.id} lesson={lesson} onChange={resource.reload} />
        )
      }
    </Loaded>
  );
}
