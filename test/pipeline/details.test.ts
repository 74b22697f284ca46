import { expect } from "chai";
import { packDetails, unpackDetails } from "../../src/pipeline/details.ts";

describe("stored details", () => {
  it("come back as they went in", () => {
    const link = {
      url: "https://a.test/",
      target: "https://a.test/",
      host: "a.test",
      domain: null,
      text: "A",
      source: "qr",
    };
    const details = {
      verdict: {
        scores: { spam: 1, phishing: 2, malware: 3 },
        findings: [{ code: "c", category: "spam", points: 4, description: "d", evidence: "e" }],
        complete: true,
      },
      links: [link, { ...link, target: "https://b.test/", domain: "b.test" }],
      bounce: false,
      authentication: {
        spf: "pass",
        dkim: "fail",
        dmarc: "none",
        spfDomain: "s.test",
        dkimDomains: ["k.test"],
        dmarcPolicy: "reject",
        aligned: true,
        reverseDns: { status: "confirmed", name: "r.test" },
      },
      antivirus: { status: "infected", detail: "Signature" },
    };
    expect(unpackDetails(packDetails(details))).to.eql(details);
  });
});
