import { useList } from "../../api/list.ts";
import { useQuery } from "../../api/query.ts";
import type { EmailSummary, Page } from "../../api/types.ts";
import { href, type Params, withParams } from "../../state/router.ts";
import { count, country, number } from "../../ui/format.ts";
import { Icon } from "../../ui/icon.tsx";
import { Card } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { Foreign, Pair, Time } from "../../ui/text.tsx";
import { Verdict } from "../../ui/verdict.tsx";

export const emailColumns = {
  verdict: {
    title: "Verdict",
    width: 8.1,
    kind: "rating",
    sort: "threat_score",
    cell: (email) => <Verdict of={email} />,
  },
  subject: {
    title: "Subject and sender",
    opens: true,
    cell: (email) => (
      <Pair
        under={
          <>
            <span class="only-phone">
              <Time at={email.received_at} /> ·{" "}
            </span>
            {email.from_name && (
              <>
                <Foreign text={email.from_name} /> ·{" "}
              </>
            )}
            <Foreign text={email.from} or="No sender" />
          </>
        }
      >
        {email.attachment_count > 0 && (
          <span class="faint" title={count(email.attachment_count, "attachment")}>
            <Icon name="clip" />{" "}
          </span>
        )}
        <Foreign text={email.subject} or="No subject" />
      </Pair>
    ),
  },
  honeypot: {
    title: "Honeypot",
    width: 16,
    hide: "laptop",
    cell: (email) => (
      <span class="faint">
        <Foreign text={email.recipients[0] ?? null} />
      </span>
    ),
  },
  source: {
    title: "Source",
    width: 10,
    hide: "laptop",
    cell: (email) => (
      <Pair under={email.country && country(email.country)}>
        <span class="digits">{email.source_ip ?? "Imported"}</span>
      </Pair>
    ),
  },
  received: {
    title: "Received",
    width: 8.5,
    sort: "received_at",
    kind: "number",
    hide: "phone",
    cell: (email) => <Time at={email.received_at} />,
  },
} satisfies Record<string, Column<EmailSummary>>;

export const emailRows = {
  id: (email: EmailSummary) => email.id,
  href: (email: EmailSummary) => href(`/emails/${email.id}`),
};

interface Props {
  readonly title: string;
  readonly filter: Params;
  readonly limit?: number;
}

/** The newest few emails that match, with a link to all of them. */
export function RecentEmails({ title, filter, limit = 8 }: Props) {
  const query = useQuery<Page<EmailSummary>>(withParams("/v1/emails", { ...filter, sort: "id:desc", limit }));
  const total = query.data?.pagination.total;
  const { verdict, subject, received } = emailColumns;
  return (
    <Card title={title} aside={!!total && <a href={href("/emails", filter)}>See all {number(total)}</a>} flush>
      <Loaded query={query}>
        {({ data }) =>
          data.length > 0 ? (
            <Table {...emailRows} label={title} rows={data} columns={[verdict, subject, received]} />
          ) : (
            <Empty icon="mail" title="No emails" />
          )
        }
      </Loaded>
    </Card>
  );
}

/** All the emails of a list other than `/v1/emails`, as the view's main table. */
export function EmailsBehind({ path }: { readonly path: string }) {
  const query = useList<EmailSummary>(path);
  const empty = <Empty icon="mail" title="No emails" />;
  return <List {...emailRows} label="Emails" query={query} columns={Object.values(emailColumns)} empty={empty} />;
}
