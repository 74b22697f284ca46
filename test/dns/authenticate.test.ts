import { generateKeyPairSync } from "node:crypto";
import { expect } from "chai";
import fc from "fast-check";
import { dkimSign } from "mailauth/lib/dkim/sign.js";
import { settingsWith } from "../../src/config/load.ts";
import { authenticate } from "../../src/dns/authenticate.ts";
import { createResolver } from "../../src/dns/resolver.ts";
import { unknownAuthentication } from "../../src/scoring/facts.ts";
import { startDnsStub } from "../support/dns-stub.ts";

const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
const keyRecord = { TXT: [`v=DKIM1; p=${publicKey.export({ type: "spki", format: "der" }).toString("base64")}`] };
const plain = 'From: "Bank, The" <news@bank.test>\r\nSubject: Hello\r\n\r\nYour statement.\r\n';
const elsewhere = { ip: "198.51.100.7" };

async function signed(signingDomain, more = {}) {
  const key = privateKey.export({ type: "pkcs8", format: "pem" });
  const signatureData = [{ signingDomain, selector: "s", privateKey: key, ...more }];
  return (await dkimSign(plain, { signatureData })).signatures + plain;
}

describe("authenticate", () => {
  let stub;
  beforeEach(async () => {
    stub = await startDnsStub({
      "bank.test": { TXT: ["v=spf1 ip4:203.0.113.5 ip6:2001:db8::5 -all"] },
      "_dmarc.bank.test": { TXT: ["v=DMARC1; p=reject"] },
      "s._domainkey.bank.test": keyRecord,
      "s._domainkey.other.test": keyRecord,
      "other.test": { TXT: ["v=spf1 +all"] },
      "5.113.0.203.in-addr.arpa": { PTR: ["Out.bank.test"] },
      [`5${".0".repeat(23)}.8.b.d.0.1.0.0.2.ip6.arpa`]: { PTR: ["out.bank.test"] },
      "out.bank.test": { A: ["203.0.113.5"], AAAA: ["2001:db8::5"] },
    });
  });
  afterEach(() => stub.close());

  const run = (raw, envelope = {}, settings = {}) =>
    authenticate(
      Buffer.from(raw),
      { from: "bounce@bank.test", recipients: [], ip: "203.0.113.5", helo: "out.bank.test", ...envelope },
      createResolver(settingsWith({ "dns.servers": [stub.server], "dns.timeout": "30s", ...settings }).dns),
    );

  it("passes genuine mail, over IPv4 and IPv6", async () => {
    for (const ip of ["203.0.113.5", "2001:db8::5"]) {
      expect(await run(await signed("bank.test"), { ip })).to.deep.equal({
        spf: "pass",
        dkim: "pass",
        dmarc: "pass",
        spfDomain: "bank.test",
        dkimDomains: ["bank.test"],
        dmarcPolicy: "reject",
        aligned: true,
        reverseDns: { status: "confirmed", name: "out.bank.test" },
      });
    }
  });

  it("fails a forgery, whatever its own headers claim", async () => {
    const result = await run(`Authentication-Results: mx; spf=pass; dmarc=pass\r\n${plain}`, elsewhere);
    expect(result).to.include({ spf: "fail", dkim: "none", dmarc: "fail", aligned: false });
    expect(result.reverseDns.status).to.equal("none");
  });

  it("passes forwarded mail on its signature, with bare line feeds too", async () => {
    const raw = await signed("bank.test");
    for (const each of [raw, raw.replaceAll("\r", "")]) {
      expect(await run(each, elsewhere)).to.include({ spf: "fail", dkim: "pass", dmarc: "pass" });
    }
  });

  it("fails a changed header or body, and gives no credit for a partly signed body", async () => {
    const raw = await signed("bank.test");
    for (const changed of [raw.replace("Hello", "Urgent"), `${raw}Pay here.\r\n`]) {
      expect(await run(changed, elsewhere)).to.include({ dkim: "fail", dmarc: "fail" });
    }
    const partly = await signed("bank.test", { maxBodyLength: 4 });
    expect(await run(partly, elsewhere)).to.include({ dkim: "neutral", dmarc: "fail" });
  });

  it("does not let another domain's passes vouch for the author", async () => {
    const result = await run(await signed("other.test"), { from: "x@other.test" });
    expect(result).to.include({ spf: "pass", dkim: "pass", dmarc: "fail", aligned: false });
  });

  it("sees alignment where there is no DMARC record, and checks a bounce by its HELO", async () => {
    delete stub.zone["_dmarc.bank.test"];
    const result = await run(plain, { from: "", helo: "bank.test" });
    expect(result).to.include({ spf: "pass", dmarc: "none", dmarcPolicy: null, aligned: true });
  });

  it("notes a reverse name that does not lead back", async () => {
    stub.zone["7.100.51.198.in-addr.arpa"] = { PTR: ["out.bank.test"] };
    expect((await run(plain, elsewhere)).reverseDns).to.deep.equal({ status: "unconfirmed", name: "out.bank.test" });
  });

  it("does not fail DMARC when a look-up that could have passed it failed", async () => {
    stub.zone["s._domainkey.bank.test"] = stub.zone["s._domainkey.other.test"] = "servfail";
    expect(await run(await signed("bank.test"), elsewhere)).to.include({ dkim: "unknown", dmarc: "unknown" });
    expect(await run(await signed("other.test"), elsewhere)).to.include({ dkim: "unknown", dmarc: "fail" });
  });

  it("knows nothing when DNS hangs", async () => {
    for (const name of ["*", ...Object.keys(stub.zone)]) stub.zone[name] = "hang";
    const result = await run(await signed("bank.test"), {}, { "dns.timeout": "100ms" });
    expect(result).to.deep.equal({ ...unknownAuthentication, spfDomain: "bank.test" });
  });

  it("still fails a forgery whose own domain hangs until the deadline", async () => {
    stub.zone["other.test"] = "hang";
    const result = await run(plain, { from: "x@other.test" }, { "dns.timeout": "1500ms" });
    expect(result).to.include({ spf: "unknown", dmarc: "fail" });
  });

  it("holds nothing against a private source, unless told to", async () => {
    for (const ip of ["127.0.0.1", "172.17.0.1", "fd00::1"]) {
      const result = await run(plain, { ip });
      expect(result).to.include({ spf: "unknown", dmarc: "unknown" });
      expect(result.reverseDns.status).to.equal("unknown");
    }
    const local = { ip: "127.0.0.1" };
    expect(await run(plain, local, { "dns.judge_private_sources": true })).to.include({ spf: "fail", dmarc: "fail" });
    stub.zone["bank.test"] = { TXT: ["v=spf1 -all"] };
    expect(await run(plain, local)).to.include({ spf: "fail", dmarc: "fail" });
  });

  it("bounds the look-ups and the signatures of one message", async () => {
    const names = Array.from({ length: 9 }, (_, n) => `m${n}.test`);
    stub.zone["other.test"] = { TXT: [`v=spf1 ${names.map((name) => `mx:${name}`).join(" ")} -all`] };
    for (const name of names) stub.zone[name] = { MX: names.map((host) => `${host}.${name}`) };
    const signature = (await signed("bank.test")).replace(plain, "");
    const result = await run(signature.repeat(9) + plain, { from: "x@other.test" });
    expect(result).to.include({ spf: "unknown", dkim: "permerror", dmarc: "fail" });
    expect(stub.questions.length).to.be.below(50);
  });

  it("asks nothing when DNS is off", async () => {
    expect(await run(plain, {}, { "dns.enabled": false })).to.equal(unknownAuthentication);
    expect(stub.questions).to.deep.equal([]);
  });

  it("keeps the SPF result whatever is done to the message", async () => {
    const raw = await signed("bank.test");
    await fc.assert(
      fc.asyncProperty(fc.nat(raw.length), fc.nat(40), fc.string({ unit: "binary-ascii" }), async (at, cut, junk) => {
        expect((await run(raw.slice(0, at) + junk + raw.slice(at + cut))).spf).to.equal("pass");
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});
