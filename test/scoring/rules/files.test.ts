import { expect } from "chai";
import { settingsWith } from "../../../src/config/load.ts";
import { parseMessage } from "../../../src/message/parse.ts";
import { noFacts } from "../../../src/scoring/facts.ts";
import { fileWeights } from "../../../src/scoring/rules/file-weights.ts";
import { fileRules } from "../../../src/scoring/rules/files.ts";
import { createScorer } from "../../../src/scoring/scorer.ts";
import { mailWith, program, zip } from "../../support/samples.ts";
import { cases } from "../../support/samples-cases.ts";

async function findings(files, text, facts = noFacts) {
  const message = await parseMessage(mailWith(files, text));
  const found = fileRules.map((rule) => [rule.code, rule.check({ message, facts })]);
  return Object.fromEntries(found.filter(([, evidence]) => evidence !== null));
}

describe("the file rules", () => {
  it("each have a weight and their cases", () => {
    const codes = fileRules.map(({ code }) => code);
    expect(Object.keys(fileWeights)).to.have.members(codes);
    expect(Object.keys(cases).map((kind) => `file_${kind}`)).to.have.members(
      codes.filter((code) => !code.startsWith("file_antivirus")),
    );
  });

  for (const [kind, { fires, quiet }] of Object.entries(cases)) {
    describe(`file_${kind}`, () => {
      for (const [name, content, text] of fires) {
        it(`fires on ${JSON.stringify(text ?? name)}`, async () => {
          expect(await findings({ [name]: content }, text)).to.have.property(`file_${kind}`);
        });
      }
      for (const [name, content, text] of quiet) {
        it(`stays quiet on ${JSON.stringify(text ?? name)}`, async () => {
          expect(await findings({ [name]: content }, text)).not.to.have.property(`file_${kind}`);
        });
      }
    });
  }

  it("make a threat of each dangerous carrier by itself, in a message whose text is harmless", async () => {
    const scorer = createScorer(settingsWith().scoring, null);
    const hints = ["risky_name", "rare_archive", "encrypted_archive", "encrypted_document"];
    const malware = fileRules.filter(({ category }) => category === "malware").map(({ code }) => code.slice(5));
    for (const kind of malware.filter((each) => each in cases && !hints.includes(each))) {
      for (const [name, content, text] of cases[kind].fires) {
        const { scores } = scorer.score(await parseMessage(mailWith({ [name]: content }, text)), noFacts);
        expect(scores.malware, `${kind}: ${name}`).to.be.at.least(50);
      }
    }
  });

  it("name the file and the way to it, with hidden characters spelled out", async () => {
    const found = await findings({ "a.zip": zip({ "b.zip": zip({ "c\u202efdp.exe": program }) }) });
    expect(found.file_executable).to.equal("a.zip > b.zip > c<U+202E>fdp.exe: a Windows program");
  });

  it("sort ClamAV's signatures into malware, phishing and spam, and make nothing of a failed scan", async () => {
    for (const [status, detail, expected] of [
      ["infected", "Win.Trojan.Agent-1", ["file_antivirus"]],
      ["infected", "Heuristics.Phishing.Email.SpoofedDomain", ["file_antivirus_phishing"]],
      ["infected", "Sanesecurity.Junk.1.UNOFFICIAL", ["file_antivirus_spam"]],
      ["failed", "The message is too large.", []],
      ["clean", null, []],
    ]) {
      const found = await findings({}, "", { ...noFacts, antivirus: { status, detail } });
      expect(Object.entries(found)).to.deep.equal(expected.map((code) => [code, detail]));
    }
  });
});
