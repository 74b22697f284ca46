import { DAY } from "../../../analytics/grains.ts";

import { sumOf, type Tally, threatsIn } from "../../../analytics/tally.ts";
import type { AuthenticationResult } from "../../../scoring/facts.ts";
import type { Context } from "../facts.ts";
import { type Block, column, figures, shareOf, table } from "../model.ts";
import { localTime } from "../wording.ts";
import { typeColumns, typeSeries } from "./trend.ts";

const outcomes: Readonly<Record<string, readonly AuthenticationResult[]>> = {
  passed: ["pass"],
  failed: ["fail", "softfail", "permerror"],
  absent: ["none", "neutral"],
  unchecked: ["unknown"],
};

/** Only where the trend does not show each hour already, and the hours are few enough to go through. */
async function byHourOfDay({ hours, interval, job }: Context): Promise<Block[]> {
  if (interval === "hour" || job.span.end - job.span.start > 400 * DAY) return [];
  const groups = Array.from({ length: 24 }, (): Tally[] => []);
  for (const bucket of await hours())
    if (bucket.emails > 0) groups[localTime(bucket.start, job.timezone).hour]?.push(bucket);
  const rows = groups.map(sumOf).map((tally, hour) => ({
    hour: `${String(hour).padStart(2, "0")}:00`,
    ...tally,
    other: tally.emails - threatsIn(tally),
  }));
  return table({
    id: "hours",
    title: "Emails by time of day",
    columns: [column("hour", "Hour", "text"), column("emails", "Emails", "count"), ...typeColumns],
    rows,
    view: { kind: "columns", labels: rows.map((row) => row.hour), series: typeSeries },
  });
}

export async function emailAnalysis(context: Context): Promise<Block[]> {
  const { stored } = context;
  const emails = stored("emails");
  if (emails === 0) return [];
  const checks = (["spf", "dkim", "dmarc"] as const).map((check) => {
    const count = (results: readonly AuthenticationResult[]) =>
      stored("emails", (kind) => results.includes(kind[check]));
    const counts = Object.entries(outcomes).map(([outcome, results]) => [outcome, count(results)] as const);
    return {
      check: check.toUpperCase(),
      ...Object.fromEntries(counts),
      pass_rate: shareOf(count(["pass"]), emails),
    };
  });
  return [
    figures(
      { id: "average_size", label: "Average size", kind: "bytes", value: Math.round(stored("bytes") / emails) },
      {
        id: "with_attachments",
        label: "With attachments",
        kind: "percent",
        value: shareOf(stored("with_files"), emails),
      },
      stored("captured") > 0
        ? {
            id: "over_tls",
            label: "Sent over TLS",
            kind: "percent",
            value: shareOf(stored("encrypted"), stored("captured")),
          }
        : { id: "imported", label: "Imported", kind: "count", value: emails },
      { id: "partial", label: "Analysed only in part", kind: "count", value: stored("partial") },
    ),
    ...table({
      id: "authentication",
      title: "Sender authentication",
      columns: [
        column("check", "Check", "text"),
        column("passed", "Passed", "count"),
        column("failed", "Failed", "count"),
        column("absent", "Not used", "count"),
        column("unchecked", "Unchecked", "count"),
        column("pass_rate", "Pass rate", "percent", { bar: 100 }),
      ],
      rows: stored("emails", ({ spf, dkim }) => spf !== "unknown" || dkim !== "unknown") > 0 ? checks : [],
    }),
    ...(await byHourOfDay(context)),
  ];
}
