// Times as callers write them in a query.

/** From `start` up to, but not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const DAY = 86_400_000;
// A space may stand for "+", which is what an unescaped one in a query becomes.
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(?:Z|([-+ ]\d\d)(?::?(\d\d))?)?)?$/i;

/** A bare date stands for its whole day in UTC, and a time for its millisecond. A time with no zone is in UTC. */
export function parseTime(text: string): Span | null {
  const [, date, time, hours, minutes = "00"] = ISO.exec(text.trim()) ?? [];
  const day = Date.parse(`${date}T00:00Z`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(day) || !new Date(day).toISOString().startsWith(`${date}`)) return null;
  if (!time) return { start: day, end: day + DAY };
  const start = Date.parse(`${date}T${time}${hours ? `${hours.replace(" ", "+")}:${minutes}` : "Z"}`);
  return Number.isNaN(start) ? null : { start, end: start + 1 };
}

/** The length of a period such as 24h or 7d. */
export function parsePeriod(text: string): number | null {
  const [, count, unit = ""] = /^([1-9]\d{0,4})([mhdw])$/i.exec(text) ?? [];
  const length = { m: 60_000, h: 3_600_000, d: DAY, w: 7 * DAY }[unit.toLowerCase()];
  return length ? Number(count) * length : null;
}

/** A period up to now, or START,END. */
export function parseDateRange(text: string, now = Date.now()): Span | null {
  const length = parsePeriod(text);
  if (length) return { start: now - length, end: now + 1 };
  const [first, last, ...more] = text.split(",").map(parseTime);
  return first && last && more.length === 0 && first.start < last.end ? { start: first.start, end: last.end } : null;
}
