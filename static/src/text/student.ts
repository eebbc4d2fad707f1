import { count } from "./format";

export const text = {
  measure: { full: "Score", attention_only: "On task" },

  code: {
    title: "Join your class",
    lead: "Type the code that your teacher gave you.",
    label: "Class code",
    submit: "Continue",
    unknown: "No class has this code. Check it with your teacher.",
  },

  join: {
    byline: (teacher: string, school: string) => `${teacher} · ${school}`,
    name: "Your name",
    nameHelp: "As your teacher knows you.",
    withCamera: "Agree and turn on my camera",
    withoutCamera: "Join without a camera",
    early: "Join and wait for the lesson",
    earlyHelp: "Your camera stays off. You choose whether to use it when the lesson starts.",
    started: "The lesson has started. You choose whether to use your camera.",
    changed: "The lesson’s settings have changed, so your camera is off. Read this again, and choose.",
    oneProgram:
      "On Windows, often only one program can use the camera at a time. If your video call needs it, open the call in this browser too, use your phone as the camera once you have joined, or join without a camera.",
  },

  consent: {
    video: {
      title: "Nobody sees your video",
      body: "A few small pictures a second go to your school’s server. A program reads each one and throws it away.",
    },
    sees: {
      title: "What your teacher sees",
      full: "Your name, whether you face the screen, look down, look away or have your eyes closed, and a score from that and your facial expression. Some schools add a guess at whether you seem confused, bored or satisfied. A low score or a frown that lasts raises a flag. It is a cue to help you, not a grade.",
      attention_only:
        "Your name, whether you face the screen, look down, look away or have your eyes closed, and your share of time on task. Looking away for long raises a flag. It is a cue to help you, not a grade.",
      totals_only:
        "Your name, and whether your camera is on. Where you look goes only into totals for the whole class, and nobody is flagged.",
      totalsWithExpression: "So does a score from your facial expression.",
    },
    nudges: {
      title: "Nudges",
      manual: "Your teacher can send you a private nudge.",
      automatic:
        "If they turn on automatic ones, looking away for long brings one of three, or none, picked at random to learn which help.",
    },
    problems: {
      title: "When you work on problems",
      full: "A few figures on how your face moved are kept for each problem, to learn when someone needs help. A tutor program that your school uses may be told that, and where you look.",
      attention_only:
        "A tutor program that your school uses may be told where you look, and when you seem to need help.",
    },
    kept: {
      title: "What is kept",
      body: (days: number) =>
        `Those readings, your flags, nudges and answers to questions, for ${count(days, "day", "days")}.`,
      totals: (days: number) =>
        `Your nudges and answers to questions, for ${count(days, "day", "days")}. No readings of you alone.`,
      rest: "Your name and your line on the class list stay while you are in the class. No picture, unless you join a study. You can see and erase all of it.",
    },
    checkIns: {
      title: "When you say how it is going",
      body: "Your teacher sees only the class’s totals, to which three or more answers are added at a time. Yours is kept without your name, so you cannot look it up or erase it later. Only a study that you join keeps it as yours.",
    },
    choice: {
      title: "It is your choice",
      body: "You can pause or leave at any time. Joining without a camera looks just like a pause.",
    },
  },

  away: {
    connecting: { title: "Connecting…", body: "Your camera is off." },
    waiting: {
      title: "Waiting for the lesson",
      body: "Your camera is off. Keep this page open, and it will tell you when the lesson starts.",
    },
    ended: { title: "The lesson has ended", body: "Your camera is off. You can close this page." },
    left: { title: "You have left", body: "Your camera is off, and nothing is being sent.", action: "Join again" },
    replaced: {
      title: "Open in another tab",
      body: "You joined from another tab or from your phone, so this one has stopped and turned its camera off.",
      action: "Use this tab instead",
    },
    full: {
      title: "The server is full",
      body: "It cannot take anyone new just now. Your camera is off, and this page keeps trying by itself.",
    },
    locked: {
      title: "The lesson is locked",
      body: "Ask your teacher to let you in. Your camera is off, and this page keeps trying by itself.",
    },
    removed: {
      title: "You are out of this lesson",
      body: "Your teacher has removed you, and can let you back in. Your camera is off.",
    },
    broken: {
      title: "This page has stopped",
      body: "It may be out of date. Your camera is off. Reload the page to join again.",
    },
  },

  lesson: {
    cameraOn: "Camera on",
    cameraOff: "Camera off",
    starting: "Starting your camera. If the browser asks, choose Allow.",
    teacherSees: "What your teacher sees",
    hint: "A hint, only for you",
    background: "Keep this tab open. It goes on working behind your video call.",
    reconnecting: "The connection dropped. Reconnecting… This time does not count against you.",
    refused: "The server could not read your picture",
    pause: "Pause",
    resume: "Turn on my camera",
    leave: "Leave",
    options: "Camera and screens",
    camera: "Camera",
    defaultCamera: "Default camera",
    numberedCamera: (number: number) => `Camera ${number}`,
    preview: "Your camera’s picture, which only you see",
    redo: "I moved my screen or camera",
    addScreen: "Add a second screen",
    breakTitle: "Time for a break",
    breakBody: "Your camera is off. It stays off until the break is over and you turn it on.",
    guardian:
      "Your school needs a parent’s or guardian’s consent before you use your camera. You can take part without it.",
    totalsOnly: "The rest goes only into the class’s totals.",
    wrongFlag:
      "Your teacher saw that a flag about you was wrong, and put it right. If you moved, or use another screen, show us under “Camera and screens”.",
  },

  help: {
    button: "I need help",
    told: "Your teacher has been told, and nobody else. Press again if you no longer need it.",
  },

  checkIn: {
    title: "How is it going?",
    asked: "Your teacher asks: how is it going?",
    totals:
      "Your teacher sees only the class’s totals, to which three or more answers are added at a time. Your answer is kept without your name, unless you join a study.",
  },

  nudge: {
    circle: "Follow the circle back to the lesson.",
    character: "Hello there! Shall we carry on?",
    message: "Everybody drifts now and then. Come back when you are ready.",
    private: "Your classmates do not see this.",
    fromTeacher: "From your teacher. Your classmates do not see this.",
    done: "I’m back",
  },

  notice: {
    nudge: "Something for you in the lesson",
    checkIn: "How is it going?",
    started: "The lesson has started",
    breakOver: "The break is over",
    options: "When this page is in the background",
    sound: "Play a soft sound when there is something for me",
    allow: "Show notifications too",
    allowed: "Notifications are on.",
  },

  phone: {
    button: "Use my phone as the camera",
    body: "Scan this with your phone, and stand it where it can see your face. The lesson then goes on there, under the same name, and this page stops.",
    private: "This code is yours alone. Do not show it while you share your screen.",
    qr: "QR code that joins your phone",
  },

  hints: {
    too_dark: "The picture is too dim to read. A lamp in front of you helps.",
    backlit: "There is a bright light behind you. Turn so that it is in front of you, or draw a curtain.",
    covered: "The picture is blank. Check whether a shutter or a sticker covers the camera.",
    frozen: "The picture is not changing. Pause and turn the camera on again, or choose another camera.",
    noise:
      "Your browser scrambles pictures to protect your privacy. Let this site read canvas images, or use another browser.",
    no_frames: "No pictures are arriving. On a phone or tablet, keep this page on the screen. It resumes by itself.",
    no_baseline: "We don’t know yet where your screen is. Show us under “Camera and screens”.",
    looking_away: "If you are looking at the lesson, your camera or screen has moved. Show us under “Camera and screens”.",
    absent: "The camera cannot see your face. That is not scored. If you are there, tilt the camera toward you.",
  },

  calibration: {
    main_screen: {
      title: "Look at where the lesson is",
      body: "Sit as you usually do. Press Start, then look at the lesson and count slowly to four.",
    },
    second_screen: {
      title: "Look at your second screen",
      body: "Press Start, then look at the middle of your other screen and count slowly to four.",
    },
    moved: "Your camera has moved or changed.",
    start: "Start",
    skip: "Not now",
    measuring: "Keep looking…",
    done: "All set. Looking there counts as facing the screen.",
    failed: "The camera did not get a steady look at your face. Check the picture and try again.",
  },

  problems: {
    insecure: {
      title: "The camera needs a secure link",
      body: "Browsers allow the camera only on pages whose address starts with https. Ask your teacher for a secure link.",
    },
    framed: {
      title: "The camera is blocked inside this page",
      body: "The site around this page does not let it use the camera. It will work in a tab of its own.",
    },
    denied: {
      title: "The camera is not allowed",
      body: "Select the icon beside the address bar, allow the camera for this site, and try again.",
    },
    missing: { title: "No camera was found", body: "Plug one in or switch it on, and this page will pick it up." },
    busy: {
      title: "Another program is using the camera",
      body: "Turn off the video in your call, open the call in this browser, choose another camera, or use your phone. This page starts the camera when it is free.",
    },
    failed: { title: "The camera did not start", body: "Try again, choose another camera, or use a newer browser." },
    ownTab: "Open in its own tab",
  },

  data: {
    joinedAs: (name: string) => `Joined as ${name}`,
    open: "My data",
    title: "What is kept about you",
    lead: (name: string) =>
      `Your name, ${name}, and the readings below. No picture is kept, unless you gave clips to a study.`,
    empty: "No readings are kept.",
    noCamera: "No readings.",
    download: "Download",
    erase: "Erase my data",
    eraseTitle: "Erase your data?",
    eraseBody: "Your name and all your readings in this class are deleted for good, and you leave the lesson.",
    erased: "Your data has been erased. You can join again at any time.",
    notMe: "Not you?",
    notMeTitle: "Join as someone else?",
    notMeBody: (name: string) =>
      `This browser will forget ${name}. Their readings stay with the teacher, who can erase them.`,
    notMeAction: "Join as someone else",
  },
};
