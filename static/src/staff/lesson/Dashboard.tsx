import { useComputed } from "@preact/signals";
import { CircleStop, Radio, UserPlus, WifiOff } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { Lesson } from "../../protocol";
import { common } from "../../text/common";
import { duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { text } from "../../text/staff";
import { Badge, DialogButton, FormButton, Heading, InfoDialog, Loaded } from "../../ui";
import { Invite } from "../classes/Invite";
import { PageHeader } from "../PageHeader";
import { PresentButton } from "../PresentButton";
import { LiveProblems } from "../problems/LiveProblems";
import { SettingsButton } from "../settings/SettingsButton";
import { FirstLesson } from "./FirstLesson";
import { HealthNotices } from "./HealthNotices";
import { LiveBoard } from "./LiveBoard";
import { SmallView } from "./SmallView";
import { SmallViewButton } from "./SmallViewButton";
import { Toolbar } from "./Toolbar";
import { useBoard } from "./useBoard";

export function Dashboard({ lesson, onChange }: { lesson: Lesson; onChange: () => void }) {
  const words = lessonText.live;
  const board = useBoard(lesson.id, onChange);
  const stale = board.stale.value;
  const small = useLocation().query.view === "small";
  const group = useResource("/classes/{id}", { id: lesson.class_id });
  const running = useComputed(() => words.running(duration(board.nowMs.value)));
  const settings = board.settings.value;
  const invite = <Loaded from={group}>{(loaded) => <Invite group={loaded} />}</Loaded>;
  const problems = <LiveProblems lesson={lesson.id} changes={board.changes.problems} activity={settings?.activity} />;

  async function end() {
    await api("POST", "/lessons/{id}/end", { id: lesson.id });
    onChange();
  }

  const lead = (
    <span class="row">
      <Badge tone={stale ? "amber" : "good"} icon={stale ? WifiOff : Radio}>
        {stale ? words.stale : running}
      </Badge>
      {lesson.title}
    </span>
  );
  if (small) {
    return (
      <div class="page narrow stack small-page">
        <Heading title={lesson.class_name}>{lead}</Heading>
        <SmallView board={board}>
          {settings && <Toolbar board={board} settings={settings} />}
          {problems}
          <a href={`/lessons/${lesson.id}`}>{lessonText.small.full}</a>
        </SmallView>
      </div>
    );
  }
  return (
    <div class="page wide stack" data-stale={stale}>
      <PageHeader
        title={lesson.class_name}
        lead={lead}
        back={{ href: `/classes/${lesson.class_id}`, label: text.classes.lessons }}
      >
        <DialogButton icon={UserPlus} label={text.invite.button}>
          {(close) => (
            <InfoDialog title={text.invite.title} onClose={close}>
              {invite}
            </InfoDialog>
          )}
        </DialogButton>
        <SettingsButton scope="lesson" id={lesson.id} />
        <SmallViewButton board={board} />
        <PresentButton />
        <FormButton icon={CircleStop} label={words.end} title={words.endTitle} onSubmit={end}>
          <p>{words.endBody}</p>
        </FormButton>
      </PageHeader>
      <HealthNotices health={board.health} stale={stale} />
      {settings ? (
        <>
          <FirstLesson />
          <Toolbar board={board} settings={settings} />

          <LiveBoard board={board} classId={lesson.class_id} settings={settings} invite={invite} problems={problems} />
        </>
      ) : (
        <p class="loading">{common.loading}</p>
      )}
    </div>
  );
}
