import { api } from "../../net/api";
import type { Action, LessonChange, LessonId, RaisedFlag, StudentId } from "../../protocol";

export const act = (id: LessonId, body: Action) => api("POST", "/lessons/{id}/actions", { id, body });

export const changeLesson = (id: LessonId, body: LessonChange) => api("PATCH", "/lessons/{id}", { id, body });

export const judge = (lesson: LessonId, student: StudentId, { kind, raised_ms }: RaisedFlag, wrong: boolean) =>
  api("PUT", "/lessons/{id}/verdict", { id: lesson, body: { student, kind, raised_ms, wrong } });
