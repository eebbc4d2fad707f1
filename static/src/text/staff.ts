import { count } from "./format";

const students = (amount: number) => count(amount, "student", "students");

export const text = {
  students,
  save: "Save",
  saved: "Saved",
  name: "Name",
  email: "Email",
  password: "Password",
  passwordHelp: "At least 10 characters.",
  simulated: "Simulated",

  nav: {
    label: "Main",
    skip: "Skip to the content",
    classes: "Classes",
    questions: "Questions",
    school: "School",
    admin: {
      settings: "Settings",
      studies: "Studies",
      webhooks: "Webhooks",
      teachers: "Teachers",
      classes: "All classes",
      consent: "Consent",
      students: "Students’ data",
      wrongFlags: "Wrong flags",
      audit: "Audit log",
      tokens: "API tokens",
      signOn: "School sign-in",
    },
    signOut: "Sign out",
    demo: "Demo",
    notFound: "Nothing here",
    notFoundBody: "This page does not exist, or it belongs to another teacher.",
    home: "Go to your classes",
  },

  setup: {
    title: "Set up your school",
    lead: "This link works once. It makes your school and its first admin.",
    needsLink: "Open the set-up link that the server printed when it started. It ends in /setup# and a long code.",
    schoolName: "School’s name",
    where: "Where is your school?",
    locations: {
      eu_eea: { title: "In the EU or EEA", body: "The European Union, Iceland, Liechtenstein or Norway." },
      elsewhere: { title: "Somewhere else", body: "You choose what is read." },
    },
    euTitle: "Your school will use attention-only mode",
    euBody:
      "The EU AI Act forbids inferring emotions in education, with or without consent. Only where students look is read, and the share of time on task takes the place of the engagement score. This cannot be changed later.",
    admin: "Your admin account",
    yourName: "Your name",
    submit: "Create the school",
  },

  mode: {
    legend: "What may be read?",
    options: {
      attention_only: {
        title: "Attention only",
        body: "Where students look, and their share of time on task. Nothing is read from facial expression.",
      },
      full: {
        title: "Attention and facial expression",
        body: "Adds the Mean Engagement Score (MES). Check that the law where you are allows it.",
      },
    },
  },

  signIn: { title: "Sign in", submit: "Sign in", student: "A student?", join: "Join your class with a code" },

  account: {
    title: "Your account",
    changePassword: "Change your password",
    current: "Current password",
    next: "New password",
    changed: "Your password is changed, and you are signed out everywhere else.",
    tokens: "Connect a script or a tutor program",
    keyboard: "Keyboard",
    shortcut: "Let the P key turn presenting mode on and off",
  },

  classes: {
    title: "Your classes",
    create: "New class",
    createAction: "Create the class",
    className: "Class name",
    example: "Year 9 Maths",
    emptyTitle: "Make your first class",
    emptyBody: "A class has one link that students use for every lesson. They need no account.",
    lastLesson: (time: string) => `Last lesson ${time}`,
    noLesson: "No lessons yet",
    live: "Live",
    start: "Start a lesson",
    open: "Open the live lesson",
    rename: "Rename",
    remove: "Delete the class",
    removeTitle: "Delete this class?",
    removeBody: (name: string) => `${name} is deleted for good, with its students, lessons and readings.`,
    lessons: "Lessons",
    lessonsEmptyBody: "Start one, and its totals and flags are saved here.",
    lesson: "Lesson",
    length: "Length",
    covers: "Covers",
    covered: (covered: number, joined: number) => `${covered} of ${students(joined)}`,
    older: "Show older lessons",
    roster: "Students",
  },

  invite: {
    button: "Invite",
    title: "Invite students",
    link: "Join link",
    orCode: (address: string) => `Or type this code at ${address}`,
    copyLink: "Copy link",
    copyCode: "Copy code",
    copied: "Copied",
    copyFailed: "Select it and copy by hand",
    local: "This link works only on this computer. For others to join, start the server with --public-url.",
  },

  presenting: {
    button: "Present",
    key: "P",
    title: "Presenting",
    body: "Names and individual states are hidden.",
    stop: "Show them",
    tooFew: (least: number) => `Class figures are hidden while they cover fewer than ${students(least)}.`,
  },

  school: {
    title: "School",
    about: "Your school",
    retention: "Days to keep students’ readings",
    retentionHelp: "After that, a lesson keeps only the class’s totals.",
    fixed: "In the EU and EEA, attention-only mode is fixed.",
    erasing: "Saving erases everything that was ever read from facial expression. That cannot be undone.",
    shortening: "Saving erases students’ readings that are older than that. That cannot be undone.",
    understood: "I understand",
  },

  teachers: {
    title: "Teachers",
    lead: "Each teacher sees only their own classes. So does an admin.",
    add: "Add a teacher",
    addAction: "Add",
    firstPassword: "First password",
    firstPasswordHelp: "At least 10 characters. Give it to them in person; they can change it.",
    role: "Role",
    roles: {
      teacher: { title: "Teacher", body: "Runs their own classes." },
      admin: { title: "Admin", body: "Also manages accounts and the school’s settings." },
    },
  },
};
