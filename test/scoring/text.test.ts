import { expect } from "chai";
import fc from "fast-check";
import { fold } from "../../src/scoring/text/fold.ts";
import { phraseFinder } from "../../src/scoring/text/phrases.ts";

describe("folded text", () => {
  it("drops case, accents, styling, invisible characters and stand-in letters", () => {
    expect(fold("Vér\u200bify_your 𝗔𝗖𝗖𝗢𝗨𝗡𝗧, P\u0430yPal™ Ｎｏｗ!")).to.equal(" verify your account paypal now ");
  });

  it("leaves other alphabets readable", () => {
    expect(fold("Привет, パスワード 계정")).to.equal(" привет パスワード 계정 ");
  });
});

describe("the phrase finder", () => {
  it("matches whole words, starred beginnings, and anywhere in Japanese", () => {
    const find = phraseFinder([
      ["act now", 1],
      ["urgent*", 2],
      ["至急", 3],
      ["amazon", 4],
    ]);
    const found = (text: string) => find(fold(text)).map(({ value }) => value);
    expect(found("Act now, urgently! 大至急Amazonへ")).to.deep.equal([1, 2, 3, 4]);
    expect(found("Contact now, act nowhere, insurgent amazonian")).to.deep.equal([]);
  });

  it("finds what a plain search finds", () => {
    const words = (maxLength: number) =>
      fc.array(fc.constantFrom("a", "ab", "b", "ba"), { minLength: 1, maxLength }).map((all) => all.join(" "));
    const property = fc.property(fc.array(words(3)), words(12), (phrases, text) => {
      const found = phraseFinder(phrases.map((phrase) => [phrase, phrase] as const))(fold(text)).map(
        ({ value }) => value,
      );
      expect(new Set(found)).to.deep.equal(new Set(phrases.filter((phrase) => ` ${text} `.includes(` ${phrase} `))));
    });
    fc.assert(property, { seed: 5, numRuns: 100 });
  });
});
