export type Tone = "plain" | "good" | "red" | "amber" | "grey";
