// Where hours, days, weeks and months begin in a time zone. Asking the zone about each of a year's hours would take
// longer than counting the emails, so its changes of offset are found first, and the rest is arithmetic.
import { IANAZone } from "luxon";
import type { Span } from "../http/time.ts";
import { DAY, floorTo, HOUR, MINUTE } from "./grains.ts";

export const intervals = ["hour", "day", "week", "month"] as const;
export type Interval = (typeof intervals)[number];

/** A month's is its longest. */
export const lengthOf: Readonly<Record<Interval, number>> = { hour: HOUR, day: DAY, week: 7 * DAY, month: 31 * DAY };

const FIRST_MONDAY = 4 * DAY;
/** No zone changes its offset and changes it back within this time. */
const PROBE = 6 * DAY;

/** `clock` is a local date and time, written as if it were UTC. */
function floorOf(clock: number, interval: Interval): number {
  if (interval === "week") return floorTo(clock - FIRST_MONDAY, lengthOf.week) + FIRST_MONDAY;
  if (interval === "month") return new Date(floorTo(clock, DAY)).setUTCDate(1);
  return floorTo(clock, lengthOf[interval]);
}

function* stretchesOfOneOffset(span: Span, timezone: string): Generator<Span & { offset: number }> {
  const zone = IANAZone.create(timezone);
  const offsetAt = (time: number) => (timezone === "UTC" ? 0 : Math.round(zone.offset(time) * MINUTE));
  for (let start = floorTo(span.start, MINUTE); start < span.end; ) {
    const offset = offsetAt(start);
    let same = start;
    while (same < span.end && offsetAt(same + PROBE) === offset) same += PROBE;
    let end = same + PROBE;
    while (same < span.end && end - same > MINUTE) {
      const middle = floorTo((same + end) / 2, MINUTE);
      if (offsetAt(middle) === offset) same = middle;
      else end = middle;
    }
    yield { start, end: Math.min(end, span.end), offset };
    start = end;
  }
}

/** The start of each bucket that overlaps the span. An hour that the clocks repeat is two buckets. */
export function bucketStarts(span: Span, interval: Interval, timezone: string): number[] {
  const starts: number[] = [];
  let last: number | undefined;
  const wider = { start: span.start - lengthOf[interval] - DAY, end: span.end };
  for (const { start, end, offset } of stretchesOfOneOffset(wider, timezone)) {
    for (let time = start; time < end; ) {
      const clock = floorOf(time + offset, interval);
      if (clock !== last || (interval === "hour" && clock === time + offset)) starts.push(time);
      last = clock;
      time = floorOf(clock + lengthOf[interval], interval) - offset;
    }
  }
  return starts.slice(starts.findLastIndex((start) => start <= span.start));
}
