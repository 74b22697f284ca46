import { expect } from "chai";
import fc from "fast-check";
import { sql } from "kysely";
import { activeLeaks, topCampaigns, topIndicators } from "../../src/intel/highlights.ts";
import { canonicalUrl } from "../../src/intel/indicators/values.ts";
import { db } from "../../src/store/sql.ts";
import { addHoneypot } from "../support/core.ts";
import { fileOf, lures, openIntel, times } from "./support.ts";

describe("indicators", () => {
  let intel;
  beforeEach(async () => {
    intel = await openIntel();
    await addHoneypot(intel, "anna@honey.test", { purpose: "leak-detection", expected_senders: ["shop.example"] });
  });
  afterEach(() => intel.close());
  const lookUp = async (value) => (await intel.call("listIndicators", { query: { value } }))[0];

  it("are found in any spelling", async () => {
    const file = fileOf("a");
    const mail = {
      from: "Bad+x@Mail.Evil.example",
      ip: "2001:db8::1",
      links: ["HTTP://Pay.Example/a#b", "https://t.co/x"],
      files: [file],
      replyTo: ["drop@box.example"],
    };
    await intel.receive([
      { ...mail, receivedAt: 2000, honeypots: [1, 2] },
      { ...mail, receivedAt: 1000, scores: {} },
    ]);
    const typed = {
      ip: ["2001:DB8:0:0::1"],
      sender: ["bad+x@mail.evil.example", "bad x@mail.evil.example", "drop@box.example"],
      domain: ["evil.example", "www.evil[.]example", "PAY.example.", "t.co"],
      url: ["hxxp://pay[.]example/a", "http://pay.example:80/a#other"],
      hash: [file.sha256.toUpperCase()],
    };
    const counts = {
      message_count: 2,
      email_count: 3,
      threat_count: 1,
      first_seen: "1970-01-01T00:00:01.000Z",
      last_seen: "1970-01-01T00:00:02.000Z",
    };
    for (const [type, values] of Object.entries(typed)) {
      for (const value of values) expect(await lookUp(value), value).to.include({ type, ...counts });
    }
    for (const value of ["203.0.113.9", "http://pay.example/b", "", '"'])
      expect(await lookUp(value), value).to.equal(undefined);
    expect(await intel.call("listIndicatorEmails", { id: (await lookUp("evil.example")).id })).to.have.length(3);
  });

  it("answer for a link that has no row", async () => {
    await intel.receive([{ links: times(60, (at) => `https://site${at}.example/page`), scores: {} }]);
    expect(await intel.call("listIndicators", { query: { type: "url" } })).to.have.length(2);
    expect(await lookUp("https://site59.example/page")).to.include({ id: null, type: "url", message_count: 1 });
    expect(await lookUp("site59.example")).to.include({ id: null, type: "domain" });
    expect(await intel.call("listSightings", { query: { value: "site59.example" } })).to.have.length(1);
    expect(await intel.call("listIndicators", { query: { value: "site59.example", type: "ip" } })).to.be.empty;
  });

  it("are paged in the same order with the indexes as without", async () => {
    await intel.receive(
      times(30, (at) => ({ ip: `203.0.113.${at % 11}`, from: `a@s${at % 7}.example`, receivedAt: (at * 7) % 13 })),
    );
    for (const sort of ["last_seen", "last_seen:desc", "message_count:desc"]) {
      for (const page of [1, 3, 9]) {
        const list = (more) => intel.call("listIndicators", { query: { sort, page, limit: 3, ...more } });
        expect(await list({})).to.eql(await list({ message_count: "gt:0" })).and.not.be.empty;
      }
    }
  });

  it("keep their ids through a revision", async () => {
    await intel.receive([{}]);
    const before = await lookUp("203.0.113.7");
    await intel.relabel(1, "clean");
    expect(await lookUp("203.0.113.7")).to.include({ id: before.id, message_count: 1, threat_count: 0 });
  });

  it("agree with the emails after any changes, and leave nothing behind", async () => {
    const action = fc.oneof(
      fc.record({
        ip: fc.nat(2),
        at: fc.nat(50),
        both: fc.boolean(),
        lure: fc.constantFrom("parcel", "estate"),
        threat: fc.boolean(),
      }),
      fc.record({ remove: fc.nat() }),
      fc.record({ relabel: fc.nat(), label: fc.constantFrom("clean", "spam", null) }),
    );
    const rows = (query) => intel.store.all(sql.raw(query).compile(db));
    const totals = "count(distinct message_id) a, count(*) b, min(received_at) c, max(received_at) d";
    const property = fc.asyncProperty(fc.array(action, { minLength: 8, maxLength: 20 }), async (actions) => {
      for (const each of actions) {
        const emails = intel.emails();
        const chosen = emails[(each.remove ?? each.relabel) % emails.length];
        if (each.lure) {
          const mail = {
            ip: `203.0.113.${each.ip}`,
            receivedAt: Date.now() - each.at * 1000,
            text: lures[each.lure],
            links: [`https://x.example/${each.at}`],
          };
          await intel.receive([
            { ...mail, honeypots: each.both ? [1, 2] : [1], scores: { spam: each.threat ? 99 : 0 } },
          ]);
        } else if (chosen) await ("remove" in each ? intel.remove([chosen.id]) : intel.relabel(chosen.id, each.label));
      }
      const kept = "message_count a, email_count b, first_seen c, last_seen d";
      expect(rows(`select value k, ${kept} from indicators where type = 'ip' order by 1`)).to.eql(
        rows(`select source_ip k, ${totals} from emails group by 1`),
      );
      expect(rows(`select id k, ${kept}, spam from campaigns`)).to.eql(
        rows(
          `select campaign_id k, ${totals}, sum(threat_type = 'spam') spam from emails where k is not null group by 1`,
        ),
      );
      await intel.remove(intel.emails().map((email) => email.id));
      for (const table of "campaigns seeds indicators sightings message_indicators evidence leaks leak_senders leak_emails".split(
        " ",
      )) {
        expect(rows(`select 1 from ${table}`), table).to.be.empty;
      }
    });
    await fc.assert(property, { seed: 6, numRuns: 20 });
  });

  it("spell a URL as the URL parser does, fast path or not", () => {
    const tail = fc.string({ unit: fc.constantFrom(..."ab/.%2eE?=&#:@'~ é") });
    const property = fc.property(tail, (path) => {
      const url = new URL(`https://a.example/${path}`);
      expect(canonicalUrl(`https://a.example/${path}`)).to.equal(url.origin + url.pathname + url.search);
    });
    fc.assert(property, { seed: 6, numRuns: 5000 });
  });

  it("give reports the highlights of a period", async () => {
    const links = ["https://www.paypal.com/x", "https://depot.example/pay"];
    await intel.receive([
      ...times(3, (at) => ({ text: lures.parcel, links, receivedAt: 1000 * at })),
      ...times(2, () => ({ text: lures.estate, honeypots: [2], ip: "203.0.113.9", receivedAt: 1500 })),
    ]);
    const span = { start: 1500, end: 5000 };
    expect((await topCampaigns(intel.store, { span })).map((each) => [each.period_emails, each.email_count])).to.eql([
      [2, 2],
      [1, 3],
    ]);
    expect((await activeLeaks(intel.store, { span })).total).to.equal(1);
    expect((await activeLeaks(intel.store, { span, honeypots: [1] })).leaks).to.be.empty;
    const values = (await topIndicators(intel.store, { span, honeypots: [1] })).map((each) => each.value);
    expect(values)
      .to.include.members(["203.0.113.7", "depot.example"])
      .and.not.include("203.0.113.9")
      .and.not.include("paypal.com");
  });
});
