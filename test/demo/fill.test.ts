import { expect } from "chai";
import { sql } from "kysely";
import { DAY, DAYS, mailOfDay } from "../../src/demo/calendar.ts";
import { fillDemo } from "../../src/demo/fill.ts";
import { LEAKY } from "../../src/demo/honeypots.ts";
import { isPublicAddress } from "../../src/outbound/guard.ts";
import { threatTypes } from "../../src/scoring/verdict.ts";
import { db } from "../../src/store/sql.ts";
import { openTestCore } from "../support/core.ts";

const allMail = (origin) => Array.from({ length: DAYS }, (_, day) => mailOfDay(origin, day, 1)).flat();

describe("the demo's mail", () => {
  let samples;
  before(() => {
    samples = allMail(0);
  });

  it("is the same whenever it is made, but for its dates", () => {
    const undated = (all) => all.map(({ raw, envelope }) => envelope.ip + String(raw).replace(/^Date: .*/m, "")).sort();
    expect(samples.length).to.be.within(2700, 3300);
    expect(undated(allMail(1_800_000_123_456)).join() === undated(samples).join()).to.equal(true);
  });

  it("names only reserved domains and addresses, each address in one country", () => {
    const countries = new Map();
    for (const { raw, envelope, country } of samples) {
      const text = `${String(raw).replace(/^>.*/gm, "")} @${envelope.from}`;
      for (const [, host] of text.matchAll(/(?:@|\/\/)([\w-]+(?:\.[\w-]+)+)/g)) {
        expect(host).to.match(/\.example$|^203\.0\.113\.\d+$/);
      }
      expect(isPublicAddress(envelope.ip), envelope.ip).to.equal(false);
      expect(countries.get(envelope.ip) ?? country).to.equal(country);
      countries.set(envelope.ip, country);
    }
    expect(new Set(countries.values()).size).to.be.above(65);
  });

  it("leaves no placeholder or choice open", () => {
    expect(samples.filter(({ raw }) => /\{[a-z]+\}|\|/.test(raw)).map(({ raw }) => String(raw))).to.eql([]);
  });
});

describe("fillDemo", () => {
  const now = Date.now() - 5 * DAY;
  let core;
  let added;
  const column = (query) => core.store.all(query.compile(db)).map((row) => Object.values(row)[0]);

  before(async () => {
    core = openTestCore();
    added = await fillDemo(core, { scale: 0.15, now });
  });
  after(() => core.close());

  it("gives mail of every threat type over 90 days, in the order of its arrival", () => {
    expect(column(sql`select distinct threat_type from emails`)).to.have.members([...threatTypes]);
    const times = column(sql`select received_at from emails order by id`);
    expect(times).to.eql(times.toSorted((a, b) => a - b));
    expect(now - times[0]).to.be.within(88 * DAY, 90 * DAY);
    expect(now - times.at(-1)).to.be.within(0, DAY / 4);
  });

  it("has one leak, and campaigns", () => {
    expect(column(sql`select email_address from leaks`)).to.eql([LEAKY]);
    expect(column(sql`select id from campaigns where message_count >= 10`).length).to.be.above(5);
  });

  it("adds only the mail since the last run", async () => {
    expect(await fillDemo(core, { scale: 0.15, now })).to.equal(0);
    const more = await fillDemo(core, { scale: 0.15, now: now + 4.5 * DAY });
    expect(more).to.be.above(0);
    expect(column(sql`select count(distinct sha256) from messages`)).to.eql([added + more]);
    expect(column(sql`select count(*) from messages where received_at >= ${now}`)).to.eql([more]);
  });
});
