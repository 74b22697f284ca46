import { expect } from "chai";
import fc from "fast-check";
import { db } from "../../src/store/sql.ts";
import { addHoneypot } from "../support/core.ts";
import { aligned, failureOf, lures, openIntel, reopenIntel, times } from "./support.ts";

const id = "cmp_0000000001";
const parcel = (at, more = {}) => ({
  subject: `Parcel ${at} is on hold`,
  text: `Dear customer ${at},\n${lures.parcel}`,
  ...more,
});

describe("campaigns", () => {
  let intel;
  beforeEach(async () => {
    intel = await openIntel({ "intel.campaign_size": 4 });
  });
  afterEach(() => intel.close());
  const campaignsOfEmails = () => intel.emails().map((each) => each.campaign_id);

  it("begin with the second message, within a batch or across batches", async () => {
    await intel.receive([parcel(1), { subject: "Mailbox", text: lures.mailbox }]);
    expect(await intel.call("listCampaigns")).to.be.empty;
    await intel.receive([parcel(2), { text: lures.estate }, { text: lures.estate }]);
    expect(campaignsOfEmails()).to.eql([1, null, 1, 2, 2]);
  });

  it("tell when, how often, whom and from where", async () => {
    const second = await addHoneypot(intel, "other@honey.test");
    await intel.receive([
      parcel(1, { receivedAt: 2000, honeypots: [1, second], links: ["https://depot.example/pay"] }),
      parcel(2, { receivedAt: 1000, from: "b@two.example", ip: "203.0.113.8", links: ["https://depot.example/pay"] }),
      parcel(3, { receivedAt: 3000, scores: {} }),
    ]);
    const campaign = await intel.call("getCampaign", { id });
    expect(campaign).to.include({
      subject: "Parcel 1 is on hold",
      first_seen: "1970-01-01T00:00:01.000Z",
      last_seen: "1970-01-01T00:00:03.000Z",
      message_count: 3,
      email_count: 4,
      threat_count: 3,
      threat_type: "phishing",
      honeypot_count: 2,
      sender_count: 2,
      source_count: 2,
    });
    expect(campaign.senders[0]).to.eql({ address: "sender@example.test", email_count: 3 });
    expect(campaign.indicators.find((each) => each.type === "url")).to.include({
      value: "https://depot.example/pay",
      email_count: 3,
    });
    expect(
      await intel.call("listCampaigns", { query: { honeypot_id: "hp_0000000002", threat_type: "phishing" } }),
    ).to.have.length(1);
    expect(await intel.call("listCampaigns", { query: { threat_type: "clean" } })).to.be.empty;
  });

  it("are announced once at the set size, and still known after a restart", async () => {
    await intel.receive(times(3, parcel));
    expect(intel.patterns("campaign")).to.be.empty;
    await intel.receive([parcel(4)]);
    await intel.close();
    intel = reopenIntel({ data_dir: intel.settings.data_dir, "intel.campaign_size": 4 });
    await intel.receive(times(5, parcel));
    expect(new Set(campaignsOfEmails())).to.eql(new Set([1]));
    expect(intel.patterns("campaign").map((each) => each.campaign.message_count)).to.eql([4]);
  });

  it("take in what another process has recorded", async () => {
    await intel.receive([{ text: lures.estate }]);
    const other = reopenIntel({ data_dir: intel.settings.data_dir });
    await other.receive([parcel(1)], "import");
    await other.close();
    await intel.receive([parcel(2)]);
    expect(campaignsOfEmails()).to.eql([null, 1, 1]);
  });

  it("raise nothing for imported mail or a pending honeypot", async () => {
    const pending = await addHoneypot(intel, "new@honey.test", { status: "pending" });
    await intel.receive(times(5, parcel), "import");
    await intel.receive(times(5, (at) => parcel(at, { honeypots: [pending] })));
    expect(await intel.call("getCampaign", { id })).to.include({ message_count: 10 });
    expect(intel.patterns("campaign")).to.be.empty;
  });

  it("find their new ends, as do their indicators, with imported mail in the middle of much captured mail", async () => {
    const arriving = (seconds) => parcel(seconds, { receivedAt: seconds * 1000, links: ["https://lure.example/a"] });
    await intel.receive(times(250, (at) => arriving(1000 + at)));
    await intel.receive([1001.5, 5, 9000, 7].map(arriving), "import");
    await intel.receive(times(250, (at) => arriving(2000 + at)));
    const expectEnds = (first, last) => {
      const ends = ["first_seen", "last_seen"];
      const rows = [
        intel.store.get(db.selectFrom("campaigns").select(ends)),
        intel.store.get(db.selectFrom("indicators").select(ends).where("value", "=", "lure.example")),
      ];
      expect(rows).to.eql(times(2, () => ({ first_seen: first * 1000, last_seen: last * 1000 })));
    };
    expectEnds(5, 9000);
    for (const [removed, first, last] of [
      [[252], 7, 9000],
      [[253, 254], 1000, 2249],
      [[1, 2, 504], 1001.5, 2248],
      [[251], 1002, 2248],
    ]) {
      await intel.remove(removed);
      expectEnds(first, last);
    }
  });

  it("keep their ends right, as do their indicators, however imports and a backlog have mixed the order", async () => {
    const lot = fc.record({
      cause: fc.constantFrom("capture", "import"),
      gapMs: fc.constantFrom(1000, 3_600_000),
      offsets: fc.array(fc.nat(240_000), { minLength: 20, maxLength: 40 }),
    });
    const ends = ["first_seen", "last_seen"];
    const removals = fc.array(fc.boolean(), { minLength: 6, maxLength: 12 });
    const property = fc.asyncProperty(fc.array(lot, { minLength: 2, maxLength: 4 }), removals, async (lots, fronts) => {
      let clock = 1e9;
      for (const { cause, gapMs, offsets } of lots) {
        const arrivals = offsets.map((offset) => {
          clock += gapMs;
          const receivedAt = cause === "import" ? offset * 8000 : clock - offset;
          return parcel(offset, { receivedAt, links: ["https://lure.example/a"] });
        });
        await intel.receive(arrivals, cause);
      }
      const emails = intel.emails().sort((a, b) => a.received_at - b.received_at);
      for (const front of fronts) {
        await intel.remove([(front ? emails.shift() : emails.pop()).id]);
        const expected = [{ first_seen: emails[0].received_at, last_seen: emails.at(-1).received_at }];
        expect(intel.store.all(db.selectFrom("campaigns").select(ends))).to.eql(expected);
        const domain = db.selectFrom("indicators").select(ends).where("value", "=", "lure.example");
        expect(intel.store.all(domain)).to.eql(expected);
      }
      await intel.remove(emails.map((email) => email.id));
    });
    await fc.assert(property, { seed: 9, numRuns: 30 });
  });

  it("shrink as mail is deleted, outlive their first message, and go with the last", async () => {
    await intel.receive(times(3, (at) => parcel(at, { receivedAt: at * 1000 })));
    await intel.remove([1]);
    expect(await intel.call("getCampaign", { id })).to.include({
      email_count: 2,
      first_seen: "1970-01-01T00:00:01.000Z",
    });
    await intel.receive([parcel(4)]);
    expect(campaignsOfEmails()).to.eql([1, 1, 1]);
    await intel.remove([2, 3, 4]);
    expect((await failureOf(intel.call("getCampaign", { id }))).code).to.equal("not_found");
    expect(intel.store.all(db.selectFrom("seeds").selectAll())).to.be.empty;
  });

  it("keep a status and notes", async () => {
    await intel.receive(times(2, parcel));
    await intel.call("updateCampaign", { id, body: { status: "ignored", notes: "Our own test." } });
    await intel.receive(times(5, parcel));
    expect(await intel.call("getCampaign", { id })).to.include({ status: "ignored", notes: "Our own test." });
    expect(intel.patterns("campaign")).to.be.empty;
  });

  it("are relabelled as a whole, over many slices, and back", async () => {
    await intel.receive([...times(150, parcel), { text: lures.estate }]);
    expect(await intel.call("relabelCampaign", { id, body: { label: "clean" } })).to.eql({ relabelled: 150 });
    expect(intel.emails().filter((each) => each.threat_type === "clean")).to.have.length(150);
    expect(await intel.call("getCampaign", { id })).to.include({
      threat_count: 0,
      threat_type: "clean",
      email_count: 150,
    });
    expect((await intel.feeds()).ips).to.be.empty;
    expect(await intel.call("relabelCampaign", { id, body: { label: null } })).to.eql({ relabelled: 150 });
    expect((await intel.feeds()).ips).to.eql(["203.0.113.7"]);
  });

  describe("shared as indicators", () => {
    const links = [
      "https://depot.example/pay?to=trap@honey.test",
      "https://www.paypal.com/help",
      "https://bit.ly/3abc",
    ];
    beforeEach(() =>
      intel.receive([
        parcel(1, { links, from: "a@innocent.example" }),
        parcel(2, { links, from: "b@own.example", auth: aligned("own.example") }),
      ]),
    );

    it("leave out bystanders, well-known sites and the honeypot", async () => {
      const values = (await intel.call("exportCampaignIndicators", { id, query: { format: "txt" } }))
        .trim()
        .split("\n");
      expect(values).to.have.members([
        "203.0.113.7",
        "own.example",
        "depot.example",
        "https://depot.example/pay",
        "https://bit.ly/3abc",
      ]);
      expect(await intel.call("exportCampaignIndicators", { id })).to.contain("sender,a@innocent.example,1\n");
      expect(
        JSON.parse(await intel.call("exportCampaignIndicators", { id, query: { format: "stix" } })).objects,
      ).to.have.length(6);
    });

    it("are blocked for a time, and unblocked", async () => {
      const outcome = await intel.call("blockCampaign", { id, body: { duration: "2h", types: ["domain", "ip"] } });
      expect(Date.parse(outcome.expires_at) - Date.now()).to.be.closeTo(7_200_000, 60_000);
      expect(outcome.refused.map((each) => `${each.value} ${each.refusal}`)).to.have.members([
        "paypal.com well_known",
        "bit.ly shared_host",
      ]);
      const feeds = await intel.feeds();
      expect([...feeds.ips, ...feeds.domains, ...feeds.urls]).to.have.members([
        "203.0.113.7",
        "depot.example",
        "own.example",
      ]);
      expect(await intel.call("getCampaign", { id })).to.include({
        blocked_count: 3,
        blocked_until: outcome.expires_at,
      });
      await intel.call("unblockCampaign", { id });
      expect(Object.values(await intel.feeds()).flat()).to.be.empty;
    });

    it("leave alone a block that was made by itself", async () => {
      await intel.call("createBlock", { body: { value: "depot.example", duration: "1h" } });
      await intel.call("blockCampaign", { id, body: {} });
      await intel.call("unblockCampaign", { id });
      expect(Object.values(await intel.feeds()).flat()).to.eql(["depot.example"]);
    });
  });
});
