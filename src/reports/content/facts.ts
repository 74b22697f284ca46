// All that the sections of one report draw on. Each fact is read when it is first asked for, and only once.
import { bucketStarts, type Interval } from "../../analytics/buckets.ts";
import { countOverTime } from "../../analytics/counting.ts";
import { countries, distribution, honeypotFigures, totals } from "../../analytics/figures.ts";
import { matching } from "../../analytics/filter.ts";
import { DAY } from "../../analytics/grains.ts";
import { previousOf } from "../../analytics/period.ts";
import { emptyTally, tallyColumns } from "../../analytics/tally.ts";
import type { Settings } from "../../config/settings.ts";
import { honeypotIds } from "../../honeypots/ids.ts";
import { activeLeaks, topCampaigns, topIndicators } from "../../intel/highlights.ts";
import type { Query, Reader } from "../../store/connection.ts";
import type { Readers } from "../../store/readers.ts";
import type { Job } from "../job.ts";
import type { Clearance } from "../vocabulary.ts";
import { type Kinds, queriesFor, RANKED } from "./queries.ts";

function once<T>(read: () => T): () => T {
  let kept: { readonly value: T } | undefined;
  return () => {
    kept ??= { value: read() };
    return kept.value;
  };
}

/** This thread has nothing else to do, so it is its own reader. */
function readersOn(reader: Reader): Readers {
  const readTogether = async (queries: readonly Query<unknown>[]) => queries.map((query) => reader.all(query));
  return {
    read: async (query) => reader.all(query),
    readTogether: readTogether as unknown as Readers["readTogether"],
    async close() {},
  };
}

/** No chart has many more than a hundred columns, short of a period of ten years. */
function intervalFor(length: number): Interval {
  if (length <= 3 * DAY + 1) return "hour";
  return length <= 100 * DAY ? "day" : length <= 400 * DAY ? "week" : "month";
}

export function factsOf(reader: Reader, settings: Settings, job: Job) {
  const { span, filter, timezone } = job;
  const source = readersOn(reader);
  const scope = { span, previous: previousOf(span), filter };
  const queries = queriesFor(span, filter);
  const ranked = { span, honeypots: filter.honeypots, where: matching(span, filter), limit: RANKED };
  const rows = <Row>(query: Query<Row>) => once(() => reader.all(query));
  const kinds = rows(queries.kinds);
  const interval = intervalFor(span.end - span.start);

  async function seriesBy(unit: Interval) {
    const starts = bucketStarts(span, unit, timezone);
    const tallies = await countOverTime(source, span, starts, tallyColumns, filter);
    return starts.map((start, index) => ({ start, ...(tallies[index] ?? emptyTally()) }));
  }

  /** Only those with an email that the period and the filter select. */
  async function leaks() {
    const counts = reader.all(queries.leaked);
    const emails = new Map(counts.map((row) => [honeypotIds.format(row.honeypot), row.emails]));
    const { leaks, total } = await activeLeaks(source, { ...ranked, honeypots: counts.map((row) => row.honeypot) });
    return { leaks: leaks.map((leak) => ({ ...leak, period_emails: emails.get(leak.honeypot_id) ?? 0 })), total };
  }

  return {
    reader,
    settings,
    job,
    interval,
    totals: once(() => totals(source, scope)),
    types: once(() => distribution(source, scope, "type")),
    severities: once(() => distribution(source, scope, "severity")),
    scores: once(() => distribution(source, scope, "score")),
    countries: once(() => countries(source, scope)),
    honeypots: once(() => honeypotFigures(source, span, filter)),
    series: once(() => seriesBy(interval)),
    hours: once(() => seriesBy("hour")),
    /** A sum over the emails that are still stored, or over those with some results of sender checks. */
    stored: (name: Exclude<keyof Kinds, "spf" | "dkim" | "dmarc">, only: (kind: Kinds) => boolean = () => true) =>
      kinds()
        .filter(only)
        .reduce((sum, kind) => sum + kind[name], 0),
    threats: rows(queries.threats),
    malware: rows(queries.malware),
    domains: rows(queries.domains),
    addresses: rows(queries.addresses),
    sources: rows(queries.sources),
    files: rows(queries.files),
    campaigns: once(() => topCampaigns(source, ranked)),
    leaks: once(leaks),
    indicators: once(() => topIndicators(source, ranked)),
  };
}

export type Facts = ReturnType<typeof factsOf>;

/** The facts, as one edition may use them. */
export interface Context extends Facts {
  /** Ask before showing more than the emails' list fields. */
  may(clearance: Clearance): boolean;
  /** Tables are masked afterwards. This is for text that goes into a sentence. */
  mask(text: string): string;
  /** Its address, or its id where that must not be shown. */
  honeypotName(id: string, address: string): string;
}
