import { domainToASCII } from "node:url";
import { expect } from "chai";
import fc from "fast-check";
import { parseHoneypotAddress } from "../../src/honeypots/address.ts";
import { matchRecipient } from "../../src/honeypots/match.ts";
import { addHoneypot, openTestCore } from "../support/core.ts";

describe("address matching", () => {
  const domains = ["honey.test", "bücher.test", "пример.test", "all.test"];
  const locals = ["sales", "sales+eu", "josé", "a.b"];
  const ids = new Map();
  let core;
  const match = (recipient) => matchRecipient(core.store, recipient);

  before(async () => {
    core = openTestCore();
    for (const address of [...domains.flatMap((domain) => locals.map((local) => `${local}@${domain}`)), "*@all.test"]) {
      ids.set(address, await addHoneypot(core, address));
    }
  });
  after(() => core.close());

  it("finds the same honeypot under every spelling, and no other", () => {
    const spelling = fc.record({
      local: fc.constantFrom(...locals, "nobody", "salesx", "sale"),
      domain: fc.constantFrom(...domains, "other.test", "sub.honey.test", "sub.all.test"),
      tag: fc.constantFrom("", "+", "+x", "+x+y", "+europe"),
      upper: fc.array(fc.boolean(), { minLength: 8, maxLength: 8 }),
      form: fc.constantFrom("NFC", "NFD"),
      punycode: fc.boolean(),
      quoted: fc.boolean(),
      rooted: fc.boolean(),
    });
    fc.assert(
      fc.property(spelling, ({ local, domain, tag, upper, form, punycode, quoted, rooted }) => {
        const written = `${quoted ? `"${local}${tag}"` : local + tag}@${punycode ? domainToASCII(domain) : domain}${rooted ? "." : ""}`;
        const recipient = [...written.normalize(form)]
          .map((each, at) => (upper[at % 8] ? each.toUpperCase() : each))
          .join("");
        const id = ids.get(`${local}@${domain}`) ?? ids.get(`*@${domain}`);
        const otherwise = { kind: domains.includes(domain) ? "unknown" : "foreign" };
        expect(match(recipient)).to.eql(id ? { kind: "honeypot", id, status: "active" } : otherwise);
      }),
      { seed: 3, numRuns: 2000 },
    );
  });

  it("gives an answer for any text, and never a honeypot outside its domain", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), (text) => {
        expect(match(`${text}@other.test`).kind).to.equal("foreign");
        expect(match(`${text}@all.test`).kind).to.equal(text === "" ? "foreign" : "honeypot");
      }),
      { seed: 4, numRuns: 500 },
    );
    for (const trick of [
      "sales@honey.test/x",
      "sales@hone%79.test",
      "sales@honey.test:25",
      "sales@honey.test@x.test",
    ]) {
      expect(match(trick).kind, trick).to.equal("foreign");
    }
  });

  it("keeps the postmaster of a honeypot domain apart, also from a catch-all", () => {
    expect(match("PostMaster@all.test")).to.eql({ kind: "postmaster", domain: "all.test" });
    expect(match("Postmaster")).to.eql({ kind: "postmaster", domain: "honey.test" });
    expect(match("postmaster@other.test").kind).to.equal("foreign");
  });

  it("lets a honeypot have only an address that mail programs can write to", () => {
    for (const bad of [
      "a",
      "@x.test",
      "a@",
      "a@test",
      "a b@x.test",
      "a..b@x.test",
      "a@x..test",
      "a@1.2.3.4",
      "<a@x.test>",
    ]) {
      expect(parseHoneypotAddress(bad), bad).to.equal(null);
    }
    expect(parseHoneypotAddress("O'Neil@Bücher.test")).to.eql({ local: "o'neil", domain: "xn--bcher-kva.test" });
  });
});
