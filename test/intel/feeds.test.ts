import { expect } from "chai";
import { cliCaller } from "../../src/access/permissions.ts";
import { updateHoneypot } from "../../src/honeypots/honeypots.ts";
import { prune } from "../../src/intel/pruning.ts";
import { unknownAuthentication } from "../../src/scoring/facts.ts";
import { db } from "../../src/store/sql.ts";
import { addHoneypot } from "../support/core.ts";
import { until } from "../support/until.ts";
import { aligned, failureOf, fileOf, forged, openIntel, reopenIntel, times } from "./support.ts";

const DAY = 86_400_000;
const file = fileOf("payload");
const threat = {
  from: "a@evil.example",
  auth: aligned("evil.example"),
  links: ["https://landing.example/login"],
  files: [file],
};
const everything = ["203.0.113.7", "evil.example", "https://landing.example/login", file.sha256];

describe("what the feeds list", () => {
  let intel;
  beforeEach(async () => {
    intel = await openIntel({
      "scoring.protected_domains": ["ourcompany.example"],
      "smtp.trusted_relays": ["198.51.100.25"],
    });
  });
  afterEach(() => intel.close());
  const thrice = (mail, cause = "capture") =>
    intel.receive(
      times(3, () => mail),
      cause,
    );
  const listed = async () => Object.values(await intel.feeds()).flat();

  it("takes three distinct, confident threats, and shows them", async () => {
    await intel.receive([threat, threat]);
    expect(await listed()).to.be.empty;
    expect(await intel.call("getFeedEvidence", { query: { value: "evil.example" } })).to.include({ listed: false });
    await intel.receive([threat]);
    expect(await listed()).to.eql(everything);
    const why = await intel.call("getFeedEvidence", { query: { value: "mail.evil.example" } });
    expect(why).to.include({ listed: true, refusal: null });
    expect(why.evidence.map((each) => `${each.email_id} ${each.reason}`)).to.eql(
      [3, 2, 1].map((at) => `em_000000000${at} sender`),
    );
  });

  const tooLittle = {
    "one message to many traps": async () => {
      const honeypots = await Promise.all(times(5, (at) => addHoneypot(intel, `t${at}@honey.test`)));
      await intel.receive([{ ...threat, honeypots }]);
    },
    "copies of one message": () => thrice({ ...threat, messageId: "<same@evil.example>" }),
    "copies with no Message-ID": () => thrice({ ...threat, messageId: null }),
    "doubtful threats": () => thrice({ ...threat, scores: { spam: 70, phishing: 60 } }),
    "imported mail": () => thrice(threat, "import"),
    "partial analyses": () => thrice({ ...threat, complete: false }),
    "a pending honeypot": async () =>
      thrice({ ...threat, honeypots: [await addHoneypot(intel, "p@honey.test", { status: "pending" })] }),
    bounces: () => thrice({ ...threat, bounce: true }),
    "mail with no return path": () => thrice({ ...threat, envelope: { from: "" } }),
    "old mail": () => thrice({ ...threat, receivedAt: Date.now() - 8 * DAY }),
    "an expected sender's mail": async () => {
      await thrice(threat);
      await addHoneypot(intel, "v@honey.test", { expected_senders: ["news.evil.example"] });
    },
  };
  for (const [name, arrange] of Object.entries(tooLittle)) {
    it(`lists nothing for ${name}`, async () => {
      await arrange();
      expect(await listed()).to.be.empty;
    });
  }

  const withdrawals = {
    deletion: () => intel.remove([2]),
    retention: () => intel.remove([1], "retention"),
    "a label": () => intel.relabel(3, "clean"),
    "a new score": () => {
      const details = {
        links: [],
        bounce: false,
        authentication: unknownAuthentication,
        antivirus: { status: "off" },
      };
      const verdict = { scores: { spam: 10, phishing: 0, malware: 0 }, findings: [], complete: true };
      return intel.store.write((tx) =>
        intel.ledger.revise(tx, [{ messageId: 1, details: { ...details, verdict } }], "rescore"),
      );
    },
    "a honeypot's new status": () =>
      intel.store.write((tx) => updateHoneypot(tx, cliCaller, "hp_0000000001", { status: "pending" })),
    "another process": async () => {
      const other = reopenIntel({ data_dir: intel.settings.data_dir });
      await other.remove([1]);
      await other.close();
    },
  };
  for (const [name, withdraw] of Object.entries(withdrawals)) {
    it(`withdraws at once after ${name}`, async () => {
      await thrice(threat);
      expect(await listed()).to.eql(everything);
      await withdraw();
      expect(await listed()).to.be.empty;
    });
  }

  it("lets an entry expire with no change to prompt it", async () => {
    await intel.receive([{ ...threat, receivedAt: Date.now() - 7 * DAY + 1500 }, threat, threat]);
    const { entries } = JSON.parse(await intel.call("getFeedIpsJson"));
    await until(async () => (await listed()).length === 0);
    for (const { expires_at } of entries) expect(Date.now()).to.be.at.least(Date.parse(expires_at));
  });

  it("prunes expired evidence and no other", async () => {
    await intel.receive(times(40, (at) => ({ ...threat, receivedAt: Date.now() - (at % 2) * 5 * DAY })));
    await prune(intel.store, intel.settings, new AbortController().signal, Date.now() + 3 * DAY);
    expect(intel.store.all(db.selectFrom("evidence").selectAll())).to.have.length(20 * everything.length);
  });

  it("lists neither a bank that is linked nor an innocent domain that is forged and linked", async () => {
    const links = ["https://www.chase.com/personal", "https://innocent.example/", "https://www.innocent.example/about"];
    await thrice({ from: "ceo@innocent.example", auth: forged("innocent.example"), links });
    expect(await listed()).to.eql(["203.0.113.7"]);
  });

  it("lists a link's URL, and its domain only if the name deceives", async () => {
    const links = [
      "https://hacked.example/wp/login",
      "https://plain.example/",
      "https://paypa1.com/",
      "https://ourcornpany.example/sso",
    ];
    await thrice({ from: "a@unproven.example", links });
    const { domains, urls } = await intel.feeds();
    expect(domains).to.have.members(["paypa1.com", "ourcornpany.example"]);
    expect(urls).to.have.members([links[0], links[2], links[3]]);
  });

  it("lists the one URL at a shared host, a shortener or a tracker, and never the host", async () => {
    const links = [
      "https://bit.ly/3abc",
      "https://paypal-login.pages.dev/",
      "https://u1.ct.sendgrid.net/ls/click?upn=1",
    ];
    await thrice({ from: "a@gmail.com", auth: aligned("gmail.com"), links: [...links, "https://tinyurl.com/"] });
    expect(await listed()).to.have.members(links);
  });

  it("spares private, provider and own addresses", async () => {
    for (const ip of ["10.1.2.3", "fd00::1", "209.85.220.41", "2a01:111:f403::5", "198.51.100.25"])
      await thrice({ ip, links: [`http://10.0.0.1/${ip}`] });
    await thrice({ ip: "192.0.2.1", auth: { reverseDns: { status: "confirmed", name: "out1.messagingengine.com" } } });
    await thrice({ ip: "192.0.2.2", auth: { reverseDns: { status: "unconfirmed", name: "mail.google.com" } } });
    expect(await listed()).to.eql(["192.0.2.2"]);
  });

  it("spares the admin's own domains, and expected ones", async () => {
    await addHoneypot(intel, "v@honey.test", { expected_senders: ["billing@vendor.example"] });
    for (const domain of ["ourcompany.example", "honey.test"]) {
      await thrice({
        ip: "10.0.0.1",
        from: `a@${domain}`,
        auth: aligned(domain),
        links: [`https://www.${domain}/a`, "https://vendor.example/a"],
      });
    }
    expect(await listed()).to.be.empty;
  });

  it("spares a domain that is mostly seen in wanted mail, and its URLs", async () => {
    const viaList = { from: "a@list.example", auth: aligned("list.example"), links: ["https://www.list.example/info"] };
    await thrice(viaList);
    expect(await listed()).to.have.length(3);
    await intel.receive(times(4, () => ({ ...viaList, scores: {} })));
    expect(await listed()).to.eql(["203.0.113.7"]);
  });

  it("lists who forges an expected sender", async () => {
    await addHoneypot(intel, "v@honey.test", { expected_senders: ["vendor.example"] });
    await thrice({ from: "a@vendor.example", auth: forged("vendor.example") });
    expect(await listed()).to.eql(["203.0.113.7"]);
  });

  it("spares logos, and links to opt out", async () => {
    await thrice({
      files: [fileOf("logo", { contentType: "image/png" })],
      links: ["https://list.example/unsubscribe/81723"],
    });
    expect(await listed()).to.eql(["203.0.113.7"]);
  });

  it("gives no honeypot away in a URL", async () => {
    const hex = Buffer.from("trap@honey.test").toString("hex");
    const inQuery = [
      "https://a.example/p?id=1&e=trap%40honey.test",
      `https://b.example/p?${btoa("xtrap@honey.test")}`,
      "https://c.example/p#trap@honey.test",
    ];
    await thrice({
      links: [...inQuery, `https://d.example/${hex}`, `https://bit.ly/a?u=${hex}`, `https://${hex}.e.example/p`],
    });
    expect((await intel.feeds()).urls).to.have.members([
      "https://a.example/p?id=1",
      "https://b.example/p",
      "https://c.example/p",
    ]);
  });

  it("keeps off what is on the allowlist, until it is taken off", async () => {
    await thrice(threat);
    const added = [];
    for (const value of ["203.0.113.0/24", "shop.evil.example", "*.landing.example", file.sha256]) {
      added.push(await intel.call("createAllowlistEntry", { body: { value } }));
    }
    expect(await listed()).to.be.empty;
    expect(await intel.call("getFeedEvidence", { query: { value: "203.0.113.7" } })).to.include({
      listed: false,
      refusal: "allowlisted",
    });
    expect((await failureOf(intel.call("createAllowlistEntry", { body: { value: file.sha256 } }))).code).to.equal(
      "conflict",
    );
    for (const { id } of added) await intel.call("deleteAllowlistEntry", { id });
    expect(await listed()).to.eql(everything);
  });

  it("lists an analyst's block with no evidence, but not what no feed may list", async () => {
    const { id } = await intel.call("createBlock", { body: { value: "Landing[.]example" } });
    expect(await listed()).to.eql(["landing.example"]);
    for (const value of ["google.com", "bit.ly", "192.168.1.1", "honey.test", "https://x.example/trap@honey.test"]) {
      expect((await failureOf(intel.call("createBlock", { body: { value } }))).code, value).to.equal("conflict");
    }
    for (const body of [
      { value: "co.uk" },
      { value: "a@b.example" },
      { value: "0.0.0.0/0" },
      { value: "a.example\nb.example" },
      { value: "a.example", duration: "2000d" },
    ]) {
      expect((await failureOf(intel.call("createBlock", { body }))).code, body.value).to.equal("validation_error");
    }
    await intel.call("deleteBlock", { id });
    expect(await listed()).to.be.empty;
  });

  it("lists more entries than one query reads", async () => {
    await intel.receive(times(3 * 450, (at) => ({ ip: `198.18.${(at % 450) >> 8}.${(at % 450) & 255}` })));
    expect(new Set((await intel.feeds()).ips).size).to.equal(450);
  });
});
