import { expect } from "chai";
import fc from "fast-check";
import { alertOf } from "../../../src/events/chat/alert.ts";
import { chatContent } from "../../../src/events/chat/formats.ts";
import { harmless } from "../../../src/events/chat/text.ts";
import { payloadOf } from "../../../src/events/payload.ts";
import { db } from "../../../src/store/sql.ts";
import { cleanUp, openEvents } from "../harness.ts";

const hostile = "<!channel> @everyone ``` [pay](https://evil.example/x) & <at>all</at>\r\nfor trap@honey.test\u202e";
const link = "https://sundew.test/console/emails/em_0000000001";

describe("chat formats", () => {
  let core;
  let alert;
  const render = (format, what = alert) => chatContent(format, what, "https://sundew.test");

  before(async () => {
    core = await openEvents();
    await core.addWebhook("https://chat.test", { events: ["threat.detected"] });
    await core.capture({ subject: hostile, from: "x@evil.example", scores: { phishing: 91 }, country: "NL" });
    alert = alertOf(core.store, payloadOf(core.store.get(db.selectFrom("events").selectAll())));
  });
  after(cleanUp);

  for (const format of ["slack", "teams", "discord", "ntfy"]) {
    it(`${format} has the facts and the console's link, but no other link and no honeypot address`, () => {
      const all = JSON.stringify(render(format));
      for (const part of ["Threat detected: phishing, score 91", "evil[.]example", "203[.]0[.]113[.]7 (NL)", link]) {
        expect(all).to.include(part);
      }
      expect(all).not.to.match(/evil\.example|honey\W+test|trap\W*@|\u202e/);
    });
  }

  it("slack escapes its three control characters, in plain text, with no unfurling", () => {
    const message = JSON.parse(render("slack").body);
    expect(message).to.include({ text: alert.title, unfurl_links: false, unfurl_media: false });
    expect(message.blocks[1].text.type).to.equal("plain_text");
    expect(message.blocks[1].text.text).to.include("&lt;!channel&gt;").and.include("&amp;").and.not.match(/[<>]/);
  });

  it("teams puts mail's text only in TextRuns, which read no Markdown", () => {
    const [{ contentType, content }] = JSON.parse(render("teams").body).attachments;
    expect(contentType).to.equal("application/vnd.microsoft.card.adaptive");
    expect(content.body.filter((block) => block.type === "TextBlock").map((block) => block.text)).to.eql([alert.title]);
    expect(content.body.slice(1).map((block) => block.inlines)).to.eql(
      alert.lines.map((text) => [{ type: "TextRun", text }]),
    );
  });

  it("discord keeps mail's text inside one code block, with mentions and embeds off", () => {
    const { body, query } = render("discord");
    const { content, ...rest } = JSON.parse(body);
    expect([rest, query]).to.eql([{ allowed_mentions: { parse: [] }, flags: 4 }, { wait: "true" }]);
    expect(content.match(/`/g)).to.have.length(6);
    expect(content.split("```")[1]).to.include("@everyone");
  });

  it("ntfy has only Sundew's own words in its headers", () => {
    expect(render("ntfy").headers).to.include({ title: alert.title, priority: "4", click: link });
  });

  it("stays within each service's limits, whatever the text", () => {
    const runs = fc.tuple(
      fc.string({ unit: "binary", minLength: 1, maxLength: 3 }),
      fc.constantFrom("", "&", "😀", "."),
    );
    const text = runs.map(([start, unit]) => start + (unit || start).repeat(3000));
    fc.assert(
      fc.property(fc.array(text, { minLength: 1, maxLength: 7 }), (texts) => {
        const long = { ...alert, lines: texts.map((each) => `Subject: ${harmless(core.store, each)}`) };
        expect(long.lines.join("")).not.to.match(/[\p{Cc}\p{Cs}]/u);
        expect(JSON.parse(render("slack", long).body).blocks[1].text.text.length).to.be.within(1, 3000);
        expect(JSON.parse(render("discord", long).body).content.length).to.be.at.most(2000);
        expect(Buffer.byteLength(render("ntfy", long).body)).to.be.within(1, 4095);
        expect(Buffer.byteLength(render("teams", long).body)).to.be.below(28_000);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  it("masks a honeypot address in any of its forms", () => {
    for (const text of [
      "TRAP+x@Honey.Test",
      "bounce-trap=honey.test@esp.example",
      "u=trap%40honey.test",
      "tr\u200bap@hon\u200bey.test",
    ]) {
      expect(harmless(core.store, text), text).not.to.match(/trap|honey\W+test/i);
    }
  });
});
