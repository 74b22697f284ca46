import { expect } from "chai";
import { Failure } from "../../../src/config/failure.ts";
import { settingsWith } from "../../../src/config/load.ts";
import { parseMessage } from "../../../src/message/parse.ts";
import { noFacts } from "../../../src/scoring/facts.ts";
import { type Lesson, learn } from "../../../src/scoring/model/learn.ts";
import { createScorer } from "../../../src/scoring/scorer.ts";
import { link, type Mail, rawOf, scored } from "../mail.ts";

const { scoring } = settingsWith();

async function lessons(label: Lesson["label"], mails: Mail[]): Promise<Lesson[]> {
  const scorer = createScorer(scoring, null);
  const messages = await Promise.all(mails.map((mail) => parseMessage(rawOf(mail))));
  return messages.map((message) => ({ label, example: JSON.parse(JSON.stringify(scorer.example(message, noFacts))) }));
}

const raffle = (prize: string): Mail => ({
  from: "Prize Desk <draw@tilebarn.com>",
  subject: `You have won a ${prize}`,
  html: `Congratulations, you have been selected in the staff raffle. ${link("https://quarrylane.com/draw", `Claim your ${prize}`)}`,
});
const digest = (topic: string): Mail => ({
  from: "Kiln Notes <notes@kilnnotes.com>",
  subject: `This week: ${topic}`,
  html: `Our potters compare notes on ${topic}. ${link("https://kilnnotes.com/weekly", "Read more")}`,
});
const fraud: Mail = {
  from: "Mr Ade <ade77@gmail.com>",
  text: "Dear friend, you are next of kin to the sum of 4 million dollars.",
};
const note: Mail = { subject: "Allotment", text: "The beans are up. Could you water them on Sunday?" };

describe("learning from labels", () => {
  it("clears new mail like that labelled clean", async () => {
    const learned = learn(await lessons("clean", ["kettle", "bicycle", "hamper"].map(raffle)));
    expect((await scored(raffle("radio"))).threatType).not.to.equal("clean");
    expect((await scored(raffle("radio"), learned)).threatType).to.equal("clean");
  });

  for (const label of ["spam", "phishing"] as const) {
    it(`flags new mail like that labelled ${label}, and says that it was learnt`, async () => {
      const after = await scored(
        digest("slips"),
        learn(await lessons(label, ["glazes", "wheels", "firing"].map(digest))),
      );
      expect((await scored(digest("slips"))).threatType).to.equal("clean");
      expect(after.threatType).to.equal(label);
      expect(after.findings[0]?.evidence).to.include("kilnnotes.com (learnt)");
    });
  }

  it("leaves unrelated mail alone, however one-sided the labels", async () => {
    const many = Array.from({ length: 100 }, (_, index) => `item${index.toString(26)}`);
    for (const taught of [await lessons("clean", many.map(raffle)), await lessons("spam", many.map(digest))]) {
      const learned = learn(taught);
      for (const mail of [fraud, note]) {
        expect((await scored(mail, learned)).threatScore).to.be.closeTo((await scored(mail)).threatScore, 3);
      }
    }
  });

  it("gives the same bytes for the same lessons, and changes nothing for none", async () => {
    const taught = await lessons("clean", [raffle("kettle"), fraud]);
    expect(Buffer.compare(learn(taught), learn(taught))).to.equal(0);
    expect(await scored(fraud, learn([]))).to.deep.equal(await scored(fraud));
  });

  it("refuses damaged bytes", () => {
    expect(() => createScorer(scoring, Buffer.from("SDW1 cut"))).to.throw(Failure, /sundew train/);
  });
});
