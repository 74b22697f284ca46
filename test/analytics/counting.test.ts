import { expect } from "chai";
import fc from "fast-check";
import { DateTime } from "luxon";
import { bucketStarts } from "../../src/analytics/buckets.ts";
import { countOverTime } from "../../src/analytics/counting.ts";
import { countries, distribution, honeypotFigures, totals } from "../../src/analytics/figures.ts";
import { previousOf } from "../../src/analytics/period.ts";
import { verifyCounts } from "../../src/analytics/verify.ts";
import { honeypotIds } from "../../src/honeypots/ids.ts";
import { loadEntry } from "../../src/pipeline/rows.ts";
import { db } from "../../src/store/sql.ts";
import { openTestCore, recordEmails } from "../support/core.ts";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const today = Math.floor(Date.now() / DAY) * DAY;
const zones = ["UTC", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Chatham", "America/Havana"];

// On and next to the edges of blocks, in the past and a little into the future.
const time = fc
  .tuple(
    fc.integer({ min: -150, max: 3 }),
    fc.oneof(
      fc.constant(0),
      fc.nat(95).map((quarter) => quarter * 15 * MINUTE),
      fc.nat(DAY),
    ),
    fc.constantFrom(-1, 0, 1),
  )
  .map(([day, within, nudge]) => today + day * DAY + within + nudge);
const span = fc
  .tuple(time, fc.oneof(time, fc.constant(Date.now())))
  .filter(([a, b]) => a !== b)
  .map(([a, b]) => ({ start: Math.min(a, b), end: Math.max(a, b) }));
const score = fc.oneof(fc.constant(0), fc.nat(100));
const honeypots = fc.uniqueArray(fc.constantFrom(1, 2, 55, 56, 57, 400), { minLength: 1, maxLength: 3 });
const message = fc.record({
  receivedAt: time,
  honeypots,
  country: fc.constantFrom(null, "NL", "BR", "VN"),
  complete: fc.boolean(),
  scores: fc.record({ spam: score, phishing: score, malware: score }),
});
const filter = fc.oneof(
  fc.constant({}),
  fc.record(
    { honeypots, minScore: fc.nat(60), maxScore: fc.integer({ min: 60, max: 100 }), threatType: fc.constant("spam") },
    { requiredKeys: [] },
  ),
);

const isThreat = (email) => email.threat_score >= 50;
const countOf = (emails, test) => emails.filter(test).length;
const tallyOf = (emails) => ({
  emails: emails.length,
  ...Object.fromEntries(["malware", "phishing", "spam"].map((t) => [t, countOf(emails, (e) => e.threat_type === t)])),
  score_sum: emails.reduce((sum, email) => sum + email.threat_score, 0),
});

describe("the counts", () => {
  let core;
  let everCounted;
  const rows = () => core.store.all(db.selectFrom("emails").selectAll());
  const select = ({ start, end }, { honeypots, minScore = 0, maxScore = 100, threatType }) =>
    everCounted.filter(
      (email) =>
        email.received_at >= start &&
        email.received_at < end &&
        (honeypots?.includes(email.honeypot_id) ?? true) &&
        email.threat_score >= minScore &&
        email.threat_score <= maxScore &&
        (threatType ?? email.threat_type) === email.threat_type,
    );
  const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 5, numRuns: 80 });

  before(async () => {
    core = openTestCore();
    const { store, ledger } = core;
    await recordEmails(core, fc.sample(message, { seed: 1, numRuns: 900, unbiased: true }));
    await recordEmails(core, fc.sample(message, { seed: 2, numRuns: 200 }), "import");
    const every = (n) => rows().filter((email) => email.id % n === 0);
    const relabelled = every(5).map((email) => ({
      messageId: email.message_id,
      labels: new Map([[email.id, ["clean", "malware", "spam"][email.id % 3]]]),
    }));
    for (const change of relabelled) await store.write((tx) => ledger.revise(tx, [change], "relabel"));
    const rescored = [...new Set(every(7).map((email) => email.message_id))].map((messageId) => {
      const { details } = loadEntry(store, messageId);
      const scores = { spam: messageId % 101, phishing: (messageId * 7) % 101, malware: 0 };
      return { messageId, details: { ...details, verdict: { ...details.verdict, scores } } };
    });
    await store.write((tx) => ledger.revise(tx, rescored, "rescore"));
    await store.write((tx) =>
      ledger.remove(
        tx,
        every(6).map((email) => email.id),
        "delete",
      ),
    );
    everCounted = rows();
    const old = everCounted.filter((email) => email.received_at < today - 100 * DAY).map((email) => email.id);
    expect(await store.write((tx) => ledger.remove(tx, old, "retention"))).to.be.above(100);
  });
  after(() => core.close());

  it("give totals that equal a plain count, after relabelling, rescoring, deletion and retention", () =>
    holds(span, filter, async (span, filter) => {
      const previous = previousOf(span);
      expect(await totals(core.store, { span, previous, filter })).to.deep.equal({
        now: tallyOf(select(span, filter)),
        before: tallyOf(select(previous, filter)),
      });
    }));

  it("give distributions that equal a plain count", () =>
    holds(span, filter, async (span, filter) => {
      const scope = { span, previous: previousOf(span), filter };
      const inBand = (email, band) => {
        const [low, high] = band.split("-").map(Number);
        return email.threat_score >= low && email.threat_score <= high;
      };
      const tests = { type: (e, t) => e.threat_type === t, severity: (e, s) => e.severity === s, score: inBand };
      for (const [grouping, test] of Object.entries(tests)) {
        const groups = await distribution(core.store, scope, grouping);
        for (const { type, count, previous_count } of groups) {
          const expected = [span, scope.previous].map((each) => countOf(select(each, filter), (e) => test(e, type)));
          expect([count, previous_count]).to.deep.equal(expected);
        }
        const whole = countOf(select(span, filter), (email) => grouping !== "type" || isThreat(email));
        expect(groups.reduce((sum, group) => sum + group.count, 0)).to.equal(whole);
      }
    }));

  it("give countries and honeypots that equal a plain count, with none dropped", () =>
    holds(span, filter, async (span, filter) => {
      const plain = (keyOf) => {
        const counts = {};
        for (const email of select(span, filter)) {
          const [emails, threats] = counts[keyOf(email)] ?? [0, 0];
          counts[keyOf(email)] = [emails + 1, threats + Number(isThreat(email))];
        }
        return counts;
      };
      const keyed = (list, key) => Object.fromEntries(list.map((row) => [row[key], [row.emails, row.threats]]));
      const places = await countries(core.store, { span, previous: previousOf(span), filter });
      expect(keyed(places, "code")).to.deep.equal(plain((email) => email.country ?? "ZZ"));
      const traps = await honeypotFigures(core.store, span, filter);
      expect(keyed(traps, "id")).to.deep.equal(plain((email) => honeypotIds.format(email.honeypot_id)));
    }));

  it("give buckets that equal a plain count, in any time zone", () =>
    holds(
      span,
      filter,
      fc.constantFrom("hour", "day", "week", "month"),
      fc.constantFrom(...zones),
      async (span, filter, interval, zone) => {
        const starts = bucketStarts(span, interval, zone);
        const buckets = starts.map(() => []);
        for (const email of select(span, filter)) {
          buckets[starts.findLastIndex((start) => start <= email.received_at)].push(email);
        }
        expect(await countOverTime(core.store, span, starts, undefined, filter)).to.eql(buckets.map(tallyOf));
      },
    ));

  it("pass verification, which notices a wrong row, a wrong page and an email that was never counted", async () => {
    expect(verifyCounts(core.store)).to.deep.equal([]);
    const problemsAfter = (statement) =>
      core.store
        .write((tx) => {
          tx.statement(statement).run();
          throw verifyCounts(tx);
        })
        .catch((problems) => problems.join("\n"));
    expect(await problemsAfter("update counts set spam = spam + 1 where key = 'NL'")).to.include("country NL");
    expect(await problemsAfter("delete from honeypot_counts where page = 7")).to.include("hp_0000000400");
    expect(await problemsAfter("insert into expired_emails values (5, 0, 1, null, 'spam', 60)")).to.include("1970");
  });
});

