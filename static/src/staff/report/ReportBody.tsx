import { useResource } from "../../net/useResource";
import type { Report } from "../../protocol";
import { lessonText } from "../../text/lesson";
import { Notice } from "../../ui";
import { Private } from "../Private";
import { ReportProblems } from "../problems/ReportProblems";
import { ClassTrend } from "./ClassTrend";
import { totalsOnlyStretches } from "./history";
import { Moments } from "./Moments";
import { NudgeEffects } from "./NudgeEffects";
import { ReportStudents } from "./ReportStudents";
import { ReportTotals } from "./ReportTotals";

/** What only adds to the report is asked for after it, so as not to hold it up. */
export function ReportBody({ report, onChange }: { report: Report; onChange: () => void }) {
  const words = lessonText.report;
  const { id, class_id } = report.lesson;
  const trends = useResource("/classes/{id}/trends", { id: class_id }).data;
  const stretches = totalsOnlyStretches(report);
  return (
    <>
      {report.lesson.students > 0 && <ReportTotals report={report} />}
      <div class="report-cards">
        <Moments report={report} onChange={onChange} />
        {trends && <ClassTrend lessons={trends.lessons} current={id} />}
      </div>
      <NudgeEffects own={report.nudges} classId={class_id} />
      <ReportProblems lesson={id} />
      <Private>
        {report.students.length > 0 ? (
          <>
            {stretches.length > 0 && <Notice>{words.partlyTotals(stretches)}</Notice>}
            <ReportStudents report={report} trends={trends} onChange={onChange} />
          </>
        ) : (
          <Notice>
            {report.lesson.students === 0 ? words.nobody : report.totals_only ? words.totalsOnly : words.expired}
          </Notice>
        )}
      </Private>
    </>
  );
}
