import { api } from "../../net/api";
import type { Action, LessonChange, LessonId, RaisedFlag, StudentId, Verdict } from "../../protocol";

export const act = (lesson: LessonId, action: Action) => api("POST", `/lessons/${lesson}/actions`, action);

export const changeLesson = (lesson: LessonId, change: LessonChange) => api("PATCH", `/lessons/${lesson}`, change);

export const judge = (lesson: LessonId, student: StudentId, { kind, raised_ms }: RaisedFlag, wrong: boolean) =>
  api("PUT", `/lessons/${lesson}/verdict`, { student, kind, raised_ms, wrong } satisfies Verdict);
