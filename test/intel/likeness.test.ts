import { expect } from "chai";
import { bodies, generator, lookalikes } from "./generated-campaigns.ts";
import { fileOf, lures, openIntel } from "./support.ts";

describe("which messages are one campaign", () => {
  /** Resolves with each message's campaign, or null. */
  async function campaignsOf(messages) {
    const intel = await openIntel();
    await intel.receive(messages.map((each) => ({ text: " ", scores: {}, ...each })));
    const ids = intel.emails().map((each) => each.campaign_id);
    await intel.close();
    return ids;
  }
  const largest = (ids) => Math.max(...ids.map((id) => ids.filter((other) => id && other === id).length));

  const { campaign, paddings } = generator(2027);
  const paragraphs = [...Object.keys(lures), "japanese"];
  const oneLiners = Object.keys(bodies).filter((body) => !paragraphs.includes(body));
  for (const [kind, chosen, least] of [
    ["a paragraph", paragraphs, 0.99],
    ["a line or two", oneLiners, 0.85],
  ]) {
    it(`keeps ${kind} together through personalisation and padding`, async () => {
      const size = 20;
      let together = 0;
      let all = 0;
      for (const padding of paddings) {
        for (const rotating of ["nothing", "links", "subjects"]) {
          const ids = await campaignsOf(chosen.flatMap((body) => campaign(body, padding, rotating, size)));
          const runs = chosen.map((_, at) => ids.slice(at * size, (at + 1) * size));
          const perRun = runs.flatMap((run) => [...new Set(run.filter(Boolean))]);
          expect(perRun, "no campaign holds two mailings").to.eql([...new Set(perRun)]);
          together += runs.reduce((sum, run) => sum + largest(run), 0);
          all += ids.length;
        }
      }
      console.log(`      ${together} of ${all} in their mailing's largest campaign`);
      expect(together / all).to.be.at.least(least);
    });
  }

  for (const [name, messages] of lookalikes) {
    it(`keeps apart different mail with ${name}`, async () =>
      expect((await campaignsOf(messages)).filter(Boolean)).to.be.empty);
  }

  it("goes by the file where there is no text, and not by a logo", async () => {
    const [scan, logo] = [fileOf("scan"), fileOf("logo", { inline: true })];
    const messages = [
      { subject: "Scan 1", files: [scan] },
      { subject: "Document", files: [scan] },
      { subject: "Scan 2", files: [fileOf("other")] },
      { subject: "Hello", text: lures.loan, files: [logo] },
      { subject: "Hello", text: lures.estate, files: [logo] },
      { subject: "" },
      { subject: "" },
    ];
    expect(await campaignsOf(messages)).to.eql([1, 1, null, null, null, null, null]);
  });
});
