import { expect } from "chai";
import fc from "fast-check";
import { Failure } from "../../src/config/failure.ts";
import { settingsWith } from "../../src/config/load.ts";
import { parseMessage } from "../../src/message/parse.ts";
import { checkScoringSettings } from "../../src/scoring/check-settings.ts";
import { noFacts } from "../../src/scoring/facts.ts";
import { createScorer } from "../../src/scoring/scorer.ts";
import { link, type Mail, rawOf, scored } from "./mail.ts";

// None of these texts is among the training examples.
const alert = (url: string) =>
  `<p>There was a sign-in to your account from a browser that we have not seen. If it wasn't you, secure your account now.</p>${link(url, "Review activity")}`;
const phishing: Mail = {
  from: "PayPal <alerts@tilebarn.com>",
  subject: "Unusual sign-in",
  html: alert("https://x1.pages.dev/in"),
};
const spam: Mail = {
  from: "Mrs Grace <grace4410@gmail.com>",
  subject: "URGENT REPLY",
  headers: ["Reply-To: barrister9@yahoo.com"],
  text: "Dear friend, my late husband left the sum of 7.5 million dollars with a bank. Send your full name to get 40%.",
};
const wanted: Mail[] = [
  { from: "PayPal <service@paypal.com>", subject: "Unusual sign-in", html: alert("https://www.paypal.com/activity") },
  {
    from: "Tilebarn <hi@tilebarn.com>",
    subject: "Choose a new password",
    html: `Forgot it? No problem. ${link("https://tilebarn.com/r/1", "Set a password")} If you didn't ask for this, ignore it.`,
  },
  {
    from: "Tilebarn <hi@tilebarn.com>",
    subject: "Order 5512 has shipped",
    html: `Your tiles arrive on Friday. Order total $84.00. ${link("https://tilebarn.com/o/1", "Track it")}`,
  },
  { from: "sender@load.test", subject: "hello", text: "hello there" },
  { from: "sender@load.test", subject: "Load test 1812", text: "Message 1812 of the run." },
  { from: "Bob <bob@example.com>", subject: "Test", text: "Just a test" },
  { from: "Jo Park <jopark88@gmail.com>", subject: "hello", text: "Are we still on for tennis?" },
  { from: "uwe@web.de", subject: "Morgen", text: "Ich komme etwas später, fangt schon an." },
  { from: "yuki@example.jp", subject: "来週の予定", text: "火曜日の午後は空いていますか。" },
];

const scorer = createScorer(settingsWith().scoring, null);

