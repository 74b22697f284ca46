// Sound inputs, damaged at random. The readers of SMTP, PROXY headers, attached files and stored HTML are fuzzed by
// their own tests, in `npm test`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { expect } from "chai";
import fc from "fast-check";
import { Failure } from "../../src/config/failure.ts";
import { loadSettings } from "../../src/config/load.ts";
import { normaliseAddress } from "../../src/honeypots/address.ts";
import { readHoneypotSheet } from "../../src/honeypots/importing.ts";
import { parseDateRange } from "../../src/http/time.ts";
import { sourceBehindRelays } from "../../src/pipeline/relayed.ts";
import { runCli } from "../support/appliance.ts";
import { mailWithFiles, plainMail } from "../support/mail.ts";
import { scratchFolder } from "../support/scratch.ts";
import { atEnd, number, report, scaled, seed, startSubject, TRAP } from "./harness.ts";

const pieces = [
  ..."\0\r\n\t \"'\\<>()[]{}@:;,=%&#*.-+/?|!",
  "\r\n\r\n",
  "\r\n ",
  "=?utf-8?b?",
  "?=",
  "<!--",
  "&#x",
  "%00",
  "\xff",
  "\xed\xa0\x80",
  "\xe2\x80\xae",
  "1e999",
  "99999999999999999999",
  "__proto__",
  "xn--",
];
const edit = fc.record({
  at: fc.noBias(fc.nat(100_000)),
  remove: fc.nat(12),
  insert: fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 6 }), fc.constant(null)),
  times: fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 30, 1000),
});

/** Each character stands for a byte. An edit with nothing to insert repeats what it would remove. */
function damaged(samples, count, maxEdits = 6) {
  const apply = (text, { at, remove, insert, times }) => {
    const start = at % (text.length + 1);
    return (
      text.slice(0, start) + (insert ?? text.slice(start, start + remove)).repeat(times) + text.slice(start + remove)
    );
  };
  const input = fc.tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: maxEdits }));
  return fc
    .sample(input, { seed, numRuns: count })
    .map(([text, edits]) => Buffer.from(edits.reduce(apply, text), "latin1"));
}

const received =
  "Received: from mx.sender.test (mx.sender.test [IPv6:2001:db8::1]:25) (using TLSv1.3)\r\n by relay.test with ESMTPS; 1 Jan 2027 10:00 +0000\r\n";
const page = `<style>.a{display:none}</style><base href="http://0x7f.1/"><p class=a style="color:rgb(1,2,3);font-size:0px">Pay&nbsp;now</p>
<a href="https://www.google.com/url?q=https%3A%2F%2Fxn--pypal-4ve.example%2F">paypal.com</a><form action=//a.example><input type=password></form>
<meta http-equiv=refresh content="0;url=http://u:p@[::1]/"><img src="data:image/png;base64,iVBORw0KGgo=">`;
const mails = [
  received +
    plainMail({
      From: '=?iso-8859-1?q?Andr=E9?= <"a b"@b\xc3\xbccher.example>',
      Cc: "Team: a@b.test, (c) d@e.test;",
      body: "See www.example.org/a?b=c",
    }),
  plainMail({
    "Content-Type": "text/html; charset=utf-8",
    "Reply-To": "x@y.test",
    "List-Unsubscribe": "<mailto:a@b.test>",
    body: page,
  }),
  plainMail({
    "Content-Type": "text/plain; charset=shift_jis; format=flowed",
    "Content-Transfer-Encoding": "quoted-printable",
    body: "=82=A0=\r\n a \r\nb",
  }),
  plainMail({ "Content-Type": "message/rfc822", body: mailWithFiles([{ filename: "a.html", content: page }]) }),
];

