import { DateTime, IANAZone } from "luxon";
import { Failure, type FailureCode } from "../config/failure.ts";
import { parsePeriod, parseTime, type Span } from "../http/time.ts";

export const periods = ["24h", "7d", "30d", "90d", "365d", "custom"] as const;
export type Period = (typeof periods)[number];

/** A bad parameter and a bad field of a body are answered with different statuses. */
type Code = Extract<FailureCode, "bad_request" | "validation_error">;

function refuse(code: Code, field: string, value: unknown, problem: string): never {
  throw new Failure(code, `${field} ${problem}.`, { field, value });
}

export function checkTimezone(name: string, field: string, code: Code): string {
  if (IANAZone.isValidZone(name)) return name;
  return refuse(code, field, name, "must be an IANA time zone, such as UTC, Europe/Berlin or America/New_York");
}

interface Bound {
  readonly field: string;
  readonly text: string | undefined;
}

/** Both ends count, and a bare date stands for its whole day in the time zone. */
export function spanBetween(first: Bound, last: Bound, timezone: string, code: Code): Span {
  const read = ({ field, text }: Bound): Span => {
    if (text === undefined) refuse(code, field, text, "is required for a custom period");
    const span =
      parseTime(text) ??
      refuse(code, field, text, "must be an ISO 8601 date or time, such as 2027-01-15 or 2027-01-15T09:30:00Z");
    if (span.end - span.start === 1) return span;
    const day = DateTime.fromISO(text.trim(), { zone: timezone });
    return { start: day.toMillis(), end: day.endOf("day").toMillis() + 1 };
  };
  const span = { start: read(first).start, end: read(last).end };
  return span.start < span.end ? span : refuse(code, last.field, last.text, `must not be before ${first.field}`);
}

export function upToNow(length: number): Span {
  const now = Date.now();
  return { start: now - length, end: now + 1 };
}

export interface PeriodQuery {
  readonly period?: Period;
  readonly start_date?: string;
  readonly end_date?: string;
}

export function readPeriod(query: PeriodQuery, timezone = "UTC"): { period: Period; span: Span } {
  const { start_date, end_date } = query;
  const dated = start_date !== undefined || end_date !== undefined;
  const period = query.period ?? (dated ? "custom" : "30d");
  const length = parsePeriod(period);
  if (length && dated) refuse("bad_request", "period", period, "must be custom, or left out, when dates are given");
  if (length) return { period, span: upToNow(length) };
  const first = { field: "start_date", text: start_date };
  return { period, span: spanBetween(first, { field: "end_date", text: end_date }, timezone, "bad_request") };
}

/** The span of the same length that ends where this one starts. */
export const previousOf = ({ start, end }: Span): Span => ({ start: start - (end - start), end: start });
