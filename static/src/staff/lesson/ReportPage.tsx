import { useEffect } from "preact/hooks";
import { useResource } from "../../net/useResource";
import type { Lesson, Report } from "../../protocol";
import { dateTime, duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { text } from "../../text/staff";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { PageHeader } from "../PageHeader";
import { PresentButton } from "../PresentButton";
import { Private } from "../Private";
import { ReportStudents } from "./ReportStudents";
import { ReportTotals } from "./ReportTotals";

/** The dashboard hears of the end before the last seconds are saved. */
const SAVED_AFTER_MS = [1000, 6000];

export function ReportPage({ lesson, justEnded }: { lesson: Lesson; justEnded: boolean }) {
  const { id, title, class_id, class_name, started_at, ended_at } = lesson;
  const resource = useResource<Report>(`/lessons/${id}/report`);
  useEffect(() => {
    const timers = justEnded ? SAVED_AFTER_MS.map((delay) => setTimeout(resource.reload, delay)) : [];
    return () => timers.forEach(clearTimeout);
  }, [justEnded, resource.reload]);
  const length = ended_at && duration(Date.parse(ended_at) - Date.parse(started_at));
  return (
    <div class="page stack loose">
      <PageHeader
        title={class_name}
        lead={[title, dateTime(started_at), length].filter(Boolean).join(" · ")}
        back={{ href: `/classes/${class_id}`, label: text.classes.lessons }}
      >
        <PresentButton />
      </PageHeader>
      <Loaded from={resource}>
        {(report) => (
          <>
            {report.lesson.students > 0 && <ReportTotals report={report} />}
            {report.students.length > 0 ? (
              <Private>
                <ReportStudents students={report.students} />
              </Private>
            ) : (
              <Notice>{report.lesson.students > 0 ? lessonText.report.expired : lessonText.report.nobody}</Notice>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