describe("fuzzing", function () {
  this.timeout(180_000);

  it("of messages and mailboxes", async () => {
    const folder = scratchFolder();
    const count = scaled(5000, 200);
    const boxes = damaged(
      [mails.map((mail) => `From a@b.test Fri Jan  1 10:00:00 2027\n${mail}\n`).join("")],
      count / 20,
    );
    for (const [at, raw] of damaged(mails, count).entries()) writeFileSync(join(folder, `${at}.eml`), raw);
    for (const [at, raw] of boxes.entries()) writeFileSync(join(folder, `${at}.mbox`), raw);
    const { stdout, stderr } = await runCli(["scan", folder, "--json"]);
    const results = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const failures = results.flatMap(({ file, findings = [] }) =>
      findings.filter((finding) => finding.code === "analysis_failed").map(({ evidence }) => `${file}: ${evidence}`),
    );
    expect(failures).to.deep.equal([]);
    expect(stderr).not.to.match(/^\s+at /m);
    expect(results.length).to.be.above(count);
    report(
      `${number(count)} damaged messages and ${number(boxes.length)} damaged mbox files`,
      "No crash and no time-out in parsing or scoring.",
    );
  });

  it("of settings, lists, addresses, times and Received headers", async () => {
    const config = join(scratchFolder(), "sundew.yaml");
    const envelope = { from: "", recipients: [TRAP], ip: "127.0.0.1", port: 1, helo: "", tls: null, oddities: [] };
    const yaml =
      "smtp:\n  port: 25\n  max_message_size: 1.5 MB\n  trusted_relays: [10.0.0.0/8, '::1']\nscoring:\n  weights: &a {a: 1}\n  custom_rules:\n    - {name: a, field: subject, pattern: b+, points: 5}\nretention.max_age: 90d\n";
    const parsers = [
      [[yaml], (bytes) => [writeFileSync(config, bytes), loadSettings(config, {})]],
      [
        ['Email;Tags;Alerts;Threshold\r\n"a@b.test";x,y;yes;50\r\nAnn <c@d.test>;;no;\r\n', "a@b.test\nc@d.test\n"],
        (bytes) => readHoneypotSheet(bytes, "monitoring"),
      ],
      [['"a\\ b"+c@b\xc3\xbccher.example.'], (bytes) => normaliseAddress(String(bytes))],
      [["2027-01-01T10:00:00.5+01:00,2027-02-28", "7d"], (bytes) => parseDateRange(String(bytes))],
      [[received + received + plainMail()], (bytes) => sourceBehindRelays(bytes, envelope, (ip) => ip === envelope.ip)],
    ];
    const count = scaled(3000, 200);
    const crashes = [];
    // The YAML library makes an Error for each fault, and the TypeScript loader maps each stack, which takes seconds.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    atEnd(() => Object.assign(Error, { stackTraceLimit }));
    for (const [samples, parse] of parsers) {
      for (const bytes of damaged(samples, count)) {
        try {
          // The vm module is the watchdog: nothing else can end a loop on this thread.
          await runInNewContext("work()", { work: () => parse(bytes) }, { timeout: 5000 });
        } catch (error) {
          if (!(error instanceof Failure))
            crashes.push(`${error.message} on ${JSON.stringify(bytes.toString("latin1").slice(0, 300))}`);
        }
      }
    }
    expect(crashes.slice(0, 5)).to.deep.equal([]);
    report(
      `${number(count * parsers.length)} damaged config files, honeypot lists, addresses, date ranges and Received headers`,
      "Each was read, or refused with a message.",
    );
  });

  it("of API queries", async () => {
    const subject = await startSubject();
    await subject.server.capture(TRAP, plainMail());
    const queries = {
      "/v1/emails": [
        'q="lunch+is"+-a+no*&sort=threat_score:desc,id&fields=id,subject&limit=5&page=1',
        "subject=regex:^L(u|n)+&threat_score=gte:0&received_at=lt:2030-01-01&threat_type=in:spam,clean",
      ],
      "/v1/honeypots": ["status=active&email=contains:trap&sort=created_at"],
      "/api/v1/analytics/timeseries": [
        "metric=total_emails&start_date=2027-01-01&end_date=2027-01-09&interval=day&timezone=Asia/Kathmandu",
      ],
    };
    const statuses = [];
    const crashes = [];
    for (const [path, samples] of Object.entries(queries)) {
      for (const sample of samples) await subject.api.data("GET", `${path}?${sample}`);
      for (const bytes of damaged(samples, scaled(1000, 100), 2)) {
        const query = bytes
          .toString("latin1", 0, 4000)
          .replace(/[^!"$-~]/g, (byte) => `%${Buffer.from(byte, "latin1").toString("hex")}`);
        const response = await fetch(`${subject.server.url}${path}?${query}`, {
          headers: { authorization: `Bearer ${subject.api.key}` },
        });
        await response.arrayBuffer();
        statuses.push(response.status);
        if (![200, 400].includes(response.status))
          crashes.push(`${response.status} for ${path}?${query.slice(0, 300)}`);
      }
    }
    expect(crashes.slice(0, 5)).to.deep.equal([]);
    expect(statuses).to.include.members([200, 400]);
    report(
      `${number(statuses.length)} damaged API queries`,
      `${number(statuses.filter((status) => status === 200).length)} were answered and the rest refused with 4xx.`,
    );
  });
});
