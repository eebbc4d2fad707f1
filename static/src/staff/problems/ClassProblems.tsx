import { Upload } from "lucide-preact";
import { presenting } from "../../net/presenting";
import { useResource } from "../../net/useResource";
import type { ClassId } from "../../protocol";
import "../../styles/problems.css";
import { text } from "../../text/problems";
import { DialogButton, Loaded } from "../../ui";
import { HabitsTable } from "./HabitsTable";
import { ImportDialog } from "./ImportDialog";
import { NudgeAnswer } from "./NudgeAnswer";
import { OutcomeBar } from "./OutcomeBar";
import { SpinningAnswer } from "./SpinningAnswer";

const MOST_SPINNING = 20;

export function ClassProblems({ id, onRosterChange }: { id: ClassId; onRosterChange: () => void }) {
  const resource = useResource("/classes/{id}/problems", { id });
  if (presenting.value) return null;

  function imported() {
    resource.reload();
    onRosterChange();
  }

  return (
    <section class="stack" aria-labelledby="problems">
      <div class="row spread">
        <h2 id="problems">{text.title}</h2>
        <DialogButton icon={Upload} label={text.log.button}>
          {(close) => <ImportDialog classId={id} onImported={imported} onClose={close} />}
        </DialogButton>
      </div>
      <Loaded from={resource}>
        {({ outcomes, spinning, students, nudges }) =>
          students.length === 0 ? (
            <p class="card small muted">{text.log.empty}</p>
          ) : (
            <>
              <OutcomeBar counts={outcomes} />
              <div class="answers">
                <SpinningAnswer spinning={spinning} most={MOST_SPINNING} />
                {nudges && <NudgeAnswer nudges={nudges} />}
              </div>
              <HabitsTable students={students} />
            </>
          )
        }
      </Loaded>
      <p class="small">
        <a href="/predictions">{text.log.models}</a>
      </p>
    </section>
  );
}
