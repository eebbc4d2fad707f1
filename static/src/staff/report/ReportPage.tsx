import { Download, Printer } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { address } from "../../net/routes";
import { useResource } from "../../net/useResource";
import type { Lesson } from "../../protocol";
import { dateTime, duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { text } from "../../text/staff";
import { Button, Loaded } from "../../ui";
import { PageHeader } from "../PageHeader";
import { PresentButton } from "../PresentButton";
import { ReportBody } from "./ReportBody";

/** The dashboard hears of the end before the last seconds are saved. */
const SAVED_AFTER_MS = [1000, 6000];

export function ReportPage({ lesson, justEnded }: { lesson: Lesson; justEnded: boolean }) {
  const { id, title, class_id, class_name, started_at, ended_at } = lesson;
  const resource = useResource("/lessons/{id}/report", { id });
  const words = lessonText.report;
  useEffect(() => {
    const timers = justEnded ? SAVED_AFTER_MS.map((delay) => setTimeout(resource.reload, delay)) : [];
    return () => timers.forEach(clearTimeout);
  }, [justEnded, resource.reload]);
  const day = started_at.slice(0, 10);
  const length = ended_at && duration(Date.parse(ended_at) - Date.parse(started_at));
  return (
    <div class="page stack loose report">
      <PageHeader
        title={class_name}
        lead={[title, dateTime(started_at), length].filter(Boolean).join(" · ")}
        back={{ href: `/classes/${class_id}`, label: text.classes.lessons }}
      >
        <PresentButton />
        <Button icon={Printer} onClick={() => print()}>
          {words.print}
        </Button>
        <a class="button" href={address("/lessons/{id}/report.csv", { id })} download>
          <Download /> {words.csv}
        </a>
        <a class="button" href={address("/lessons/{id}/report", { id })} download={`lesson-${day}.json`}>
          <Download /> {words.json}
        </a>
      </PageHeader>
      <Loaded from={resource}>{(report) => <ReportBody report={report} onChange={resource.reload} />}</Loaded>
    </div>
  );
}
