import { Video } from "lucide-preact";
import { text } from "../text/student";
import { Notice, Submit } from "../ui";
import { foreseenProblem } from "./camera/problem";
import { OwnTabLink } from "./OwnTabLink";

/** Reads the pressed button from the form around a `CameraQuestion`. */
export function cameraAnswer(value: (name: string) => string): boolean | undefined {
  return value("camera") ? value("camera") === "on" : undefined;
}

export function CameraQuestion() {
  const problem = foreseenProblem();
  return (
    <div class="choices">
      {/* Enter in a text field presses a form's first button. Consent takes a press of its own. */}
      <button type="submit" disabled hidden />
      {problem ? (
        <Notice tone="amber" title={text.problems[problem].title}>
          {text.problems[problem].body}
        </Notice>
      ) : (
        <Submit large icon={Video} name="camera" value="on">
          {text.join.withCamera}
        </Submit>
      )}
      {problem === "framed" && <OwnTabLink />}
      <Submit large look={undefined} name="camera" value="off">
        {text.join.withoutCamera}
      </Submit>
      {!problem && navigator.userAgent.includes("Windows") && <p class="small muted">{text.join.oneProgram}</p>}
    </div>
  );
}
