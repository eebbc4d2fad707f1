import { Tags } from "lucide-preact";
import { useResource } from "../../net/useResource";
import type { StudyDetail } from "../../protocol";
import { text } from "../../text/studies";
import { Empty, Loaded, Notice } from "../../ui";
import { AgreementReport } from "../report/AgreementReport";
import { ComparisonReport } from "../report/ComparisonReport";
import { EvaluationReport } from "../report/EvaluationReport";
import { WeightsReport } from "../report/WeightsReport";

export function Results({ detail: { study, classes } }: { detail: StudyDetail }) {
  return (
    <Loaded from={useResource("/studies/{id}/analysis", { id: study.id })}>
      {({ questions, mappings, readings, score, weights, why_no_weights }) => (
        <>
          {questions.length === 0 && <Empty icon={Tags} {...text.study.noLabels} />}
          {questions.map(({ key, title, agreement, cannot_tell, why_no_agreement }) =>
            agreement ? (
              <AgreementReport key={key} title={title} report={agreement} cannotTell={cannot_tell} />
            ) : (
              <Notice key={key} title={title}>
                {why_no_agreement}
              </Notice>
            ),
          )}
          {[...mappings, ...readings].map((report) => (
            <ComparisonReport key={report.kind} report={report} />
          ))}
          {score && <EvaluationReport report={score} />}
          {weights && <WeightsReport report={weights} classes={classes} />}
          {why_no_weights && <Notice title={text.weights.title}>{why_no_weights}</Notice>}
        </>
      )}
    </Loaded>
  );
}
