export type CameraProblem = "insecure" | "framed" | "denied" | "missing" | "busy" | "failed";

interface WithPolicy {
  featurePolicy?: { allowsFeature(feature: string): boolean };
}

/** What is known to stop the camera before the student is even asked. */
export function foreseenProblem(): CameraProblem | undefined {
  if (!isSecureContext) return "insecure";
  if ((document as WithPolicy).featurePolicy?.allowsFeature("camera") === false) return "framed";
  return undefined;
}

export function problemFrom(error: unknown): CameraProblem {
  switch (error instanceof Error ? error.name : undefined) {
    case "NotAllowedError":
    case "SecurityError":
      // Only Chromium can say whether a frame's policy was the cause; a tab of its own helps either way.
      return window.top !== window && !("featurePolicy" in document) ? "framed" : "denied";
    case "NotFoundError":
    case "OverconstrainedError":
      return "missing";
    // Firefox reports a camera that another program holds as an abort.
    case "NotReadableError":
    case "AbortError":
      return "busy";
    case undefined:
    default:
      return "failed";
  }
}
