import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { settingsWith } from "../../src/config/load.ts";
import { emailIds } from "../../src/emails/ids.ts";
import { plainMail } from "../support/mail.ts";
import { mailWith, png, zip } from "../support/samples.ts";
import { sendMail } from "../support/smtp-client.ts";
import { until } from "../support/until.ts";
import {
  expectAllKept,
  longestWait,
  MB,
  moreMail,
  number,
  report,
  seconds,
  startLoad,
  startSubject,
  TRAP,
} from "./harness.ts";

const repeatedly = (times, start, wrap) =>
  Array.from({ length: times }).reduce((inner, _, at) => wrap(inner, at), start);
const html = (body) => plainMail({ "Content-Type": "text/html", body });
const copies = (count, content, extension) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.${extension}`, content]));

const messages = {
  "A zip bomb: 5 levels of 10, over 10 MB of zeros": () =>
    mailWith({
      "a.zip": repeatedly(5, zip({ zeros: Buffer.alloc(10 * MB) }), (inner) => zip(copies(10, inner, "zip"))),
    }),
  "A gzip bomb of 10 GB": () => mailWith({ "a.gz": Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(10 * MB)))) }),
  "10,000 MIME parts": () => mailWith(copies(10_000, "text", "txt")),
  "5,000 nested multiparts": () =>
    `Subject: Deep\r\n${repeatedly(5000, "\r\ntext", (inner, at) => `Content-Type: multipart/mixed; boundary=b${at}x\r\n\r\n--b${at}x\r\n${inner}\r\n--b${at}x--`)}\r\n`,
  "2,000 nested attached messages": () =>
    repeatedly(2000, plainMail(), (inner) => `Subject: Deep\r\nContent-Type: message/rfc822\r\n\r\n${inner}`),
  "20 images that claim 60,000 × 60,000 pixels": () => mailWith(copies(20, png(60_000, 60_000), "png")),
  "HTML with 1,000,000 open tags": () => html("<table><tr><td><b>\r\n".repeat(250_000)),
  "HTML with 200,000 links": () =>
    html(Array.from({ length: 200_000 }, (_, at) => `<a href="http://h${at}.example/">x</a>`).join("\r\n")),
  "HTML with one 20 MB attribute": () => html(`<div style="${"color:rgb(((".repeat((20 * MB) / 12)}">x`),
};

describe("hostile mail", function () {
  this.timeout(120_000);
  const limit = settingsWith().analysis.timeout;

  for (const [name, build] of Object.entries(messages)) {
    it(name, async () => {
      const raw = Buffer.from(build());
      const subject = await startSubject();
      const load = startLoad(subject, { senders: 1, gapMs: 50 });
      await moreMail(load, 5);
      expect(await sendMail({ port: subject.server.smtpPort, to: TRAP, from: "hostile@sender.test", raw })).to.match(
        /^250/,
      );
      const find =
        "select id, analysis, threat_type, created_at - received_at as took from emails where envelope_from like 'hostile@%'";
      const email = await until(() => subject.rows(find)[0]);
      expect(email.analysis).to.equal("partial");
      expect(email.threat_type).not.to.equal("clean");
      expect(email.took).to.be.below(limit);

      const path = `/v1/emails/${emailIds.format(email.id)}`;
      expect((await subject.api.get(`${path}/raw`)).bytes.equals(raw), "stored unchanged").to.equal(true);
      expect((await subject.api.get(path)).status).to.equal(200);
      await expectAllKept(subject, load);
      expect([load.refused, longestWait(subject) < limit]).to.deep.equal([[], true]);
      report(
        name,
        `Stored, and \`partial\` after ${seconds(email.took)}. Other mail waited at most ${seconds(longestWait(subject))}. Memory peaked at ${number(subject.peakMemory / MB)} MB.`,
      );
    });
  }
});