describe("the scorer", () => {
  it("tells phishing from spam, and quotes what weighed most", async () => {
    const [forged, fraud] = [await scored(phishing), await scored(spam)];
    expect([forged.threatType, fraud.threatType]).to.deep.equal(["phishing", "spam"]);
    expect(fraud.findings.find(({ code }) => code === "model_spam")?.evidence).to.match(
      /"(?:million|husband|urgent|friend|dollars|reply)"/,
    );
  });

  for (const mail of wanted) {
    it(`leaves "${mail.subject}" from ${mail.from} clean, from a file or from a client on loopback`, async () => {
      const loopback = { envelope: { ip: "127.0.0.1", helo: "load.test", from: "sender@load.test" } };
      const dns = { spf: "none", dkim: "none", dmarc: "none", reverseDns: { status: "none", name: null } } as const;
      const fromFile = await scored(mail);
      expect(fromFile.threatScore).to.be.below(40);
      expect((await scored({ ...mail, ...loopback, authentication: dns })).scores).to.deep.equal(fromFile.scores);
    });
  }

  it("flags a brand's own words when DMARC says that the brand did not send them", async () => {
    const authentication = { spf: "fail", dmarc: "fail", dmarcPolicy: "reject" } as const;
    expect((await scored({ ...wanted[0], authentication })).threatType).to.equal("phishing");
    expect((await scored({ ...wanted[0], authentication, envelope: { ip: "10.1.1.1" } })).threatType).to.equal("clean");
  });

  it("gives no credit for passing authentication, or for verdict headers", async () => {
    const headers = ["Authentication-Results: mx; spf=pass; dkim=pass", "X-Spam-Status: No, score=-9"];
    const passing = await scored({
      ...phishing,
      headers,
      authentication: { spf: "pass", dkim: "pass", dmarc: "pass", aligned: true },
    });
    expect(passing.scores).to.deep.equal((await scored({ ...phishing, authentication: {} })).scores);
  });

  it("scores CRLF and LF mail alike", async () => {
    for (const raw of [phishing, spam, ...wanted].map(rawOf)) {
      const crlf = await parseMessage(Buffer.from(raw.toString().replaceAll("\n", "\r\n")));
      expect(scorer.score(crlf, noFacts)).to.deep.equal(scorer.score(await parseMessage(raw), noFacts));
    }
  });

  it("raises a message to the score of one attached to it", async () => {
    const head =
      "From: ann@orchard.org\nSubject: Look\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee you.\n--b\nContent-Type: message/rfc822\n\n";
    const { scores, findings } = scorer.score(
      await parseMessage(Buffer.from(`${head}${rawOf(phishing)}\n--b--\n`)),
      noFacts,
    );
    expect(scores.phishing).to.equal((await scored(phishing)).scores.phishing);
    expect(findings[0]).to.include({ code: "attached_threat", category: "phishing" });
  });

  it("names the limit that made an analysis partial", async () => {
    const { complete, findings } = await scored({ text: "word\n".repeat(220_000) });
    expect(complete).to.equal(false);
    expect(findings.at(-1)).to.include({ code: "analysis_partial", points: 0, evidence: "body length" });
  });

  it("gives whole scores from 0 to 100, and findings that add up to any of 25 or more", async () => {
    const piece = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("verify your account ", "you have won ", link("http://203.0.113.9/"), "<p>", "\ud835"),
    );
    const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));
    const property = fc.asyncProperty(text, text, text, async (name, subject, html) => {
      const { scores, findings } = await scored({ from: `${name} <a@tilebarn.com>`, subject, html });
      for (const score of Object.values(scores)) expect(score).to.be.within(0, 100).and.satisfy(Number.isInteger);
      for (const [category, score] of Object.entries(scores)) {
        const sum = findings.reduce((total, each) => total + (each.category === category ? each.points : 0), 0);
        if (score >= 25) expect(Math.min(100, sum)).to.equal(score);
      }
      for (const { evidence } of findings) expect(evidence).to.match(/^[^\p{Cc}\p{Cs}]{1,301}$/u);
    });
    await fc.assert(property, { seed: 3, numRuns: 150 });
  });
});

describe("scoring settings", () => {
  const rule = { name: "tennis", field: "text", pattern: "ten+is", points: 60 };
  const tennis = { text: "Anyone for TENNIS?" };

  it("change a rule's points, or turn it off", async () => {
    const mail = { subject: "Re: lunch" };
    const raised = await scored({ ...mail, settings: { "scoring.weights": { sender_invented_reply: 70 } } });
    expect(raised.threatType).to.equal("spam");
    const off = await scored({ ...mail, settings: { "scoring.weights": { sender_invented_reply: 0 } } });
    expect(off.codes).not.to.include("sender_invented_reply");
  });

  for (const category of ["spam", "phishing", "malware"]) {
    it(`add a custom ${category} rule`, async () => {
      const { threatType, findings } = await scored({
        ...tennis,
        settings: { "scoring.custom_rules": [{ ...rule, category }] },
      });
      expect(threatType).to.equal(category);
      expect(findings[0]).to.include({ code: "custom_tennis", points: 60, evidence: "text: TENNIS" });
    });
  }

  it("let a rule with negative points clear a sender", async () => {
    const allow = { name: "drill", field: "header:X-Drill", pattern: "^yes$", points: -100 };
    const { threatType } = await scored({
      ...phishing,
      headers: ["X-Drill: yes"],
      settings: { "scoring.custom_rules": [allow] },
    });
    expect(threatType).to.equal("clean");
  });

  it("run a pattern that would stall a backtracking engine", async () => {
    const { codes } = await scored({
      text: `${"a".repeat(5000)}!`,
      settings: { "scoring.custom_rules": [{ ...rule, pattern: "^(a+)+$" }] },
    });
    expect(codes).not.to.include("custom_tennis");
  });

  const mistakes: [Record<string, unknown>, RegExp][] = [
    [{ "scoring.weights": { link_shortner: 5 } }, /"link_shortner"/],
    [{ "scoring.custom_rules": [{ ...rule, pattern: "(" }] }, /tennis: the pattern is not valid/],
    [{ "scoring.custom_rules": [{ ...rule, field: "constructor" }] }, /tennis: the field must be .*subject/],
    [{ "scoring.custom_rules": [rule, rule] }, /two rules have this name/],
  ];
  for (const [settings, message] of mistakes) {
    it(`refuse ${JSON.stringify(settings).slice(0, 80)}`, () => {
      expect(() => checkScoringSettings(settingsWith(settings).scoring)).to.throw(Failure, message);
    });
  }
});
