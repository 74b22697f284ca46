import { expect } from "chai";
import { judgeLeak } from "../../src/intel/leaks/judge.ts";
import { unknownAuthentication } from "../../src/scoring/facts.ts";
import { db } from "../../src/store/sql.ts";
import { addHoneypot } from "../support/core.ts";
import { aligned, failureOf, forged, openIntel, reopenIntel } from "./support.ts";

describe("judging a leak", () => {
  const viaProvider = { spf: "pass", dkim: "pass", spfDomain: "esp.example", dkimDomains: ["esp.example"] };
  const cases = [
    ["the vendor", "news@shop.example", aligned("shop.example"), null],
    ["its subdomain", "news@mail.SHOP.example", aligned("mail.shop.example"), null],
    ["its name, with no checks made", "news@shop.example", {}, null],
    [
      "its name, when DNS timed out for the signature",
      "news@shop.example",
      { spf: "fail", spfDomain: "shop.example" },
      null,
    ],
    ["its name, with nothing published", "news@shop.example", { spf: "none", dkim: "none", dmarc: "none" }, null],
    ["its provider, with no DMARC", "news@shop.example", { ...viaProvider, dmarc: "none" }, null],
    ["its provider, with p=none", "news@shop.example", { ...viaProvider, dmarc: "fail", dmarcPolicy: "none" }, null],
    [
      "its provider's From, signed by the vendor",
      "x@esp.example",
      { dkim: "pass", dkimDomains: ["shop.example"] },
      null,
    ],
    ["an expected address, with a tag", "Bob+news@gmail.com", aligned("gmail.com"), null],
    ["another address there", "eve@gmail.com", aligned("gmail.com"), "stranger"],
    ["a stranger", "a@other.example", aligned("other.example"), "stranger"],
    ["a name that merely ends alike", "a@myshop.example", {}, "stranger"],
    ["a name that starts alike", "a@shop.example.evil.example", {}, "stranger"],
    ["no sender", "", {}, "stranger"],
    [
      "a forgery that DMARC rules out",
      "news@shop.example",
      { ...viaProvider, dmarc: "fail", dmarcPolicy: "reject" },
      "forged",
    ],
    [
      "a forgery that nobody vouches for",
      "news@shop.example",
      { spf: "softfail", dkim: "none", dmarc: "fail", dmarcPolicy: "none" },
      "forged",
    ],
    [
      "a forgery that SPF rules out",
      "news@shop.example",
      { spf: "fail", spfDomain: "shop.example", dkim: "none", dmarc: "none" },
      "forged",
    ],
  ];
  const judge = (from, auth, replyTo = []) =>
    judgeLeak({ from, replyTo, authentication: { ...unknownAuthentication, ...auth } }, [
      "shop.example",
      "bob@gmail.com",
    ]);
  for (const [name, from, auth, reason] of cases)
    it(`finds ${reason ?? "nothing"} in ${name}`, () => expect(judge(from, auth)).to.equal(reason));

  it("believes a Reply-To only from a known sending service", () => {
    expect(judge("shop@shared1.ccsend.com", aligned("ccsend.com"), ["help@shop.example"])).to.equal(null);
    expect(judge("shop@other.example", aligned("other.example"), ["help@shop.example"])).to.equal("stranger");
  });
});

