import { useEffect } from "preact/hooks";
import { useResource } from "../net/useResource";
import type { Invitation } from "../protocol";
import { text } from "../text/arrival";
import { Notice } from "../ui";
import { shownVersion } from "./terms";

/** What the school adds to the built-in words. */
export function SchoolConsent({ invitation }: { invitation: Invitation }) {
  // The page may have waited for hours.
  const current = useResource("/join/{code}", { code: invitation.code }).data ?? invitation;
  const { consent, school_name, requires_guardian_consent } = current;
  useEffect(() => void (shownVersion.value = consent.version), [consent.version]);
  return (
    <>
      {consent.text && (
        <section class="school-words stack tight">
          <strong>{text.from(school_name)}</strong>
          <p dir="auto">{consent.text}</p>
          <p class="small muted">{text.version(consent.version)}</p>
        </section>
      )}
      {requires_guardian_consent && <Notice>{text.guardian}</Notice>}
    </>
  );
}
