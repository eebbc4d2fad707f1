import { text } from "../text/staff";
import { Heading } from "../ui";

export function NotFoundPage() {
  return (
    <div class="page empty stack">
      <Heading title={text.nav.notFound}>{text.nav.notFoundBody}</Heading>
      <a class="button" href="/">
        {text.nav.home}
      </a>
    </div>
  );
}
