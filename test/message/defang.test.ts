import { expect } from "chai";
import fc from "fast-check";
import { LinkifyIt } from "linkify-it";
import { defang } from "../../src/message/defang.ts";

describe("defang", () => {
  for (const [text, expected] of [
    ["https://login.bank.example/a?b=c", "hxxps[://]login[.]bank[.]example/a?b=c"],
    ["HTTP://192.0.2.1:8080", "HxxP[://]192[.]0[.]2[.]1:8080"],
    ["ftp://files.example", "fxp[://]files[.]example"],
    ["steam://run", "steam[://]run"],
    ["Write to a.b@c.example.", "Write to a[.]b[@]c[.]example."],
    ["mailto:x@y tel:+15550100", "mailto[:]x[@]y tel[:]+15550100"],
    ["2001:db8::1", "2001[:]db8[:][:]1"],
    ["пример.рф evil。example evil．example", "пример[.]рф evil[.]example evil[.]example"],
  ]) {
    it(`writes ${text} as ${expected}`, () => expect(defang(text)).to.equal(expected));
  }

  for (const text of [
    "It costs 1.50. Really... at 10:30:15",
    "Tel: 555",
    "停止しました。ご確認ください。",
    "meet @ noon",
  ]) {
    it(`leaves "${text}" alone`, () => expect(defang(text)).to.equal(text));
  }

  const pieces = fc.constantFrom(..."http https :// : / . . @ [ ] www example com org 192 7 mailto é".split(" "), " ");
  const text = fc.array(fc.oneof(pieces, pieces, fc.webUrl(), fc.emailAddress(), fc.ipV4())).map((all) => all.join(""));

  it("leaves no link that a chat client would find", () => {
    const linkify = new LinkifyIt({ fuzzyLink: true, fuzzyIP: true });
    expect(linkify.match("see example.com and 192.0.2.1")).to.have.length(2);
    const hosts = (each) =>
      (linkify.match(defang(each)) ?? []).filter(({ url }) => /^(\w+:)?(\/\/|.*@)[^/]*\./.test(url));
    fc.assert(
      fc.property(text, (each) => void expect(hosts(each)).to.eql([])),
      { seed: 1, numRuns: 2000 },
    );
  });

  it("changes nothing the second time", () => {
    const one = fc.oneof(fc.webUrl(), fc.emailAddress(), fc.ipV4(), fc.ipV6());
    fc.assert(
      fc.property(one, (each) => defang(defang(each)) === defang(each)),
      { seed: 1, numRuns: 1000 },
    );
  });
});
