import { count } from "./format";

export const text = {
  asked: "Your school asks you to join a study",
  joined: (name: string) => `You take part in “${name}”.`,
  open: (name: string) => `The study “${name}” is open.`,
  ended: (name: string) => `The study “${name}” has ended.`,
  read: "Read about it",
  change: "See or change",
  no: "No, thanks",
  free: "It is your choice. Saying no changes nothing in your lessons.",
  means: (days: number) =>
    `If you take part, the study’s observers may be given your name and watch you in lessons, and see how your problems go. Their notes are kept for ${count(days, "day", "days")}, with numbers that describe your face at those moments. So is each answer that you give to “How is it going?”: the study keeps it as yours, with the same numbers.`,
  more: "You may also allow",
  clips: (seconds: number, minutes: number) =>
    `Clips of my face in lessons: ${count(seconds, "second", "seconds")}, with at least ${count(minutes, "minute", "minutes")} between them, and no sound. This page shows when one is being recorded. Unlike the rest of your video, these are kept, and the study’s observers can watch them. Your school chooses the observers, who may be its own staff, and each viewing is logged.`,
  uploads:
    "Recordings of me, with sound, that the school makes outside lessons. The observers can watch them, and so can whoever makes or uploads them.",
  embedding: "More detailed numbers about my face while I work on problems.",
  withdrawal:
    "You can take any of this back here at any time, and the study erases it at once. That cannot undo what was already learnt from it, or reach backups and tables that the school has already saved. Those tables hold no name, picture or sound.",
  kept: (clips: number, items: number) =>
    `Kept now: ${count(clips, "clip", "clips")} and ${count(items, "moment", "moments")} to label.`,
  agree: "Take part",
  save: "Save",
  withdraw: "Leave the study and erase it all",
  recording: "Recording",
  recordingFor: (name: string) => `A clip of you is being recorded for “${name}”, without sound.`,
  stop: "Stop, and erase my clips",
};

export const affect = { satisfied: "Seems satisfied", confused: "Seems confused", bored: "Seems bored" };
