import { useQuery } from "../../api/query.ts";
import type { Campaign, HoneypotFigures, Leak, Page } from "../../api/types.ts";
import { href } from "../../state/router.ts";
import { Ranking } from "../../ui/figures.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Foreign } from "../../ui/text.tsx";
import { campaignColumns, campaignRows } from "../intel/campaigns.tsx";
import { leakColumns, leakRows } from "../intel/leaks.tsx";
import { seenColumns } from "../intel/seen.tsx";
import { everyMinute, type Period, startOf } from "./period.tsx";

export function BusiestHoneypots({ period }: { readonly period: Period }) {
  const query = useQuery<HoneypotFigures>(`/api/v1/analytics/honeypots?limit=6&period=${period}`, everyMinute);
  return (
    <Card title="Busiest honeypots" aside={<a href={href("/honeypots")}>All honeypots</a>}>
      <Loaded query={query} lines={6}>
        {({ honeypots }) => {
          const ranks = honeypots
            .filter(({ emails }) => emails > 0)
            .map(({ id, email, emails }) => ({
              label: <Foreign text={email} or="Deleted honeypot" />,
              value: emails,
              href: href("/emails", { honeypot_id: id, date_range: period }),
            }));
          return ranks.length > 0 ? <Ranking ranks={ranks} /> : <Empty icon="drop" title="No mail in this period" />;
        }}
      </Loaded>
    </Card>
  );
}

export function TopCampaigns({ period }: { readonly period: Period }) {
  const filter = `status=ne:ignored&threat_type=ne:clean&last_seen=gte:${startOf(period)}`;
  const query = useQuery<Page<Campaign>>(`/v1/campaigns?${filter}&sort=email_count:desc&limit=5`, everyMinute);
  const columns = [campaignColumns.subject, campaignColumns.verdict, seenColumns.emails];
  return (
    <Card title="Largest active campaigns" aside={<a href={href("/campaigns")}>All campaigns</a>} flush>
      <Loaded query={query} lines={6}>
        {({ data }) =>
          data.length > 0 ? (
            <Table {...campaignRows} label="Largest active campaigns" rows={data} columns={columns} />
          ) : (
            <Empty icon="layers" title="No campaigns in this period" />
          )
        }
      </Loaded>
    </Card>
  );
}

export function OpenLeaks() {
  const query = useQuery<Page<Leak>>("/v1/leaks?status=open&sort=last_seen:desc&limit=5", everyMinute);
  const columns = [leakColumns.holder, seenColumns.first, seenColumns.emails];
  return (
    <Card title="Open leaks" aside={<a href={href("/leaks")}>All leaks</a>} flush>
      <Loaded query={query} lines={6}>
        {({ data }) =>
          data.length > 0 ? (
            <Table {...leakRows} label="Open leaks" rows={data} columns={columns} />
          ) : (
            <Empty icon="shield" title="No open leaks" />
          )
        }
      </Loaded>
    </Card>
  );
}
