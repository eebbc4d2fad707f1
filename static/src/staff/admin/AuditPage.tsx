import { ChevronLeft, ChevronRight, ScrollText } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";
import { useResource } from "../../net/useResource";
import { text as admin } from "../../text/admin";
import { text } from "../../text/staff";
import { Button, Empty, Field, keysOf, Loaded, Notice, Select, Table } from "../../ui";
import { PageHeader } from "../PageHeader";
import { Private } from "../Private";
import { AuditRow } from "./AuditRow";

/** The start of the reader's own day, or of a later one. */
function midnight(date: string, daysLater = 0) {
  const time = new Date(`${date}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

export function AuditPage() {
  const words = admin.audit;
  const title = text.nav.admin.audit;
  const student = useLocation().query.student || undefined;
  const [filter, setFilter] = useState({ account: "", class: "", kind: "", from: "", until: "" });
  // Where each page after the first began.
  const [trail, setTrail] = useState<number[]>([]);
  const times = { from: midnight(filter.from), until: midnight(filter.until, 1) };
  const about = { account: filter.account || undefined, class: filter.class || undefined, student };
  const kind = keysOf(words.kinds).find((kind) => kind === filter.kind);
  const log = useResource("/school/audit", { query: { ...about, ...times, kind, before: trail.at(-1) } });
  const staff = useResource("/school/staff").data ?? [];
  const classes = useResource("/school/classes").data ?? [];
  const kinds = Object.entries(words.kinds).map(([id, name]) => ({ id, name }));
  const next = log.data?.next;

  const control = (name: keyof typeof filter) => ({
    name,
    value: filter[name],
    required: false,
    onChange: ({ currentTarget }: { currentTarget: { value: string } }) => {
      setFilter({ ...filter, [name]: currentTarget.value });
      setTrail([]);
    },
  });

  return (
    <div class="page stack loose">
      <PageHeader title={title} lead={words.lead} />
      <div class="filters">
        <Select {...control("account")} label={words.who} none={words.anyone} options={staff} />
        <Select {...control("class")} label={words.class} none={words.anyClass} options={classes} />
        <Select {...control("kind")} label={words.kind} none={words.anyKind} options={kinds} />
        <Field {...control("from")} type="date" label={words.from} />
        <Field {...control("until")} type="date" label={words.until} />
      </div>
      {student && (
        <Notice>
          <p>
            {words.oneStudent} <a href="/school/audit">{words.everyStudent}</a>
          </p>
        </Notice>
      )}
      <Private>
        <Loaded from={log}>
          {({ entries }) =>
            entries.length === 0 ? (
              <Empty icon={ScrollText} title={words.emptyTitle} body={words.emptyBody} />
            ) : (
              <Table label={title} columns={[words.when, words.who, words.what, words.about]}>
                {entries.map((entry) => (
                  <AuditRow key={entry.id} entry={entry} />
                ))}
              </Table>
            )
          }
        </Loaded>
      </Private>
      {(trail.length > 0 || next) && (
        <div class="row spread">
          <Button icon={ChevronLeft} aria-disabled={trail.length === 0} onClick={() => setTrail(trail.slice(0, -1))}>
            {words.newer}
          </Button>
          <Button aria-disabled={!next} onClick={() => next && setTrail([...trail, next])}>
            {words.older}
            <ChevronRight />
          </Button>
        </div>
      )}
    </div>
  );
}
