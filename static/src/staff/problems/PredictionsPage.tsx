import { CircleCheck, RefreshCw, Sprout } from "lucide-preact";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { OutcomeEvaluation } from "../../protocol";
import "../../styles/problems.css";
import { dateTime } from "../../text/format";
import { text } from "../../text/problems";
import { ActionButton, Empty, Loaded, Notice } from "../../ui";
import { PageHeader } from "../PageHeader";
import { useSession } from "../session";
import { OutcomeBar } from "./OutcomeBar";
import { total } from "./outcomes";
import { Scores } from "./Scores";
import { UnitsChart } from "./UnitsChart";

const words = text.models;

function Evaluation({ evaluation }: { evaluation: OutcomeEvaluation }) {
  const { fitted_at, students, outcomes, shortfall, scores, action_units } = evaluation;
  return (
    <>
      {scores.some((score) => score.used) ? (
        <Notice tone="good" icon={CircleCheck} title={words.inUse}>
          {words.inUseBody}
        </Notice>
      ) : (
        <Notice title={words.notInUse}>{shortfall ?? words.notInUseBody}</Notice>
      )}
      <div class="card stack">
        <p>{words.fitted(dateTime(fitted_at), total(outcomes), students)}</p>
        <OutcomeBar counts={outcomes} />
      </div>
      {scores.length > 0 && <Scores scores={scores} />}
      {action_units && <UnitsChart chart={action_units} />}
    </>
  );
}

export function PredictionsPage() {
  const admin = useSession().account.role === "admin";
  const resource = useResource("/outcome-models");

  async function fit() {
    await api("POST", "/outcome-models");
    resource.reload();
  }

  return (
    <div class="page stack loose">
      <PageHeader title={words.title} lead={words.lead}>
        {admin && (
          <ActionButton look="primary" icon={RefreshCw} run={fit}>
            {words.fit}
          </ActionButton>
        )}
      </PageHeader>
      <Loaded from={resource}>
        {(evaluation) =>
          evaluation && evaluation.students > 0 ? (
            <Evaluation evaluation={evaluation} />
          ) : (
            <Empty icon={Sprout} title={words.emptyTitle} body={words.emptyBody} />
          )
        }
      </Loaded>
    </div>
  );
}
