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
        title: "Something was not saved",
        body: "The database refused a record, or has been away too long. The lesson goes on, but its report may have a gap. Tell your admin.",
      },
    },
    slowed: (fps: string) => `The server is busy and reads ${fps} frames a second. That causes no flags.`,
    classNow: "The class now",
    covers: (covered: number, joined: number) => `covers ${covered} of ${students(joined)}`,
    coversFew: (least: number) => `covers fewer than ${students(least)}`,
    presence: { camera_on: "Camera on", camera_off: "Camera off", disconnected: "Not connected" },
    needsMe: "Who needs me",
    nobody: "Nobody is flagged",
    nobodyBody: "A glance away or taking notes raises no flag.",
    cue: "A flag is a cue to check in, not a grade. A camera cannot see another tab or a phone in the lap.",
    announce: (flagged: number) => `${students(flagged)} may need you`,
    find: "Find a student",
    noMatch: "No student has that name.",
    compact: "Compact",
    simulated: (amount: number) => `${amount} simulated`,
    emptyTitle: "Waiting for students",
    emptyBody: "Paste the link into your call’s chat. Each student gets a tile here as they join.",
    trend: (from: string, to: string) => `Lately from ${from} to ${to}`,
    othersUnheard: {
      title: "Some tiles are out of date",
      body: "This server has lost touch with the others. The page catches up by itself.",
    },
  },

  chart: {
    title: "Class, every 5 s",
    threshold: (value: string) => `Threshold ${value}`,
    covered: "Students covered",
    lowPoint: "Low point",
    point: (at: string, value: string, covered: number) => `${at} · ${value} · covers ${students(covered)}`,
    summary: (name: string, low: string, high: string) => `${name} of the class over time, from ${low} to ${high}`,
    empty: "The line starts a few seconds after the first camera comes on.",
    emptyTotals: "The line needs three cameras, so that it shows nobody alone.",
  },

  activity: {
    label: "Activity",
    names: { lecture: "Lecture", exercise: "Exercise", group_work: "Group work", break: "Break" },
    help: {
      lecture: "The class’s own threshold and window",
      exercise: "A lower threshold, and twice the window",
      group_work: "Only a long absence of attention is flagged",
      break: "Cameras go off, and nobody is scored",
    },
    breakTitle: "On a break",
    breakBody: "Cameras are off and nobody is scored. When you choose another activity, students are asked back.",
  },

  tools: {
    marker: "Marker",
    markerTitle: "Mark this moment",
    markerLabel: "What is happening?",
    markerHelp: "It shows on the class’s line and in the report. Do not name a student.",
    markerAction: "Add the marker",
    checkIn: "Check in",
    lock: "Lock",
    locked: "The lesson is locked. Students who were here can come back, and nobody new is let in.",
  },

  first: {
    title: "What a camera cannot see",
    body: "It cannot see another tab, a phone in the lap, or what a student is thinking. Someone facing the screen may be far away, and someone looking away may be hard at work. Take a flag as a cue to check in, never as a grade.",
    done: "Got it",
  },

  threshold: {
    button: "Threshold",
    title: "Whom would it flag?",
    label: (value: string) => `Threshold: ${value}`,
    under: (amount: number, covered: number) => `${amount} of ${students(covered)} under it now`,
    lasting: "They are flagged only if that lasts for most of the window.",
    geometric: (value: string) => `Geometric mean of the class: ${value}`,
    geometricWhy:
      "The research paper uses it as its threshold. That would flag about half of an attentive class, so it is here for information only.",
    apply: "Use for this lesson",
  },

  alerts: {
    button: "Alerts",
    title: "When somebody needs you",
    lead: "For a raised hand, a red flag or a dip in the whole class. An alert never names a student.",
    sound: "Play a soft sound",
    desktop: "Show a desktop notification",
    blocked: "The browser blocks notifications from this site. Allow them from the icon beside the address bar.",
    student: "A student may need you",
  },

  small: {
    button: "Small view",
    title: "Keep it beside your call",
    float: "Float above other windows",
    window: "Open in a small window",
    phone: "Or scan this with your phone, and sign in there. It keeps showing names while you present here.",
    qr: "QR code of the small view",
    full: "Full dashboard",
  },

  needs: {
    help: "Asked for help",
    seen: "Seen",
    acknowledge: (name: string) => `Mark ${name} as seen`,
    dipTitle: "Much of the class has drifted",
    dipFlags: (flagged: number, covered: number, time: string) => `${flagged} of ${students(covered)}, for ${time}.`,
    dipLine: (covered: number, time: string) => `Covers ${students(covered)}, for ${time}.`,
    dipBody: "Perhaps it is time for a question or a break. If they are meant to look away, change the activity.",
    dipList: "Show each student",
    noHands: "Nobody has asked for help",
    totalsOnly: "Totals only: nobody is flagged, and no student’s own readings are shown or kept.",
  },

  student: {
    acknowledge: "Mark as seen",
    snooze: (minutes: number) => `Snooze ${minutes} min`,
    snoozed: (time: string) => `Snoozed for ${time} more`,
    snoozedShort: "Snoozed",
    wake: "End the snooze",
    puzzled: "This comes from their expression, such as a long frown. Hard thinking and bright light look the same.",
    wrong: "This flag is wrong",
    markWrong: "Mark as wrong",
    unmarkWrong: "Undo",
    nudge: "Send a private nudge",
    nudges: { circle: "Focus circle", character: "Character", message: "Message" },
    ownWords: "Your own words for the message (optional)",
    nudged: "Nudged just now. You can send another after a minute.",
    exempt: "Exempt from flags and nudges, in every lesson",
    exemptHelp: "For a disability, say. It shows on no tile, and classmates never see it.",
    remove: "Keep out of this lesson",
    removeHelp: "Nothing is erased. Lock the lesson too, or they can join under another name.",
    timeline: "This lesson",
    noTimeline: "No readings so far.",
    strip: (from: string, to: string) => `How the time from ${from} to ${to} was spent`,
    nudgeAt: (kind: string, at: string, automatic: boolean) => `${kind} at ${at}${automatic ? ", automatic" : ""}`,
  },

  absent: { title: (amount: number) => `Not here: ${students(amount)}` },

  checkIns: {
    title: "Check-ins",
    asked: (time: string) => `Asked ${time} ago`,
    answers: (amount: number) => `${amount} answered`,
    tooFew: (least: number) => `Totals need ${least} answers, so that nobody is singled out`,
    keptBack: (amount: number) => `${amount} kept back, to single nobody out`,
    soon: "Totals in a few seconds",
    marker: (amount: number) => `Check-in: ${amount} answered`,
    last: "Last check-in",
  },

  report: {
    flags: "Flags",
    flagCount: (amount: number) => count(amount, "flag", "flags"),
    student: "Student",
    expired: "The retention period has passed, so only the class’s totals are kept.",
    totalsOnly:
      "Totals only: no student’s own readings are shown, and no figure that covers fewer than three students.",
    stretch: (from: string, to = "the end") => `from ${from} to ${to}`,
    partlyTotals: (stretches: string[]) =>
      `Totals-only mode was on ${stretches.join(" and ")}. Nobody was flagged then, and the rows below leave that time out.`,
    nobody: "Nobody joined this lesson.",
    print: "Print",
    csv: "CSV",
    json: "JSON",
    moments: "Markers and low points",
    lowPoint: (share: string, covered: number) => `Low point: ${share} on task for a minute, of ${students(covered)}`,
    removeNote: (note: string) => `Remove the marker ${note}`,
    remove: "Remove",
    trend: "Recent lessons",
    since: (at: string, threshold: string, seconds: number) =>
      `From ${at}: threshold ${threshold}, window ${seconds} s.`,
  },

  trends: {
    title: "Over the last lessons",
    bar: (time: string, value: string, covered: number) => `${time}: ${value}, covers ${students(covered)}`,
  },

  effects: {
    title: "Which nudges bring students back",
    lead: "Each automatic nudge was drawn at random. Back means on task for 5 s together within 30 s. Ranges are 95% intervals.",
    scopes: { lesson: "This lesson", class: "All lessons" },
    columns: ["Nudge", "Draws", "Came back", "Against no nudge"],
    control: "No nudge",
    range: (low: string, high: string) => `${low} to ${high}`,
    points: (value: string) => `${value} points`,
    verdicts: { better: "Better", worse: "Worse", unclear: "Too early to tell" },
  },
};
