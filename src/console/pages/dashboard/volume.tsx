import { categories } from "../../../scoring/verdict.ts";
import { get } from "../../api/client.ts";
import { useQuery } from "../../api/query.ts";
import type { Timeseries } from "../../api/types.ts";
import { href, withParams } from "../../state/router.ts";
import { type Bar, BarChart } from "../../ui/bar-chart.tsx";
import { time, timeZone, words } from "../../ui/format.ts";
import { Card } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { everyMinute, type Period } from "./period.tsx";

const intervals = { "24h": "hour", "7d": "day", "30d": "day", "90d": "day", "365d": "week" };

async function loadBars(path: string, signal: AbortSignal, honeypot_id?: string): Promise<Bar[]> {
  const series = (metric: string) => get<Timeseries>(`${path}&metric=${metric}`, signal);
  // One after another: for a honeypot each reads the same emails, which the first brings into the cache.
  const all = await series("total_emails");
  const threats = [await series("malware_count"), await series("phishing_count"), await series("spam_count")];
  const hourly = all.interval === "hour";
  return all.data.map(({ timestamp, value }, at) => {
    const [malware = 0, phishing = 0, spam = 0] = threats.map(
      ({ data }) => data.find((point) => point.timestamp === timestamp)?.value,
    );
    const next = all.data[at + 1]?.timestamp;
    const start = at === 0 ? all.start_date : timestamp;
    const end = next ? new Date(Date.parse(next) - 1).toISOString() : all.end_date;
    return {
      title: `${all.interval === "week" ? "Week of " : ""}${time(timestamp, hourly ? "moment" : "date")}`,
      tick: time(timestamp, hourly ? "clock" : "day"),
      href: href("/emails", { date_range: `${start},${end}`, honeypot_id }),
      values: { malware, phishing, spam, other: Math.max(0, value - malware - phishing - spam) },
    };
  });
}

export function Volume({ period, honeypot }: { readonly period: Period; readonly honeypot?: string }) {
  const params = { period, interval: intervals[period], timezone: timeZone(), honeypot_id: honeypot };
  const query = useQuery(withParams("/api/v1/analytics/timeseries", params), {
    ...everyMinute,
    load: (path, signal) => loadBars(path, signal, honeypot),
  });
  const title = `Emails by ${intervals[period]}`;
  const legend = [...categories, "other"].map((name) => (
    <span key={name} class={`key ${name}`}>
      {words(name)}
    </span>
  ));
  return (
    <Card title={title} aside={<div class="legend">{legend}</div>}>
      <Loaded query={query} lines={6}>
        {(bars) => <BarChart label={title} bars={bars} />}
      </Loaded>
    </Card>
  );
}
