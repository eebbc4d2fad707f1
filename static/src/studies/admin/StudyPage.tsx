import { useLocation, useRoute } from "preact-iso/router";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import { PageHeader } from "../../staff/PageHeader";
import "../../styles/studies.css";
import { text } from "../../text/studies";
import { Badge, FormButton, Loaded } from "../../ui";
import { Stats } from "../report/Stats";
import { Exchange } from "./Exchange";
import { Models } from "./Models";
import { Participants } from "./Participants";
import { Raters } from "./Raters";
import { Results } from "./Results";

const words = text.study;

export function StudyPage() {
  const [{ params }, { query, route }] = [useRoute(), useLocation()];
  const id = params.id ?? "";
  const resource = useResource("/studies/{id}", { id });
  const [tab, { reload }] = [query.tab && query.tab in words.tabs ? query.tab : "people", resource];
  const end = () => api("POST", "/studies/{id}/end", { id }).then(reload);
  const erase = () => api("DELETE", "/studies/{id}", { id }).then(() => route("/school/studies"));
  return (
    <div class="page narrow stack loose">
      <Loaded from={resource}>
        {(detail) => {
          const { name, purpose, ended_at: ended, retention_days: days } = detail.study;
          const [action, body] = ended ? [words.erase, words.eraseBody] : [words.end, words.endBody];
          return (
            <>
              <PageHeader title={name} lead={purpose} back={{ href: "/school/studies", label: text.title }}>
                <Badge tone={ended ? "plain" : "good"}>{ended ? text.ended : text.open}</Badge>
                <FormButton label={action} danger onSubmit={ended ? erase : end}>
                  <p>{body}</p>
                </FormButton>
              </PageHeader>
              <div class="card">
                <Stats
                  figures={[
                    [words.students, detail.participants.length, detail.classes.map((group) => group.name).join(", ")],
                    [words.clips, detail.clips],
                    [words.items, detail.items],
                    [words.retention, words.days(days)],
                  ]}
                />
              </div>
              <nav class="tabs" aria-label={words.tabsLabel}>
                {Object.entries(words.tabs).map(([key, label]) => (
                  <a
                    key={key}
                    href={`/school/studies/${id}?tab=${key}`}
                    aria-current={key === tab && "page"}
                    onClick={reload}
                  >
                    {label}
                  </a>
                ))}
              </nav>
              {tab === "people" && <Raters detail={detail} onChange={reload} />}
              {tab === "people" && <Participants detail={detail} onChange={reload} />}
              {tab === "results" && <Results detail={detail} />}
              {tab === "models" && <Models detail={detail} onChange={reload} />}
              {tab === "data" && <Exchange study={detail.study} onChange={reload} />}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
