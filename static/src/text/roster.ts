import { count } from "./format";

const students = (amount: number) => count(amount, "student", "students");

export const text = {
  tabs: "Class",
  title: "Students",
  emptyTitle: "No students yet",
  emptyBody:
    "Students appear here when they first join. Import a roster to see who is missing, and to give each a link.",
  summary: (listed: number, joined: number, others: number) =>
    listed === 0
      ? `${students(others)} joined by the class’s link`
      : `${students(listed)} on the roster · ${joined} joined${others ? ` · ${others} not on the roster` : ""}`,
  filter: "Find a student",
  noMatch: "Nobody has that name.",
  status: "Status",
  actions: "Actions",
  joined: "Joined",
  notJoined: "Not joined yet",
  unlisted: "Not on the roster",
  hasLink: "Has a link",
  exempt: "Exempt",
  noConsent: "No guardian’s consent",
  edit: "Edit",
  editNamed: (name: string) => `Edit ${name}`,
  details: (email: string | null, id: string | null) => [email, id && `ID ${id}`].filter(Boolean).join(" · "),

  student: {
    title: "Edit the student",
    onRoster: "On the roster",
    onRosterHelp: "Shown as missing until they join a lesson.",
    exempt: "Exempt from flags and nudges",
    exemptHelp: "For a disability, say. Classmates cannot see it.",
    guardian: "A guardian has consented",
    guardianSince: (time: string) => `Recorded ${time}.`,
    link: "New personal link",
    merge: "Merge",
    erase: "Erase",
  },

  merge: {
    title: "Merge two students",
    body: (name: string) => `If ${name} is someone on the roster, or has joined twice, make the two one student.`,
    into: "Is the same student as",
    choose: "Choose a student",
    option: (name: string, ...details: (string | false)[]) => [name, ...details].filter(Boolean).join(" · "),
    warning:
      "Be sure who joined: from now on each one’s browser and link opens the history of both. That cannot be undone.",
    action: "Merge",
  },

  erase: {
    title: "Erase this student?",
    body: (name: string) => `${name} and everything kept of them in this class are deleted for good.`,
  },

  import: {
    button: "Import a roster",
    file: "A file",
    fileHelp: "As exported by Canvas, Moodle, Google Classroom or OneRoster, or your own CSV or Excel sheet.",
    paste: "Or paste names",
    pasteHelp: "One a line, or cells copied from a spreadsheet.",
    nothing: "Choose a file, or paste some names.",
    preview: "Preview",
    previewTitle: "Check the import",
    changedFile: "The file has changed or moved since you chose it. Choose it again.",
    action: "Import",
    same: "The roster is already like this.",
    added: (amount: number) => `${students(amount)} to add`,
    changed: (amount: number) => `${students(amount)} to change`,
    removed: (amount: number) => `${students(amount)} not in this list`,
    unchanged: (amount: number) => `${students(amount)} unchanged`,
    skipped: (amount: number) => `${count(amount, "row", "rows")} left out`,
    was: "was",
    row: (row: number, reason: string) => `Row ${row}: ${reason}`,
    more: (amount: number) => `and ${amount} more`,
    remove: "Take them off the roster",
    removeHelp: "Whoever has joined keeps their history and their link.",
  },

  links: {
    button: "Personal links",
    lead: "A personal link opens one student’s own place and history, on any device, with no name to type.",
    who: "Make links for",
    missing: (amount: number) => ({ title: `Those without one (${amount})`, body: "Existing links keep working." }),
    everyone: (amount: number) => ({
      title: `Everyone on the roster (${amount})`,
      body: "Existing links stop working.",
    }),
    one: (name: string) => `Any earlier link of ${name}’s stops working.`,
    action: "Make links",
    actionOne: "Make the link",
    once: "Print or save these now: they are not shown again. Give each only to its student.",
    print: "Print cards",
    csv: "Download CSV",
    file: "personal-links.csv",
    qr: (name: string) => `QR code of the link for ${name}`,
    scan: "Scan it, or open the link. Keep it to yourself.",
  },

  guardians: {
    button: "Guardians’ consent",
    lead: "Tick each student whose parent or guardian has consented to the camera. The others join without one.",
    legend: "Consent recorded",
    none: "This class has no students yet.",
  },

  teachers: {
    title: "Teachers",
    you: "You",
    add: "Add a co-teacher",
    addHelp: "Their account’s address. They can do all that you can in this class.",
    addAction: "Add",
    remove: "Remove",
    removeNamed: (name: string) => `Remove ${name}`,
    removeTitle: "Take this teacher off the class?",
    removeBody: (name: string) => `${name} will no longer see this class, its students or its lessons.`,
  },

  code: {
    show: "QR code",
    title: "Join this class",
    qr: "QR code of the join link",
    renew: "New code",
    renewTitle: "Give the class a new code?",
    renewBody:
      "The old link and code will admit nobody new. Students who have joined stay in, and personal links keep working.",
  },
};
