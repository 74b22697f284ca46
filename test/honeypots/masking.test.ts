import { expect } from "chai";
import fc from "fast-check";
import { createMasker, maskerFor } from "../../src/honeypots/masking.ts";
import { db } from "../../src/store/sql.ts";
import { openIntel } from "../intel/support.ts";

const encode = (encoding) => (text) => Buffer.from(text).toString(encoding);
const encodings = {
  plain: (text) => text,
  upper: (text) => text.toUpperCase(),
  url: encodeURIComponent,
  urlTwice: (text) => encodeURIComponent(encodeURIComponent(text)),
  everyByte: (text) => encode("hex")(text).replace(/../g, "%$&"),
  entities: (text) => text.replace(/./g, (character) => `&#${character.charCodeAt(0)};`),
  base64: encode("base64"),
  base64url: encode("base64url"),
  escapedBase64: (text) => encodeURIComponent(encode("base64")(text)),
  base64OfUrl: (text) => encode("base64")(encodeURIComponent(text)),
  hex: encode("hex"),
};

describe("masking", () => {
  const { mask, reveals } = maskerFor(["honey.test", "xn--bcher-kva.test"]);

  it("takes out the address and no more", () => {
    expect(mask("Hello <anna+x@honey.test>, from bob@shop.example.")).to.equal(
      "Hello <[honeypot]>, from bob@shop.example.",
    );
    expect(mask("https://a.example/x?u=anna%40honey.test&id=7")).to.equal("https://a.example/x?u=[honeypot]&id=7");
    expect(mask("https://a.example/x#YW5uYUBob25leS50ZXN0")).to.equal("https://a.example/x#[honeypot]");
    expect(mask("für anna@bücher.test.")).to.equal("für [honeypot].");
    expect(mask("bounce-anna=honey.test@esp.example")).to.not.contain("anna");
    expect(mask("anna@honey.test")).to.equal(mask("someone.else@HONEY.test"));
  });

  it("finds each encoding at any alignment, and leaves nothing of the name", () => {
    const padding = fc.stringMatching(/^[a-z0-9]{0,7}$/);
    const property = fc.property(
      fc.constantFrom(...Object.keys(encodings)),
      padding,
      padding,
      padding,
      (name, outer, before, after) => {
        const text = `https://a.example/p/${outer}${encodings[name](`${before}:annabelle.k@honey.test:${after}`)}`;
        expect(reveals(text), text).to.equal(true);
        expect(reveals(mask(text)), mask(text)).to.equal(false);
        expect(mask(text)).to.not.match(/nabel|6e6162656c|bmFiZW|5hYmVs|uYWJlb/i);
      },
    );
    fc.assert(property, { seed: 6, numRuns: 1500 });
  });

  it("leaves other text alone", () => {
    fc.assert(
      fc.property(fc.oneof(fc.string(), fc.webUrl(), fc.base64String()), (text) => mask(text) === text),
      { seed: 6, numRuns: 500 },
    );
  });

  it("knows deleted honeypots", async () => {
    const intel = await openIntel();
    await intel.store.write((tx) => tx.run(db.deleteFrom("honeypots")));
    expect(createMasker(intel.store).reveals("trap@honey.test")).to.equal(true);
    await intel.close();
  });
});
