// When a schedule runs, and what a run covers. Each day of the calendar has at most one run: a time that the clocks
// skip is run as much later as they jumped, and one that they repeat is run the first time.
import { DateTime, Info } from "luxon";
import Type, { type Static } from "typebox";
import { checkTimezone } from "../analytics/period.ts";
import { invalid } from "../config/failure.ts";
import { closed, oneOf } from "../http/shapes.ts";
import type { Span } from "../http/time.ts";

const fields = {
  frequency: oneOf(["daily", "weekly", "monthly"], { example: "weekly" }),
  day: Type.Optional(
    Type.String({
      maxLength: 20,
      description: "Weekly: a weekday's name, by default monday. Monthly: 1 (the default) to 31, clamped to the month.",
      example: "monday",
    }),
  ),
  time: Type.String({ pattern: "^([01]\\d|2[0-3]):[0-5]\\d$", "x-expected": "HH:MM, such as 08:00", default: "08:00" }),
  timezone: Type.String({ maxLength: 64, description: "An IANA name.", default: "UTC", example: "Europe/Berlin" }),
};

export const Schedule = closed(fields, { title: "Schedule" });
export type Schedule = Static<typeof Schedule>;

export const NewSchedule = closed(
  { ...fields, time: Type.Optional(fields.time), timezone: Type.Optional(fields.timezone) },
  { title: "NewSchedule" },
);

const weekdays = () => Info.weekdays("long", { locale: "en-US" }).map((name) => name.toLowerCase());

export function checkSchedule(given: Static<typeof NewSchedule>): Schedule {
  const { frequency, day = frequency === "weekly" ? "monday" : "1", time = "08:00", timezone = "UTC" } = given;
  checkTimezone(timezone, "schedule.timezone", "validation_error");
  if (frequency === "daily") return { frequency, time, timezone };
  if (frequency === "weekly" && !weekdays().includes(day.toLowerCase())) {
    throw invalid("schedule.day", day, `must be one of: ${weekdays().join(", ")}.`);
  }
  if (frequency === "monthly" && !/^(0?[1-9]|[12]\d|3[01])$/.test(day)) {
    throw invalid("schedule.day", day, "must be a day of the month, from 1 to 31.");
  }
  return { frequency, day, time, timezone };
}

/** The dates with a run, from the one that `time` falls on, forwards or backwards. They are plain dates, held in UTC. */
function* runDates(
  { frequency, day = "", timezone }: Schedule,
  time: number,
  step: 1 | -1,
): Generator<DateTime, never> {
  const local = DateTime.fromMillis(time, { zone: timezone });
  const weekday = weekdays().indexOf(day.toLowerCase()) + 1;
  for (let date = DateTime.utc(local.year, local.month, local.day); ; date = date.plus({ days: step })) {
    if (frequency === "weekly" && date.weekday !== weekday) continue;
    if (frequency === "monthly" && date.day !== Math.min(Number(day), date.endOf("month").day)) continue;
    yield date;
  }
}

function momentOf(date: DateTime, time: string, zone: string): number {
  const readings = DateTime.fromISO(`${date.toISODate()}T${time}`, { zone }).getPossibleOffsets();
  return Math.min(...readings.map((each) => each.toMillis()));
}

const DAY = 86_400_000;

export function nextRun(schedule: Schedule, after: number): number {
  // From the day before, whose run a change of clock may have pushed past midnight.
  for (const dates = runDates(schedule, after - DAY, 1); ; ) {
    const run = momentOf(dates.next().value, schedule.time, schedule.timezone);
    if (run > after) return run;
  }
}

/** What the latest run that was due by `now` covers: whole days, from the date of the run before it up to its own. */
export function periodEnded(schedule: Schedule, now: number): Span {
  const { time, timezone } = schedule;
  for (const dates = runDates(schedule, now, -1); ; ) {
    const date = dates.next().value;
    if (momentOf(date, time, timezone) > now) continue;
    return { start: momentOf(dates.next().value, "00:00", timezone), end: momentOf(date, "00:00", timezone) };
  }
}

/** What a run outside the schedule covers: a day, a week or a month up to now. */
export function periodUpTo({ frequency, timezone }: Schedule, now: number): Span {
  const length = { daily: { days: 1 }, weekly: { weeks: 1 }, monthly: { months: 1 } }[frequency];
  return { start: DateTime.fromMillis(now, { zone: timezone }).minus(length).toMillis(), end: now + 1 };
}
