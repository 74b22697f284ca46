import Type from "typebox";
import { Failure, notFound } from "../config/failure.ts";
import { type Route, route } from "../http/route.ts";
import { closed, isoTime, oneOf } from "../http/shapes.ts";
import type { Span } from "../http/time.ts";
import type { Store } from "../store/store.ts";
import { bucketStarts, type Interval, intervals, lengthOf } from "./buckets.ts";
import { countOverTime } from "./counting.ts";
import { countries, distribution, groupings, honeypotFigures, totals } from "./figures.ts";
import { type Filter, lookUpHoneypot } from "./filter.ts";
import { DAY } from "./grains.ts";
import { comparisonOf, metricNames, metrics, metricsOf } from "./metrics.ts";
import { checkTimezone, type PeriodQuery, previousOf, readPeriod } from "./period.ts";
import { Distribution, Geographic, HoneypotFigures, Overview, periodParameters, Timeseries } from "./shapes.ts";

const MAX_BUCKETS = 10_000;
const MAX_SERIES_YEARS = 100;

export const analyticsOperation = { method: "get", tag: "Analytics", permission: "reports:read" } as const;

function scopeOf(query: PeriodQuery, timezone?: string) {
  const { period, span } = readPeriod(query, timezone);
  return {
    scope: { span, previous: previousOf(span), filter: {} },
    covered: { period, start_date: isoTime(span.start), end_date: isoTime(span.end - 1) },
  };
}

const honeypotParameter = Type.Optional(
  Type.String({ description: "Only this honeypot, or several separated by commas, by id or address." }),
);

function honeypotFilter(store: Store, names: string | undefined): Filter {
  const honeypots = names?.split(",").map((name) => {
    // An unescaped + in a query arrives as a space.
    const id = lookUpHoneypot(store, name.trim().replaceAll(" ", "+"));
    if (id === undefined) throw notFound("honeypot", name);
    return id;
  });
  return honeypots ? { honeypots } : {};
}

function intervalFor({ start, end }: Span, asked: Interval | undefined): Interval {
  if (end - start > MAX_SERIES_YEARS * 366 * DAY) {
    const message = `start_date must be within ${MAX_SERIES_YEARS} years of end_date.`;
    throw new Failure("bad_request", message, { field: "start_date" });
  }
  const fitting = intervals.filter((each) => (end - start) / lengthOf[each] <= MAX_BUCKETS);
  const interval = asked ?? (end - start <= 2 * DAY ? "hour" : (fitting.find((each) => each !== "hour") ?? "month"));
  if (fitting.includes(interval)) return interval;
  const message = `interval gives more than ${MAX_BUCKETS} buckets. For this period it must be one of: ${fitting.join(", ")}.`;
  throw new Failure("bad_request", message, { field: "interval", value: interval });
}

export function analyticsRoutes(store: Store): Route[] {
  return [
    route({
      ...analyticsOperation,
      id: "getAnalyticsOverview",
      path: "/api/v1/analytics/overview",
      summary: "Totals for a period",
      description: "Exact counts, compared with the previous period of equal length.",
      query: closed({
        ...periodParameters,
        compare: Type.Optional(Type.Boolean({ default: true, description: "Whether to include `comparison`." })),
      }),
      response: Overview,
      async handler({ query }) {
        const { scope, covered } = scopeOf(query);
        const { now, before } = await totals(store, scope);
        const compared = query.compare !== false && { comparison: comparisonOf(now, before) };
        return { ...covered, metrics: metricsOf(now), ...compared };
      },
    }),
    route({
      ...analyticsOperation,
      id: "getThreatDistribution",
      path: "/api/v1/analytics/threat-distribution",
      summary: "Threats by type, score or severity",
      description:
        "By type, the threats are shared out among malware, phishing and spam. By score and by severity, all emails are. Empty groups are listed too.",
      query: closed({
        ...periodParameters,
        group_by: Type.Optional(oneOf(groupings, { default: "type", description: "Scores are grouped in tens." })),
      }),
      response: Distribution,
      async handler({ query }) {
        const { scope, covered } = scopeOf(query);
        const { group_by = "type" } = query;
        return { ...covered, group_by, data: await distribution(store, scope, group_by) };
      },
    }),
    route({
      ...analyticsOperation,
      id: "getGeographicAnalytics",
      path: "/api/v1/analytics/geographic",
      summary: "Threats by country",
      description: "By the country of the sending server, the most threats first.",
      query: closed({
        ...periodParameters,
        limit: Type.Optional(Type.Integer({ minimum: 1, default: 10, description: "The most countries to list." })),
      }),
      response: Geographic,
      async handler({ query }) {
        const { scope, covered } = scopeOf(query);
        return { ...covered, data: (await countries(store, scope)).slice(0, query.limit ?? 10) };
      },
    }),
    route({
      ...analyticsOperation,
      id: "getHoneypotAnalytics",
      path: "/api/v1/analytics/honeypots",
      summary: "Emails and threats by honeypot",
      description: "The most emails first. A deleted honeypot is listed if it has emails in the period.",
      query: closed({
        ...periodParameters,
        honeypot_id: honeypotParameter,
        limit: Type.Optional(Type.Integer({ minimum: 1, description: "The most honeypots to list. By default, all." })),
      }),
      response: HoneypotFigures,
      errors: [404],
      async handler({ query }) {
        const { scope, covered } = scopeOf(query);
        const all = await honeypotFigures(store, scope.span, honeypotFilter(store, query.honeypot_id));
        return { ...covered, total: all.length, honeypots: all.slice(0, query.limit) };
      },
    }),
    route({
      ...analyticsOperation,
      id: "getTimeseries",
      path: "/api/v1/analytics/timeseries",
      summary: "One metric over time",
      description:
        "Empty buckets are zero, and weeks start on Monday. The first and last buckets count only their part of the period, so the buckets add up to the overview.",
      query: closed({
        metric: oneOf(metricNames, { description: "What to count." }),
        ...periodParameters,
        honeypot_id: honeypotParameter,
        interval: Type.Optional(oneOf(intervals, { description: "By default `hour` up to two days, else `day`." })),
        timezone: Type.Optional(
          Type.String({ default: "UTC", description: "The IANA zone that sets the edges of buckets and bare dates." }),
        ),
      }),
      response: Timeseries,
      errors: [404],
      async handler({ query }) {
        const timezone = checkTimezone(query.timezone ?? "UTC", "timezone", "bad_request");
        const { scope, covered } = scopeOf(query, timezone);
        const interval = intervalFor(scope.span, query.interval);
        const starts = bucketStarts(scope.span, interval, timezone);
        const { needs, of } = metrics[query.metric];
        const filter = honeypotFilter(store, query.honeypot_id);
        const values = (await countOverTime(store, scope.span, starts, needs, filter)).map(of);
        const data = starts.map((start, index) => ({ timestamp: isoTime(start), value: values[index] ?? 0 }));
        return { ...covered, metric: query.metric, interval, timezone, data };
      },
    }),
  ];
}
