import type { Figures } from "../protocol";
import { common } from "../text/common";

/** The parts of the time with the camera on. What the camera could not tell is one part, and never "off task". */
export function timeSpent(figures: Figures) {
  const { attention } = common;
  return [
    { kind: "screen", label: attention.screen, seconds: figures.screen_seconds },
    { kind: "paper", label: attention.paper, seconds: figures.paper_seconds },
    { kind: "wandering", label: attention.wandering, seconds: figures.wandering_seconds },
    { kind: "eyes-closed", label: attention.eyes_closed, seconds: figures.eyes_closed_seconds },
    { kind: "unseen", label: common.unseen, seconds: figures.absent_seconds + figures.unknown_seconds },
  ];
}

export const cameraSeconds = (figures: Figures) => timeSpent(figures).reduce((sum, part) => sum + part.seconds, 0);
