import { ChevronLeft } from "lucide-preact";
import { useState } from "preact/hooks";
import { useResource } from "../../net/useResource";
import type { LessonId, RaterDesk } from "../../protocol";
import { text } from "../../text/studies";
import { Button } from "../../ui/Button";
import { FormButton } from "../../ui/FormButton";
import { Heading } from "../../ui/Heading";
import { Loaded } from "../../ui/Loaded";
import { Logo } from "../../ui/Logo";
import { useInterval } from "../../ui/useInterval";
import { ClipTask } from "./ClipTask";
import { LiveTask } from "./LiveTask";
import { PassCard } from "./PassCard";
import { Practice } from "./Practice";

const ASK_AGAIN_MS = 10_000;
const words = text.rater;

export function Desk({ secret, onLeave }: { secret: string; onLeave: () => void }) {
  const desk = useResource("/rater", { secret });
  const [task, setTask] = useState<{ scheme: string; lesson?: LessonId }>();
  const { reload } = desk;
  useInterval(reload, ASK_AGAIN_MS);

  function back() {
    setTask(undefined);
    reload();
  }

  function work({ passes, lessons, ...about }: RaterDesk) {
    const pass = passes.find(({ scheme }) => scheme.key === task?.scheme);
    if (pass?.practice.length) return <Practice pass={pass} secret={secret} onPassed={back} />;
    if (pass && task?.lesson) return <LiveTask scheme={pass.scheme} lesson={task.lesson} secret={secret} />;
    if (pass?.next_clip) return <ClipTask pass={pass} secret={secret} onSaved={reload} />;
    return (
      <>
        <Heading title={about.study_name}>{`${about.purpose} ${words.greeting(about.name)}`}</Heading>
        <div class="class-cards">
          {passes.map((each) => (
            <PassCard
              key={each.scheme.key}
              pass={each}
              lessons={lessons}
              onStart={(lesson) => setTask({ scheme: each.scheme.key, lesson })}
            />
          ))}
        </div>
      </>
    );
  }

  return (
    <main class="page stack loose">
      <div class="row spread">
        <Logo />
        {task && (
          <Button look="quiet" icon={ChevronLeft} onClick={back}>
            {words.back}
          </Button>
        )}
        {!task && (
          <FormButton look="quiet" label={words.leave} onSubmit={onLeave}>
            <p>{words.leaveBody}</p>
          </FormButton>
        )}
      </div>
      {/* A rater who is shut out loses the clip on their screen too. */}
      <Loaded from={desk.error?.code === "unauthenticated" ? { ...desk, data: undefined } : desk}>{work}</Loaded>
    </main>
  );
}
