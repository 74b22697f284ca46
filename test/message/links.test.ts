import { expect } from "chai";
import { linksInText, resolveLinks } from "../../src/message/links.ts";

const resolve = (url: string) => resolveLinks([{ url, text: "", source: "html" }])[0];
const target = "https://end.example/a?b=1";
const escaped = encodeURIComponent(target);

describe("links", () => {
  for (const url of [
    `https://www.google.co.uk/url?sa=t&q=${escaped}`,
    "https://google.com/amp/s/end.example/a?b=1",
    `https://nam02.safelinks.protection.outlook.com/?url=${escaped}&data=1`,
    `https://urldefense.com/v3/__${target}__;!!abc$`,
    "https://urldefense.proofpoint.com/v2/url?u=https-3A__end.example_a-3Fb-3D1&d=x",
    `https://www.bing.com/ck/a?u=a1${Buffer.from(target).toString("base64url")}`,
    `https://x.r.us-east-1.awstrack.me/L0/${escaped}/1/abc`,
    `https://l.facebook.com/l.php?u=${encodeURIComponent(`https://www.google.com/url?q=${escaped}`)}`,
  ]) {
    it(`unwraps ${url.slice(0, 50)}`, () => expect(resolve(url)).to.include({ url, target, host: "end.example" }));
  }

  it("does not let an unknown site pass for the one in its query", () => {
    expect(resolve(`https://bad.example/url?q=${escaped}`)?.host).to.equal("bad.example");
    expect(resolve(`https://google.com.bad.example/url?q=${escaped}`)?.domain).to.equal("bad.example");
  });

  it("reads hosts as a browser does", () => {
    expect(resolve("HTTP://bank.example@3405803785/")).to.include({ host: "203.0.113.9", domain: null });
    expect(resolve("https://Bücher.de./")).to.include({ host: "xn--bcher-kva.de" });
    expect(resolve("https://a.shop.pages.dev/")).to.include({ domain: "shop.pages.dev" });
  });

  it("keeps only web links", () => {
    expect(["mailto:a@b.test", "javascript:x()", "#top", "http://"].map(resolve)).to.deep.equal(
      Array(4).fill(undefined),
    );
  });

  it("finds addresses in text, without the punctuation around them", () => {
    const found = linksInText("See https://a.test/x. (Or www.b.test/y), <http://c.test/z_(1)> https://d.test/。");
    expect(found.map(({ url }) => url)).to.deep.equal([
      "https://a.test/x",
      "www.b.test/y",
      "http://c.test/z_(1)",
      "https://d.test/",
    ]);
  });
});
