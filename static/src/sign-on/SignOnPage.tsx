import { ExternalLink } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Refusal } from "../net/api";
import type { AccountId, SignOnOutcome } from "../protocol";
import { text } from "../text/signOn";
import { Button, Heading, Notice, Sheet } from "../ui";
import { isLaunch, proceed, startPath } from "./flow";

export function SignOnPage() {
  const [{ question, refusal }, setState] = useState<{ question?: SignOnOutcome; refusal?: Refusal }>({});
  function go(linkTo?: AccountId) {
    setState({});
    proceed(linkTo).then(
      (question) => setState({ question }),
      (error: unknown) => setState({ refusal: Refusal.from(error) }),
    );
  }
  useEffect(() => go(), []);

  if (refusal) {
    return (
      <Sheet>
        <Heading title={text.failed} />
        <Notice tone="amber">{refusal.message}</Notice>
        {isLaunch ? (
          <p class="muted">{text.backToCourse}</p>
        ) : (
          <a class="button large" href={startPath}>
            {text.startAgain}
          </a>
        )}
      </Sheet>
    );
  }
  if (question?.type === "confirm") {
    const { account, platform_name, launched_as } = question;
    return (
      <Sheet below={<p class="small muted">{text.confirm.other}</p>}>
        <Heading title={text.confirm.title}>
          {text.confirm.body(platform_name, launched_as, account.name, account.email)}
        </Heading>
        <Button look="primary" large onClick={() => go(account.id)}>
          {text.confirm.action}
        </Button>
      </Sheet>
    );
  }
  if (question?.type === "sign_in_first") {
    const words = text.signInFirst;
    return (
      <Sheet below={<p class="small muted">{words.noAccount}</p>}>
        <Heading title={words.title}>{words.body(question.platform_name)}</Heading>
        <div class="stack">
          <a class="button primary large" href="/" target="_blank" rel="noopener">
            <ExternalLink />
            {words.signIn}
          </a>
          <Button large onClick={() => go()}>
            {words.action}
          </Button>
        </div>
      </Sheet>
    );
  }
  return (
    <Sheet>
      <Heading title={text.working}>{text.wait}</Heading>
    </Sheet>
  );
}