describe("leaks", () => {
  const id = "leak_0000000001";
  let intel;
  const from = (address, more = {}) => ({ honeypots: [2], from: address, scores: {}, ...more });
  beforeEach(async () => {
    intel = await openIntel();
    await addHoneypot(intel, "anna@honey.test", {
      purpose: "leak-detection",
      given_to: "Shop",
      expected_senders: ["shop.example"],
    });
  });
  afterEach(() => intel.close());

  it("say who had the address, and who first abused it when", async () => {
    await intel.receive([from("news@shop.example"), { from: "a@spam.example" }]);
    expect(await intel.call("listLeaks")).to.be.empty;
    await intel.receive([
      from("a@mx.spam.example", { receivedAt: 1000, subject: "First" }),
      from("b@spam.example", { receivedAt: 2000 }),
      from("ceo@shop.example", { receivedAt: 3000, auth: forged("shop.example") }),
    ]);
    const leak = await intel.call("getLeak", { id });
    expect(leak).to.include({
      given_to: "Shop",
      first_sender: "spam.example",
      reason: "stranger",
      email_count: 3,
      status: "open",
    });
    expect(leak.evidence).to.include({ email_id: "em_0000000003", subject: "First", received_at: leak.first_seen });
    expect(leak.senders.map((each) => [each.sender, each.reason, each.email_count])).to.eql([
      ["spam.example", "stranger", 2],
      ["shop.example", "forged", 1],
    ]);
    expect(await intel.call("listLeakEmails", { id })).to.have.length(3);
    expect(
      await intel.call("listLeaks", { query: { given_to: "Shop", reason: "stranger", sort: "last_seen:desc" } }),
    ).to.have.length(1);
    expect(intel.patterns("leak").map((each) => each.summary)).to.eql([
      "The address given to Shop has received mail from spam.example.",
    ]);
  });

  it("count any mail to a canary", async () => {
    const canary = await addHoneypot(intel, "row4711@honey.test", { purpose: "leak-detection" });
    await intel.receive([from("it@shop.example", { honeypots: [canary] })]);
    expect(await intel.call("getLeak", { id })).to.include({ reason: "canary" });
  });

  it("stay acknowledged for known senders, also across a restart, and are raised by a new one", async () => {
    await intel.receive([from("a@spam.example")]);
    await intel.call("updateLeak", { id, body: { status: "acknowledged" } });
    await intel.close();
    intel = reopenIntel({ data_dir: intel.settings.data_dir });
    await intel.receive([from("b@spam.example")]);
    expect(await intel.call("getLeak", { id })).to.include({ status: "acknowledged" });
    await intel.receive([from("a@new.example"), from("a@newer.example")]);
    expect(await intel.call("getLeak", { id })).to.include({ status: "open" });
    expect(intel.patterns("leak").map((each) => each.sender)).to.eql(["spam.example", "new.example"]);
  });

  it("are dismissed once their sender is expected", async () => {
    await intel.receive([from("a@partner.example"), from("b@partner.example")]);
    expect(await intel.call("expectLeakSender", { id })).to.include({
      status: "dismissed",
      email_count: 0,
      sender_count: 0,
    });
    await intel.receive([from("c@partner.example")]);
    expect(await intel.call("listLeakEmails", { id })).to.be.empty;
    await intel.receive([from("ceo@shop.example", { auth: forged("shop.example") })]);
    expect(await intel.call("getLeak", { id })).to.include({ status: "open", first_sender: "shop.example" });
    expect((await failureOf(intel.call("expectLeakSender", { id }))).message).to.contain("forged");
    expect((await failureOf(intel.call("expectLeakSender", { id, body: { sender: "x.example" } }))).code).to.equal(
      "validation_error",
    );
  });

  it("are found in imported mail, and announced only when live mail confirms them", async () => {
    await intel.receive([from("a@spam.example", { receivedAt: 1000 })], "import");
    expect(await intel.call("listLeaks")).to.have.length(1);
    expect(intel.patterns("leak")).to.be.empty;
    await intel.receive([from("a@spam.example"), from("a@spam.example")]);
    expect(intel.patterns("leak")).to.have.length(1);
  });

  it("are withdrawn by deletion, but not by a label", async () => {
    await intel.receive([
      from("a@spam.example", { receivedAt: 1000 }),
      from("a@spam.example", { receivedAt: 2000, subject: "Second" }),
    ]);
    await intel.relabel(1, "clean");
    expect(await intel.call("getLeak", { id })).to.include({ email_count: 2 });
    await intel.remove([1]);
    expect(await intel.call("getLeak", { id })).to.nested.include({
      email_count: 1,
      "evidence.subject": "Second",
      first_seen: "1970-01-01T00:00:02.000Z",
    });
    await intel.remove([2]);
    expect(await intel.call("listLeaks")).to.be.empty;
  });

  it("keep their first evidence through retention and the honeypot's deletion", async () => {
    await intel.receive([from("a@spam.example", { subject: "First" })]);
    await intel.remove([1], "retention");
    await intel.store.write((tx) => tx.run(db.deleteFrom("honeypots")));
    expect(await intel.call("getLeak", { id })).to.nested.include({
      given_to: "Shop",
      email_count: 1,
      "evidence.subject": "First",
    });
    expect(await intel.call("listIndicators")).to.be.empty;
  });
});
