import { useState } from "preact/hooks";
import { useResource } from "../../net/useResource";
import type { ClassId, Estimate, NudgeEffect } from "../../protocol";
import { common } from "../../text/common";
import { percent, signed } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { Badge, Button, Table } from "../../ui";

const points = (share: number) => signed(100 * share);

function verdict({ low, high }: Estimate) {
  const { better, worse, unclear } = lessonText.effects.verdicts;
  return (
    <Badge tone={low > 0 ? "good" : high < 0 ? "amber" : "plain"}>
      {low > 0 ? better : high < 0 ? worse : unclear}
    </Badge>
  );
}

/** One lesson seldom has enough draws to tell, so all the class's lessons come first. */
export function NudgeEffects({ own, classId }: { own: NudgeEffect[]; classId: ClassId }) {
  const words = lessonText.effects;
  const all = useResource("/classes/{id}/nudges", { id: classId }).data ?? [];
  const [scope, setScope] = useState<"class" | "lesson">("class");
  if (own.length === 0) return null;
  const range = ({ low, high }: Estimate, format: (value: number) => string) => (
    <span class="small muted">({words.range(format(low), format(high))})</span>
  );
  return (
    <section class="stack">
      <div class="row spread">
        <div>
          <h2>{words.title}</h2>
          <p class="small muted">{words.lead}</p>
        </div>
        <div class="segments">
          {(["class", "lesson"] as const).map((option) => (
            <Button key={option} aria-pressed={option === scope} onClick={() => setScope(option)}>
              {words.scopes[option]}
            </Button>
          ))}
        </div>
      </div>
      <Table label={words.title} columns={words.columns}>
        {(scope === "class" ? all : own).map(({ kind, draws, share, gain }) => (
          <tr key={kind ?? ""}>
            <th scope="row">{kind ? lessonText.student.nudges[kind] : words.control}</th>
            <td>{draws}</td>
            <td>
              {share ? percent(share.value) : common.none} {share && range(share, percent)}
            </td>
            <td>
              {gain ? words.points(points(gain.value)) : common.none} {gain && range(gain, points)}{" "}
              {gain && verdict(gain)}
            </td>
          </tr>
        ))}
      </Table>
    </section>
  );
}
