import { ChevronLeft } from "lucide-preact";
import { useState } from "preact/hooks";
import { useResource } from "../../net/useResource";
import type { ClipId, LessonId, RaterDesk } from "../../protocol";
import { text } from "../../text/studies";
import { Button, FormButton, Heading, Loaded, Logo, Notice, useInterval } from "../../ui";
import { ClipTask } from "./ClipTask";
import { LiveTask } from "./LiveTask";
import { PassCard } from "./PassCard";
import { Practice } from "./Practice";

/** Also how long a clip outlasts its withdrawal, or the rater's access. */
const ASK_AGAIN_MS = 3000;
const words = text.rater;

interface Task {
  scheme?: string;
  lesson?: LessonId;
  clip?: ClipId | null;
  /** The last task ended because its clip was. */
  withdrawn?: boolean;
}

export function Desk({ secret, onLeave }: { secret: string; onLeave: () => void }) {
  const desk = useResource("/rater", { secret });
  const [task, setTask] = useState<Task>({});
  const { reload } = desk;
  useInterval(reload, ASK_AGAIN_MS);

  function go(to: Task) {
    setTask(to);
    reload();
  }
  const back = () => go({});

  function work({ passes, lessons, ...about }: RaterDesk) {
    const pass = passes.find(({ scheme }) => scheme.key === task.scheme);
    if (pass?.practice.length) return <Practice pass={pass} secret={secret} onPassed={back} />;
    if (pass && task.lesson) return <LiveTask scheme={pass.scheme} lesson={task.lesson} secret={secret} />;
    if (pass && task.clip) {
      return (
        <ClipTask
          id={task.clip}
          pass={pass}
          secret={secret}
          onSaved={(clip) => go({ ...task, clip })}
          onWithdrawn={() => go({ withdrawn: true })}
        />
      );
    }
    return (
      <>
        <Heading title={about.study_name}>{`${about.purpose} ${words.greeting(about.name)}`}</Heading>
        {task.withdrawn && <Notice tone="amber">{words.withdrawn}</Notice>}
        <div class="class-cards">
          {passes.map((each) => (
            <PassCard
              key={each.scheme.key}
              pass={each}
              lessons={lessons}
              onStart={(lesson) => setTask({ scheme: each.scheme.key, lesson, clip: each.next_clip })}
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
        {task.scheme && (
          <Button look="quiet" icon={ChevronLeft} onClick={back}>
            {words.back}
          </Button>
        )}
        {!task.scheme && (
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
