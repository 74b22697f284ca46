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

  /** Resolves with how many messages are in the largest campaign of their mailing, and how many there are. */
  async function togetherness(chosen) {
    const size = 20;
    const counts = { together: 0, all: 0 };
    for (const padding of paddings) {
      for (const rotating of ["nothing", "links", "subjects"]) {
        const ids = await campaignsOf(chosen.flatMap((body) => campaign(body, padding, rotating, size)));
        const runs = chosen.map((_, at) => ids.slice(at * size, (at + 1) * size));
        const perRun = runs.flatMap((run) => [...new Set(run.filter(Boolean))]);
        expect(perRun, "no campaign holds two mailings").to.eql([...new Set(perRun)]);
        counts.together += runs.reduce((sum, run) => sum + largest(run), 0);
        counts.all += ids.length;
      }
    }
    return counts;
  }

  it("keeps 95% of a mailing together through personalisation and padding", async () => {
    const [long, short] = [await togetherness(paragraphs), await togetherness(oneLiners)];
    console.log(`      a paragraph: ${long.together} of ${long.all}; a line or two: ${short.together} of ${short.all}`);
    expect(long.together / long.all).to.be.at.least(0.99);
    expect((long.together + short.together) / (long.all + short.all)).to.be.at.least(0.95);
  }).timeout(180_000);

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
