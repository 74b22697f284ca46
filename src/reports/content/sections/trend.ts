import { threatsIn } from "../../../analytics/tally.ts";
import type { Context } from "../facts.ts";
import { type Block, column, type Series, table, text } from "../model.ts";
import { capitalised, counted, localTime, number } from "../wording.ts";

/** From the foot of a column up, so that the rarest share a baseline. */
export const typeSeries: readonly Series[] = ["malware", "phishing", "spam", "other"].map((id) => ({
  id,
  label: id === "other" ? "No threat" : capitalised(id),
}));
export const typeColumns = typeSeries.map(({ id, label }) => column(id, label, "count"));

const onAxis = { hour: "HH:mm", day: "d MMM", week: "d MMM", month: "MMM yyyy" };
const inWords = {
  hour: "'from' HH:mm 'on' d MMMM",
  day: "cccc, d MMMM",
  week: "'that of' d MMMM yyyy",
  month: "MMMM yyyy",
};

/** The bucket with the most emails, beside the median one. */
export async function peakOf({ series, interval, job }: Context) {
  const byVolume = (await series()).toSorted((a, b) => b.emails - a.emails);
  const [peak] = byVolume;
  if (!peak || peak.emails === 0 || byVolume.length < 3) return null;
  const when = localTime(peak.start, job.timezone).toFormat(inWords[interval]);
  return { when, emails: peak.emails, median: byVolume[byVolume.length >> 1]?.emails ?? 0 };
}

export async function trendAnalysis(context: Context): Promise<Block[]> {
  if ((await context.totals()).now.emails === 0) return [];
  const { interval, job } = context;
  const series = await context.series();
  const peak = await peakOf(context);
  const labels = series.map(({ start }) => {
    const time = localTime(start, job.timezone);
    return time.toFormat(interval === "hour" && time.hour === 0 ? onAxis.day : onAxis[interval]);
  });
  return [
    ...(peak
      ? [
          text(
            `The busiest ${interval} was ${peak.when}, with ${counted(peak.emails, "email")}. The median ${interval} had ${number(peak.median)}.`,
          ),
        ]
      : []),
    ...table({
      id: "volume",
      title: `Emails by ${interval}`,
      columns: [column("start", "From", "time"), column("emails", "Emails", "count"), ...typeColumns],
      rows: series.map((bucket) => ({ ...bucket, other: bucket.emails - threatsIn(bucket) })),
      view: { kind: "columns", labels, series: typeSeries },
    }),
  ];
}
