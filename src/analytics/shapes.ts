import Type from "typebox";
import { honeypotIds } from "../honeypots/ids.ts";
import { statuses } from "../honeypots/tables.ts";
import { closed, idOf, oneOf, timestamp } from "../http/shapes.ts";
import { categories } from "../scoring/verdict.ts";
import { intervals } from "./buckets.ts";
import { groupings } from "./figures.ts";
import { metricNames, trends } from "./metrics.ts";
import { periods } from "./period.ts";

export const periodParameters = {
  period: Type.Optional(oneOf(periods, { default: "30d", description: "Up to now, or `custom` with both dates." })),
  start_date: Type.Optional(Type.String({ description: "An ISO 8601 date or time, for a custom period." })),
  end_date: Type.Optional(Type.String({ description: "The last moment that counts. A bare date includes its day." })),
};

const covered = {
  period: oneOf(periods, { example: "30d" }),
  start_date: timestamp("The first moment that is counted."),
  end_date: timestamp("The last moment that is counted."),
};

const count = (example: number, description?: string) => Type.Integer({ minimum: 0, example, description });
const share = (example: number, description: string) => Type.Number({ minimum: 0, maximum: 100, example, description });
const change = (example: number) =>
  Type.Number({ example, description: "Percent change on the previous period; 0 where that had none." });
const trend = oneOf(trends, {
  description: "Against the previous period of equal length. `stable` is within 5%, or with no mail to compare with.",
});
const topThreat = oneOf([...categories, "none"], { description: "The most frequent type of threat." });

export const Overview = closed(
  {
    ...covered,
    metrics: closed({
      total_emails: count(15420),
      threats_detected: count(12890, "Emails with a threat score of 50 or more."),
      detection_rate: share(83.59, "Threats, in percent of all emails."),
      malware_count: count(310),
      spam_count: count(10940),
      phishing_count: count(1640),
    }),
    comparison: Type.Optional(
      closed({
        has_baseline: Type.Boolean({ description: "Whether the previous period had any mail." }),
        total_emails_change: change(12.5),
        threats_detected_change: change(8.3),
        detection_rate_change: change(-3.73),
        malware_count_change: change(41.2),
        spam_count_change: change(6.9),
        phishing_count_change: change(12.1),
      }),
    ),
  },
  { title: "AnalyticsOverview" },
);

export const Distribution = closed(
  {
    ...covered,
    group_by: oneOf(groupings),
    data: Type.Array(
      closed({
        type: Type.String({ example: "phishing", description: "A threat type, a severity, or scores such as 70-79." }),
        count: count(1640),
        percentage: share(12.72, "Of the sum of the counts."),
        previous_count: count(1463),
        trend,
      }),
    ),
  },
  { title: "ThreatDistribution" },
);

export const Geographic = closed(
  {
    ...covered,
    data: Type.Array(
      closed({
        country: Type.String({ example: "Netherlands" }),
        code: Type.String({ example: "NL", description: "ISO 3166-1, or ZZ for mail from no known country." }),
        emails: count(2210),
        threats: count(1985),
        percentage: share(15.4, "Of the threats from all countries."),
        previous_threats: count(1702),
        top_threat: topThreat,
        trend,
      }),
    ),
  },
  { title: "GeographicAnalytics" },
);

export const HoneypotFigures = closed(
  {
    ...covered,
    total: count(24, "How many there are without `limit`."),
    honeypots: Type.Array(
      closed({
        id: idOf(honeypotIds),
        email: Type.String({ example: "billing@honey.example", description: "Empty for a deleted honeypot." }),
        emails: count(812),
        threats: count(770),
        threat_rate: share(94.83, "Threats, in percent of its emails."),
        top_threat: topThreat,
        status: oneOf([...statuses, "deleted"]),
      }),
    ),
  },
  { title: "HoneypotAnalytics" },
);

export const Timeseries = closed(
  {
    ...covered,
    metric: oneOf(metricNames),
    interval: oneOf(intervals),
    timezone: Type.String({ example: "UTC" }),
    data: Type.Array(closed({ timestamp: timestamp("The bucket's start."), value: Type.Number({ example: 514 }) })),
  },
  { title: "Timeseries" },
);
