import { expect } from "chai";
import fc from "fast-check";
import { sourceBehindRelays } from "../../src/pipeline/relayed.ts";

const peer = {
  from: "a@example.org",
  recipients: ["trap@example.net"],
  ip: "10.0.0.1",
  port: 40000,
  helo: "relay.example.net",
  tls: "TLSv1.3",
  oddities: ["early_talker"],
};
const trusted = (ip) => ip.startsWith("10.");
const mail = (...fields) => Buffer.from(`${fields.map((each) => `Received: ${each}\r\n`).join("")}Subject: x\r\n\r\nx`);
const source = (...fields) => sourceBehindRelays(mail(...fields), peer, trusted);
const by = "\r\n\tby relay.example.net with ESMTP id 1; Fri, 1 Jan 2027 10:00:00 +0000";

describe("sourceBehindRelays", () => {
  for (const [name, from, ip, helo, port = 0] of [
    ["Postfix", "out.example (ptr.example [203.0.113.5])", "203.0.113.5", "out.example"],
    ["Postfix over IPv6", "out.example (unknown [IPv6:2001:DB8:0::5])", "2001:db8::5", "out.example"],
    ["Postfix with a mapped address", "x (unknown [::ffff:203.0.113.5])", "203.0.113.5", "x"],
    ["Sendmail", "out.example (joe@ptr.example [203.0.113.5] (may be forged))", "203.0.113.5", "out.example"],
    ["Sendmail with no name", "out.example ([203.0.113.5])", "203.0.113.5", "out.example"],
    ["Exim", "ptr.example ([203.0.113.5]:4711 helo=out.example)", "203.0.113.5", "out.example", 4711],
    ["Exim with no name", "[203.0.113.5] (port=4711 helo=out.example)", "203.0.113.5", "out.example"],
    ["Exim with nothing to add", "[203.0.113.5]", "203.0.113.5", "[203.0.113.5]"],
    ["Exchange", "out.example (203.0.113.5)", "203.0.113.5", "out.example"],
    ["Exchange over IPv6", "out.example (2001:db8::5)", "2001:db8::5", "out.example"],
    ["qmail", "unknown (HELO out.example) (203.0.113.5)", "203.0.113.5", "out.example"],
    ["Postfix, given a literal as HELO", "[10.0.0.9] (unknown [203.0.113.5])", "203.0.113.5", "[10.0.0.9]"],
    ["Exim, given a literal as HELO", "[203.0.113.5] (helo=[10.0.0.9])", "203.0.113.5", "[10.0.0.9]"],
    ["Exchange, given a literal as HELO", "[10.0.0.9] (203.0.113.5)", "203.0.113.5", "[10.0.0.9]"],
    ["qmail, given a literal as HELO", "unknown (HELO [10.0.0.9]) (203.0.113.5)", "203.0.113.5", "[10.0.0.9]"],
  ]) {
    it(`reads ${name}`, () => {
      const forged = `forged.example (forged.example [198.51.100.66])${by}`;
      expect(source(`from ${from}${by}`, forged)).to.deep.equal({ ...peer, ip, helo, port, tls: null, oddities: [] });
    });
  }

  it("walks down through trusted hops and content filters, and no further", () => {
    const { ip, tls } = source(
      `from localhost (localhost [127.0.0.1])${by}`,
      "by 2002:a05:6a10:1234 with SMTP id x",
      `from edge (edge [10.0.0.2])${by}`,
      `from out (out [203.0.113.5]) (using TLSv1.2 with cipher X)${by}`,
      `from inner (inner [10.0.0.3])${by}`,
      `from forged (forged [198.51.100.66])${by}`,
    );
    expect({ ip, tls }).to.deep.equal({ ip: "203.0.113.5", tls: "TLSv1.2" });
  });

  it("believes nothing from an untrusted peer, below an unreadable field, or in the body", () => {
    const field = `from out (out [203.0.113.5])${by}`;
    expect(sourceBehindRelays(mail(field), peer, () => false)).to.equal(peer);
    expect(source(`from somewhere${by}`, field)).to.equal(peer);
    expect(source(`from [10.0.0.9] (helo=x@ptr [203.0.113.5])${by}`, field)).to.equal(peer);
    expect(sourceBehindRelays(Buffer.from(`Subject: x\n\nReceived: ${field}\r\n\r\n`), peer, trusted)).to.equal(peer);
  });

  it("finds the real address whatever the HELO", () => {
    const pieces = fc.constantFrom("[10.0.0.9]", "10.0.0.9", "helo=", "by", "[", "]", ":", "IPv6:", "@", "x");
    fc.assert(
      fc.property(fc.string({ unit: pieces, minLength: 1 }), (helo) =>
        [
          `${helo} (unknown [203.0.113.5])`,
          `${helo} (203.0.113.5)`,
          `[203.0.113.5] (helo=${helo})`,
          `ptr ([203.0.113.5] helo=${helo})`,
          `unknown (HELO ${helo}) (203.0.113.5)`,
        ].every((from) => source(`from ${from}${by}`).ip === "203.0.113.5"),
      ),
      { seed: 1, numRuns: 3000 },
    );
  });
});
