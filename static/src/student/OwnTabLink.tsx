import { ExternalLink } from "lucide-preact";
import { text } from "../text/student";

export function OwnTabLink() {
  return (
    <a class="button primary large" href={location.href} target="_blank" rel="noopener">
      <ExternalLink />
      {text.problems.ownTab}
    </a>
  );
}
