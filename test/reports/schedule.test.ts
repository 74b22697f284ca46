import { expect } from "chai";
import fc from "fast-check";
import { DateTime } from "luxon";
import { nextRun, periodEnded } from "../../src/reports/schedule.ts";

const iso = (time) => new Date(time).toISOString().replace(":00.000", "");

function runs(schedule, from, count) {
  const times = [Date.parse(from)];
  while (times.length <= count) times.push(nextRun(schedule, times.at(-1)));
  return times.slice(1).map(iso);
}

describe("a schedule", () => {
  const berlin = { frequency: "daily", time: "02:30", timezone: "Europe/Berlin" };

  it("runs an hour later on the day that skips its time", () => {
    expect(runs(berlin, "2027-03-27T00:00Z", 3)).to.eql([
      "2027-03-27T01:30Z",
      "2027-03-28T01:30Z",
      "2027-03-29T00:30Z",
    ]);
  });

  it("runs once on the day that repeats its time", () => {
    expect(runs(berlin, "2027-10-30T00:00Z", 3)).to.eql([
      "2027-10-30T00:30Z",
      "2027-10-31T00:30Z",
      "2027-11-01T01:30Z",
    ]);
  });

  it("runs on the last day of a month that is too short", () => {
    const schedule = { frequency: "monthly", day: "31", time: "00:00", timezone: "UTC" };
    expect(runs(schedule, "2028-01-31T00:00Z", 3)).to.eql([
      "2028-02-29T00:00Z",
      "2028-03-31T00:00Z",
      "2028-04-30T00:00Z",
    ]);
  });

  it("takes its weekday from its own zone", () => {
    const schedule = { frequency: "weekly", day: "MONDAY", time: "05:00", timezone: "Asia/Kathmandu" };
    expect(runs(schedule, "2027-01-01T00:00Z", 2)).to.eql(["2027-01-03T23:15Z", "2027-01-10T23:15Z"]);
  });

  it("covers the calendar month that has just ended, also when the run is late", () => {
    const schedule = { frequency: "monthly", day: "1", time: "08:00", timezone: "America/New_York" };
    const covered = (now) => Object.values(periodEnded(schedule, Date.parse(now))).map(iso);
    for (const now of ["2027-04-01T12:00Z", "2027-05-01T11:59Z"]) {
      expect(covered(now)).to.eql(["2027-03-01T05:00Z", "2027-04-01T04:00Z"]);
    }
  });

  it("covers all time exactly once, in whole local days, in any zone", () => {
    const odd = ["America/Nuuk", "America/Havana", "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo"];
    const schedules = fc.record({
      kind: fc.constantFrom(["daily"], ["daily"], ["weekly", "sunday"], ["monthly", "30"]),
      time: fc.constantFrom("00:00", "00:30", "01:30", "02:15", "23:30"),
      timezone: fc.oneof(fc.constantFrom(...odd), fc.constantFrom(...Intl.supportedValuesOf("timeZone"))),
    });
    const nearChanges = fc.constantFrom("03-10", "03-24", "04-01", "04-26", "09-01", "09-29", "10-26", "11-03");
    const property = fc.property(schedules, nearChanges, ({ kind: [frequency, day], ...rest }, date) => {
      const schedule = { frequency, day, ...rest };
      let run = nextRun(schedule, Date.parse(`2027-${date}T00:00Z`));
      for (let count = 0; count < 7; count++) {
        const next = nextRun(schedule, run);
        const { start, end } = periodEnded(schedule, next);
        expect(start).to.equal(periodEnded(schedule, run).end).and.be.below(end);
        expect(end).to.be.within(next - 25 * 3_600_000, next);
        const dayAt = (time) => DateTime.fromMillis(time, { zone: schedule.timezone }).day;
        expect(dayAt(end)).not.to.equal(dayAt(end - 1));
        run = next;
      }
    });
    fc.assert(property, { seed: 5, numRuns: 120 });
  });
});
