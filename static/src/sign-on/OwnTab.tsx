import { ExternalLink } from "lucide-preact";
import { text } from "../text/signOn";
import { Heading, Sheet } from "../ui";

export function OwnTab({ href }: { href: string }) {
  return (
    <Sheet>
      <Heading title={text.ownTab.title}>{text.ownTab.body}</Heading>
      <a class="button primary large" href={href} target="_blank" rel="noopener">
        <ExternalLink />
        {text.ownTab.action}
      </a>
    </Sheet>
  );
}
