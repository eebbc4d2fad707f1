import { count } from "./format";

const students = (amount: number) => count(amount, "student", "students");

export const lessonText = {
  live: {
    running: (time: string) => `Live · ${time}`,
    stale: "Out of date",
    end: "End lesson",
    endTitle: "End the lesson?",
    endBody: "Every student’s camera turns off, and the lesson’s totals are saved.",
    reconnectingTitle: "Reconnecting…",
    reconnectingBody: "The connection dropped, so what you see is out of date. The page catches up by itself.",
    saving: {
      delayed: {
        title: "Not saving just now",
        body: "The database cannot be reached. The lesson goes on, and its readings are saved when it is back.",
      },
      losing: {
        title: "Readings are not being saved",
        body: "The database has been away too long, so the report will have a gap. Tell your admin.",
      },
    },
    slowed: (fps: string) => `The server is busy and reads ${fps} frames a second. That causes no flags.`,
    classNow: "The class now",
    covers: (covered: number, joined: number) => `covers ${covered} of ${students(joined)}`,
    presence: { camera_on: "Camera on", camera_off: "Camera off", disconnected: "Not connected" },
    needsMe: "Who needs me",
    nobody: "Nobody is flagged",
    nobodyBody: "A glance away or taking notes raises no flag.",
    cue: "A flag is a cue to check in, not a grade. A camera cannot see another tab or a phone in the lap.",
    announce: (flagged: number) => `${students(flagged)} flagged`,
    find: "Find a student",
    noMatch: "No student has that name.",
    compact: "Compact",
    simulated: (amount: number) => `${amount} simulated`,
    emptyTitle: "Waiting for students",
    emptyBody: "Paste the link into your call’s chat. Each student gets a tile here as they join.",
    trend: { rising: "Rising", falling: "Falling", steady: "Steady" },
  },

  chart: {
    title: "Class, every 5 s",
    threshold: (value: string) => `Threshold ${value}`,
    covered: "Students covered",
    point: (at: string, value: string, covered: number) => `${at} · ${value} · covers ${students(covered)}`,
    summary: (name: string, low: string, high: string) => `${name} of the class over time, from ${low} to ${high}`,
    empty: "The line starts a few seconds after the first camera comes on.",
  },

  report: {
    flags: "Flags",
    flagCount: (amount: number) => count(amount, "flag", "flags"),
    student: "Student",
    expired: "The retention period has passed, so only the class’s totals are kept.",
    nobody: "Nobody joined this lesson.",
    since: (at: string, threshold: string, seconds: number) =>
      `From ${at}: threshold ${threshold}, window ${seconds} s.`,
  },
};
