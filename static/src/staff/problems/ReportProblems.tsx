import { useResource } from "../../net/useResource";
import type { LessonId } from "../../protocol";
import { Loaded } from "../../ui";
import { LessonAnswers } from "./LessonAnswers";

export function ReportProblems({ lesson }: { lesson: LessonId }) {
  const resource = useResource("/lessons/{id}/problems", { id: lesson });
  return <Loaded from={resource}>{(problems) => <LessonAnswers problems={problems} />}</Loaded>;
}
