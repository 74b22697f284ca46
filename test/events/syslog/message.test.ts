import { expect } from "chai";
import fc from "fast-check";
import { settingsWith } from "../../../src/config/load.ts";
import { version } from "../../../src/config/package.ts";
import { syslogFormatter } from "../../../src/events/syslog/message.ts";

const email = {
  id: "em_1",
  honeypot_id: "hp_2",
  campaign_id: null,
  recipients: ["trap@honey.test"],
  subject: "Lunch",
  from: "a@b.test",
  size: 900,
  threat_type: "phishing",
  threat_score: 86,
  source_ip: "192.0.2.1",
  source_port: 4000,
  country: "NL",
};
const payload = (more = {}, type = "threat.detected") => ({
  id: "evt_1",
  type,
  time: 0,
  data: JSON.stringify({ ...email, ...more }),
});
const formatter = (format, url = "tcp://log.test") =>
  syslogFormatter(settingsWith({ "syslog.url": url, "syslog.format": format, "smtp.hostname": "mx.test" }));
const bodyOf = (message) => message.slice(message.indexOf(" - ") + 3);

/** Reads an extension as a SIEM does: a key is the word before an equals sign that is not escaped. */
function extensionOf(message) {
  const extension = bodyOf(message).split("|").slice(7).join("|");
  const pairs = extension.matchAll(/(\w+)=((?:\\.|[^\\=])*?)(?= \w+=|$)/gs);
  const unescaped = (value) => value.replace(/\\(.)/g, (_, next) => ({ n: "\n", r: "\r" })[next] ?? next);
  return Object.fromEntries([...pairs].map(([, key, value]) => [key, unescaped(value)]));
}

describe("syslog messages", () => {
  it("writes the RFC 5424 header and a CEF body", () => {
    expect(formatter("cef")(payload())).to.equal(
      `<132>1 1970-01-01T00:00:00.000Z mx.test sundew ${process.pid} threat.detected - CEF:0|Sundew|Sundew|${version}|threat.detected|Threat detected|8|` +
        "rt=0 externalId=evt_1 cat=phishing src=192.0.2.1 spt=4000 suser=a@b.test duser=trap@honey.test in=900 cn1Label=threatScore cn1=86 " +
        "cs1Label=emailId cs1=em_1 cs2Label=honeypotId cs2=hp_2 cs4Label=country cs4=NL msg=Lunch",
    );
  });

  it("puts an IPv6 source in CEF's own field for it", () => {
    const fields = extensionOf(formatter("cef")(payload({ source_ip: "2001:db8::1" })));
    expect(fields).to.include({ c6a2: "2001:db8::1" }).and.not.have.property("src");
  });

  it("lets no text forge a CEF field", () => {
    const text = fc.array(fc.constantFrom(" src=6.6.6.6", "\\", "=", "|", "\n", "\r", "n", "é", " "), { minLength: 1 });
    const format = formatter("cef");
    fc.assert(
      fc.property(text, (pieces) => {
        const value = pieces.join("");
        expect(extensionOf(format(payload({ subject: value, from: value })))).to.include({
          src: "192.0.2.1",
          msg: value,
          suser: value,
        });
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("is one line within the limit, and its JSON parses, whatever the mail holds", () => {
    const text = fc.tuple(fc.string({ unit: "binary" }), fc.nat(400)).map(([start, times]) => start.repeat(times));
    fc.assert(
      fc.property(text, fc.nat(100), (subject, count) => {
        const large = payload({ subject, from: subject, recipients: Array(count).fill(subject.slice(0, 300)) });
        for (const [url, limit] of [
          ["udp://log.test", 2048],
          ["tls://log.test", 8000],
        ]) {
          const [json, cef] = [formatter("json", url)(large), formatter("cef", url)(large)];
          for (const message of [json, cef]) {
            expect(Buffer.byteLength(message)).to.be.at.most(limit);
            expect(message).not.to.match(/[\p{Cc}\p{Cs}\u2028]/u);
          }
          const { data } = JSON.parse(bodyOf(json));
          expect(data).to.include({ id: "em_1", threat_score: 86, ...(data.truncated ? {} : { subject }) });
          expect(extensionOf(cef)).to.include({ externalId: "evt_1", cs1: "em_1" });
        }
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});
