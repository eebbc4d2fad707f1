// This folder holds every word that the pages show. It is split by app, so that a student loads only their own.

export const common = {
  loading: "Loading…",
  cancel: "Cancel",
  close: "Close",
  tryAgain: "Try again",
  unreachable: "The server cannot be reached. Check your connection and try again.",
  none: "–",
  all: "All",

  cameraOn: "Camera on",
  presence: { camera_off: "Camera off", disconnected: "Not connected" },
  attention: {
    screen: "Facing the screen",
    paper: "Looking down",
    wandering: "Looking away",
    eyes_closed: "Eyes closed",
    absent: "Out of view",
    unknown: "Can’t tell",
  },
  lost: { turned_away: "Turned out of view", head_down: "Bent out of view", left: "Out of view" },
  unusable: {
    too_dark: "Picture too dim",
    backlit: "Light from behind",
    covered: "Blank picture",
    frozen: "Picture frozen",
    noise: "Picture scrambled",
    no_frames: "No picture arriving",
    no_baseline: "Screen not set up yet",
  },
  lasting: (time: string) => `, ${time}`,

  flag: {
    low_engagement: "Low score",
    expression: "May be puzzled",
    not_in_view: "Not in view",
    head_down: "Head down",
  },
  cause: { looking_away: "Looking away", eyes_closed: "Eyes closed" },
  flagged: "Flagged:",
  flagAt: (flag: string, at: string, lasted?: string) => `${flag} at ${at}${lasted ? `, for ${lasted}` : ""}`,
  interrupted: "(cut short by a restart)",
  markedWrong: "(marked as wrong)",
  feelings: { satisfied: "Satisfied", confused: "Confused", bored: "Bored" },

  mes: "MES",
  mesInFull: "Mean Engagement Score",
  onTask: "On task",
  onTaskInFull: "Share of time on task",
  unseen: "Not seen",
  untitledLesson: "Lesson",
};
