import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { expect } from "chai";
import { checkRetention } from "../../src/operations/checks/storage.ts";
import { createRetention } from "../../src/operations/retention/apply.ts";
import { acceptClock, followClock } from "../../src/operations/retention/clock.ts";
import { verifyDatabase } from "../../src/operations/verify.ts";
import { connectReadOnly } from "../../src/store/connection.ts";
import { startSundew } from "../support/appliance.ts";
import { addHoneypot, openTestCore, recordEmails } from "../support/core.ts";
import { plainMail } from "../support/mail.ts";
import { until } from "../support/until.ts";
import { countOf, DAY, databaseIn, query } from "./support.ts";

function makeOlder(path, days, where = "true") {
  query(path, `update messages set stored_at = stored_at - ? where ${where}`, days * DAY);
  query(path, `update emails set created_at = created_at - ? where ${where}`, days * DAY);
}

describe("retention", () => {
  let core;
  let path;
  let apply;
  const ids = (table, column = "id") =>
    query(path, `select ${column} as id from ${table} order by 1`).map((row) => row.id);
  const wordy = (count) =>
    Array.from({ length: count }, () => ({
      analysis: { searchText: randomBytes(1000).toString("hex").replace(/.{10}/g, "$& ") },
    }));

  async function open(settings, items, cause = "capture") {
    core = openTestCore(settings);
    path = core.store.path;
    apply = createRetention(core, new AbortController().signal);
    await addHoneypot(core, "trap@honey.test");
    await recordEmails(core, items, cause);
  }

  describe("in the store", () => {
    afterEach(async () => {
      const connection = connectReadOnly(path);
      const problems = verifyDatabase(connection).flatMap((part) => part.examples);
      connection.sqlite.close();
      await core.close();
      expect(problems).to.deep.equal([]);
    });

    it("keeps everything by default", async () => {
      await open({}, [{}]);
      makeOlder(path, 10_000);
      expect(await apply()).to.deep.equal({ emails: 0, raw_messages: 0 });
    });

    it("removes raw messages and emails, each at their own age", async () => {
      await open({ "retention.raw_max_age": "30d", "retention.max_age": "90d" }, [{}, {}, {}]);
      for (const [id, days] of [
        [1, 91],
        [2, 31],
        [3, 29],
      ])
        makeOlder(path, days, `id = ${id}`);
      expect(await apply()).to.deep.equal({ emails: 1, raw_messages: 1 });
      expect([ids("emails"), ids("raw_messages", "message_id"), ids("message_text", "rowid")]).to.deep.equal([
        [2, 3],
        [3],
        [2, 3],
      ]);
    });

    it("ages imported mail from its import", async () => {
      await open(
        { "retention.raw_max_age": "1d", "retention.max_age": "1d" },
        [{ receivedAt: Date.parse("2003-01-01") }],
        "import",
      );
      expect(await apply()).to.deep.equal({ emails: 0, raw_messages: 0 });
    });

    it("never touches queued mail, and says when the size limit can't be met", async () => {
      await open({ "retention.raw_max_age": "1d", "retention.max_age": "1d", "retention.max_size": "1 KB" }, [{}]);
      query(path, "insert into messages select 2, received_at, stored_at, size, sha256, envelope from messages");
      query(path, "insert into raw_messages select 2, brotli from raw_messages");
      query(path, "insert into queue values (2, '', 1, 0, '[1]')");
      makeOlder(path, 2);
      await apply();
      expect([ids("emails"), ids("messages"), ids("raw_messages", "message_id")]).to.deep.equal([[], [2], [2]]);
      expect(checkRetention(core.store, core.settings).fix).to.equal("Raise retention.max_size.");
    });

    it("is neither misled nor stopped by dates from a wrong clock", async () => {
      await open({ "retention.max_age": "30d" }, [{}, {}, {}, {}]);
      for (const [id, days] of [
        [1, -5000],
        [2, 40],
        [4, 20_000],
      ])
        makeOlder(path, days, `id = ${id}`);
      await apply();
      expect(ids("emails")).to.deep.equal([1, 3, 4]);
    });

    it("gives the space back, that of the search index too", async () => {
      await open({ "retention.max_age": "1d" }, wordy(1000));
      query(path, "pragma wal_checkpoint(truncate)");
      const sizes = () => [
        statSync(path).size,
        query(path, "select sum(length(block)) as n from message_text_data")[0].n,
      ];
      const before = sizes();
      makeOlder(path, 2, "id <= 900");
      await apply();
      expect(countOf(path, "emails")).to.equal(100);
      expect(sizes()[0]).to.be.below(before[0] / 3);
      expect(sizes()[1]).to.be.below(before[1] / 7);
    });

    it("removes the oldest down to the size limit, and not much more", async () => {
      await open({ "retention.max_size": "3 MB" }, wordy(1500));
      await apply();
      expect(statSync(path).size / 2 ** 20).to.be.within(2.5, 3);
      const left = ids("emails");
      expect(left[0] + left.length - 1).to.equal(1500);
    });

    it("pauses after a clock jump, until the clock is accepted", async () => {
      await open({ "retention.max_age": "30d" }, [{}]);
      await core.store.write((tx) => followClock(tx, 0, Date.now() - 400 * DAY));
      makeOlder(path, 400);
      expect((await apply()).emails).to.equal(0);
      expect(checkRetention(core.store, core.settings).summary).to.include("paused: the clock is 400 days ahead");
      await core.store.write(acceptClock);
      expect((await apply()).emails).to.equal(1);
    });

    it("resumes when the clock is put back, or has been followed for as long as the gap", async () => {
      await open({}, []);
      const follow = (elapsed, day) => core.store.write((tx) => followClock(tx, elapsed * DAY, day * DAY));
      const story = [
        [0, 100],
        [0, 102],
        [1, 900],
        [0, 103],
        [0, 110],
        [2, 112],
        [2, 114],
        [1, 115],
      ];
      const trusted = [];
      for (const [elapsed, day] of story) trusted.push(await follow(elapsed, day));
      expect(trusted).to.deep.equal([true, true, false, true, false, false, false, true]);
    });
  });

  it("keeps the counts and a leak's evidence, and clears the search index and the indicators", async () => {
    const sundew = await startSundew({ settings: { "retention.max_age": "30d", "retention.interval": "100ms" } });
    try {
      await sundew.addHoneypot("shop@honey.test", { purpose: "leak-detection", expected_senders: ["shop.example"] });
      const body = "Zanzibar! Verify your password now at http://paypal.account-check.example.net/login";
      await sundew.capture("shop@honey.test", plainMail({ From: "x@thief.example", body }), {
        from: "x@thief.example",
      });
      const look = async () => {
        const paths = ["/v1/emails?q=zanzibar", "/v1/indicators", "/v1/leaks", "/api/v1/analytics/overview"];
        const [found, indicators, leaks, overview] = await Promise.all(
          paths.map((each) => sundew.api.data("GET", each)),
        );
        return {
          found: found.length,
          indicators: indicators.length > 0,
          leaks: leaks.length,
          total: overview.metrics.total_emails,
        };
      };
      expect(await look()).to.deep.equal({ found: 1, indicators: true, leaks: 1, total: 1 });
      makeOlder(databaseIn(sundew.dataDir), 31);
      await until(() => sundew.output.stderr.includes("retention removed mail"));
      expect(await look()).to.deep.equal({ found: 0, indicators: false, leaks: 1, total: 1 });
      expect((await sundew.cli(["verify"])).code).to.equal(0);
    } finally {
      await sundew.stop();
    }
  });
});