describe("buckets", () => {
  it("begin where the calendar of the time zone says, over a year with its changes of clock", () => {
    const year = { start: Date.parse("2026-01-07T05:00Z"), end: Date.parse("2027-01-07T05:00Z") };
    for (const zone of [...zones, "America/Santiago", "Africa/Casablanca"]) {
      for (const interval of ["day", "week", "month"]) {
        const expected = [];
        let start = DateTime.fromMillis(year.start, { zone }).startOf(interval);
        for (; start < year.end; start = start.plus({ [interval]: 1, hours: 3 }).startOf(interval)) {
          expected.push(Math.min(...start.getPossibleOffsets().map(Number)));
        }
        expect(bucketStarts(year, interval, zone), `${interval}s in ${zone}`).to.deep.equal(expected);
      }
    }
  });

  it("count a repeated hour twice and a skipped one never", () => {
    const hoursOf = (date) => {
      const day = DateTime.fromISO(date, { zone: "Europe/Berlin" });
      return bucketStarts({ start: +day, end: +day.plus({ days: 1 }) }, "hour", "Europe/Berlin").length;
    };
    expect(["2026-03-29", "2026-06-01", "2026-10-25"].map(hoursOf)).to.deep.equal([23, 24, 25]);
    expect(bucketStarts({ start: today, end: today + HOUR }, "hour", "Asia/Kathmandu")).to.deep.equal([
      today - 45 * MINUTE,
      today + 15 * MINUTE,
    ]);
  });
});
