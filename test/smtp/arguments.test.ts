import { expect } from "chai";
import fc from "fast-check";
import { parseHelo, parsePath } from "../../src/smtp/arguments.ts";

describe("command arguments", () => {
  for (const [argument, address, oddities = [], size = 0] of [
    ["FROM:<a@b.test>SIZE=5", "a@b.test", [], 5],
    ["from : <a@b.test>  body=7bit  size=12", "a@b.test", [], 12],
    ["FROM:<a@b.test> SIZE=big", "a@b.test"],
    ["FROM:<SIZE=9@b.test>", "SIZE=9@b.test"],
    ['FROM:<"a> \\"b"@c.test>', '"a> \\"b"@c.test'],
    ["FROM:<a@[192.0.2.1]>", "a@[192.0.2.1]"],
    ["FROM:<a@[IPv6:2001:db8::1]>", "a@[IPv6:2001:db8::1]"],
    ["FROM:<A@xn--bcher-kva.test>", "A@xn--bcher-kva.test"],
    ["FROM:", "", ["bare_address"]],
    ["FROM:a@b.test AUTH=<> SIZE=7", "a@b.test", ["bare_address"], 7],
    ["FROM:root", "root", ["bare_address", "malformed_address"]],
    ["FROM:Ann Lee <a@b.test> SIZE=3", "a@b.test", ["malformed_address"], 3],
    ["FROM:<<a@b.test>>", "a@b.test", ["malformed_address"]],
    ["FROM:<a@b.test", "a@b.test", ["malformed_address"]],
    ["FROM:<a.@b.test>", "a.@b.test", ["malformed_address"]],
    ["FROM:<a@b@c.test>", "a@b@c.test", ["malformed_address"]],
    ["FROM:<a\x1b[2J@b.test>", "a\ufffd[2J@b.test", ["malformed_address"]],
  ] as const) {
    it(`reads ${JSON.stringify(argument)}`, () => {
      expect(parsePath("FROM", argument)).to.deep.equal({ address, oddities, size });
    });
  }

  it("needs the right keyword", () => {
    for (const argument of ["", "FROM", "TO:<a@b.test>"]) expect(parsePath("FROM", argument)).to.equal(null);
  });

  it("tells a domain or an address literal from other greetings", () => {
    for (const name of ["mx.b.test", "localhost", "[192.0.2.1]", "[IPv6:::1]"]) {
      expect(parseHelo(name)).to.deep.equal({ name, oddity: null });
    }
    for (const name of ["192.0.2.1", "[nowhere]", "a..test", "-a.test", "MY_PC", "two words"]) {
      expect(parseHelo(name)).to.deep.equal({ name, oddity: "invalid_helo" });
    }
  });

  it("accepts any well-formed address as it is", () => {
    const property = fc.property(fc.emailAddress(), fc.nat(), (address, size) => {
      expect(parsePath("TO", `TO:<${address}> SIZE=${size}`)).to.deep.equal({ address, size, oddities: [] });
    });
    fc.assert(property, { seed: 412, numRuns: 500 });
  });

  it("turns any input into text without control characters", () => {
    const unit = fc.constantFrom(...'<>"\\@:,=.[] a1\t\r\0\x1b\x85é😀', "SIZE=", "IPv6:");
    const property = fc.property(fc.string({ unit, maxLength: 300, size: "medium" }), (text) => {
      const [path, helo] = [parsePath("FROM", `FROM:${text}`), parseHelo(text.repeat(10))];
      expect(path.address + helo.name).not.to.match(/[\p{Cc}\p{Cs}]/u);
      expect(path.size).to.be.at.least(0);
      expect(helo.name.length).to.be.at.most(255);
    });
    fc.assert(property, { seed: 412, numRuns: 5000 });
  });
});
