import { useResource } from "../../net/useResource";
import type { LessonId, LessonProblems } from "../../protocol";
import { Loaded } from "../../ui/Loaded";
import { LessonAnswers } from "./LessonAnswers";

export function ReportProblems({ lesson }: { lesson: LessonId }) {
  const resource = useResource<LessonProblems>(`/lessons/${lesson}/problems`);
  return <Loaded from={resource}>{(problems) => <LessonAnswers problems={problems} />}</Loaded>;
}
