import { Binoculars, Check, Clapperboard, GraduationCap } from "lucide-preact";
import type { LessonId, ObservedLesson, RaterPass } from "../../protocol";
import { text } from "../../text/studies";
import { Badge, Button } from "../../ui";

interface Props {
  pass: RaterPass;
  lessons: ObservedLesson[];
  onStart: (lesson?: LessonId) => void;
}

export function PassCard({ pass: { scheme, practice, clips_done, clips_left, next_clip }, lessons, onStart }: Props) {
  const [words, qualified] = [text.rater, practice.length === 0];
  return (
    <section class="card class-card" aria-label={scheme.title}>
      <div class="stack tight">
        <div class="row spread">
          <h2>{scheme.title}</h2>
          <Badge tone={qualified ? "good" : "plain"} icon={qualified ? Check : undefined}>
            {qualified ? words.qualified : words.unqualified}
          </Badge>
        </div>
        <p class="small muted">{words.progress(clips_done, clips_left)}</p>
      </div>
      <div class="row">
        {(!qualified || next_clip) && (
          <Button look="primary" icon={qualified ? Clapperboard : GraduationCap} onClick={() => onStart()}>
            {qualified ? words.label : words.practice}
          </Button>
        )}
        {qualified &&
          lessons.map(({ id, class_name }) => (
            <Button key={id} icon={Binoculars} onClick={() => onStart(id)}>
              {words.observe(class_name)}
            </Button>
          ))}
      </div>
    </section>
  );
}
