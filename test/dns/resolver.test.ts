import { expect } from "chai";
import { settingsWith } from "../../src/config/load.ts";
import { createResolver, isAbsent } from "../../src/dns/resolver.ts";
import { startDnsStub } from "../support/dns-stub.ts";

describe("createResolver", () => {
  let stub;
  let clock;
  const resolver = (more = {}) =>
    createResolver(settingsWith({ "dns.servers": [stub.server], "dns.timeout": "30s", ...more }).dns, () => clock);
  beforeEach(async () => {
    clock = 0;
    stub = await startDnsStub({ "a.test": { TXT: ["one"] }, "broken.test": "servfail" });
  });
  afterEach(() => stub.close());

  it("asks an equal question once, until its answer is stale", async () => {
    const { resolve } = resolver();
    await Promise.all([resolve("a.test", "TXT"), resolve("A.test", "TXT")]);
    stub.zone["a.test"] = { TXT: ["two"] };
    expect(await resolve("a.test", "TXT")).to.deep.equal([["one"]]);
    expect(stub.questions).to.deep.equal(["TXT a.test"]);
    clock += 300_001;
    expect(await resolve("a.test", "TXT")).to.deep.equal([["two"]]);
  });

  it("tells absence from failure, and forgets a failure sooner", async () => {
    const { resolve } = resolver();
    expect(await resolve("none.test", "TXT").catch(isAbsent)).to.equal(true);
    expect(await resolve("broken.test", "TXT").catch(isAbsent)).to.equal(false);
    stub.zone["none.test"] = stub.zone["broken.test"] = { TXT: ["back"] };
    clock += 5001;
    expect(await resolve("none.test", "TXT").catch(isAbsent)).to.equal(true);
    expect(await resolve("broken.test", "TXT")).to.deep.equal([["back"]]);
  });

  it("drops the oldest answers when it is full", async () => {
    const { resolve } = resolver();
    stub.zone["*"] = { TXT: ["x".repeat(400)] };
    for (let n = 0; n < 2500; n++) await resolve(`${n}.test`, "TXT");
    stub.questions.length = 0;
    await resolve("2499.test", "TXT");
    await resolve("0.test", "TXT");
    expect(stub.questions).to.deep.equal(["TXT 0.test"]);
  });

  it("asks nothing when DNS is off", async () => {
    expect(await resolver({ "dns.enabled": false }).resolve("a.test", "TXT").catch(String)).to.contain("dns.enabled");
    expect(stub.questions).to.deep.equal([]);
  });

  it("takes only addresses as servers", () => {
    expect(settingsWith({ "dns.servers": "::1, [::1]:53, 127.0.0.1" }).dns.servers).to.have.length(3);
    for (const server of ["dns.example", "127.0.0.1:0", "127.0.0.1:70000"]) {
      expect(() => settingsWith({ "dns.servers": [server] })).to.throw("an IP address");
    }
  });
});
