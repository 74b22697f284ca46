import { expect } from "chai";
import fc from "fast-check";
import { parseMime } from "../../src/message/mime.ts";
import { parseMessage } from "../../src/message/parse.ts";

const parse = (...lines: string[]) => parseMessage(Buffer.from(lines.join("\r\n")));
const multipart = (type: string, ...parts: string[]) => [
  `Content-Type: multipart/${type}; boundary=edge`,
  "",
  ...parts.flatMap((part) => ["--edge", part]),
  "--edge--",
];
const inner = "From: b@inner.test\r\nSubject: Inside\r\n\r\nGo to https://inner.example/x";

describe("parseMessage", () => {
  it("reads the addresses, the id and the date", async () => {
    const message = await parse(
      'From: "Lee, Ann" <Ann@Orchard.ORG>',
      "To: Team: a@x.test, B <b@x.test>;",
      "Cc: c@x.test",
      "Reply-To: d@x.test",
      "Message-ID: <1@orchard.org>",
      "Date: Tue, 3 Mar 2026 10:00:00 +0100",
      "",
      "Hi",
    );
    expect(message).to.deep.include({
      from: { address: "Ann@orchard.org", name: "Lee, Ann" },
      messageId: "<1@orchard.org>",
      sentAt: Date.UTC(2026, 2, 3, 9),
      text: "Hi",
      limitsHit: [],
    });
    expect([message.to, message.cc, message.replyTo].map((list) => list.map(({ address }) => address))).to.deep.equal([
      ["a@x.test", "b@x.test"],
      ["c@x.test"],
      ["d@x.test"],
    ]);
  });

  it("decodes a subject in ISO-2022-JP, or in several padded words", async () => {
    expect(
      (await parse("Subject: =?ISO-2022-JP?B?GyRCRnxLXBsoQg==?=", " =?ISO-2022-JP?B?GyRCOGwbKEI=?=", "", "")).subject,
    ).to.equal("日本語");
    expect((await parse("Subject: =?utf-8?B?R3LDvA==?=", " =?utf-8?B?w59lIQ==?=", "", "")).subject).to.equal("Grüße!");
  });

  it("reads UTF-8 with no MIME headers", async () => {
    const message = await parse("Subject: Voilà ", "", "Čaj ☕");
    expect(message).to.deep.include({
      subject: "Voilà",
      text: "Čaj ☕",
      headers: [{ name: "Subject", value: "Voilà" }],
    });
  });

  it("leaves a bare = in quoted-printable", async () => {
    expect((await parse("Content-Transfer-Encoding: quoted-printable", "", "1 + 1 = 2, caf=C3=A9")).text).to.equal(
      "1 + 1 = 2, café",
    );
  });

  it("gives undisclosed recipients as an empty list", async () => {
    expect((await parse("To: undisclosed-recipients:;", "", "Hi")).to).to.deep.equal([]);
  });

  for (const [kind, type, disposition] of [
    ["inline", "mixed", "Content-Disposition: inline\r\n"],
    ["nameless", "mixed", ""],
    ["in a bounce", "report", ""],
  ] as const) {
    it(`lists and analyses an attached message that is ${kind}`, async () => {
      const message = await parse(
        ...multipart(type, "\r\nOutside", `Content-Type: message/rfc822\r\n${disposition}\r\n${inner}`),
      );
      expect(message).to.include({ text: "Outside", bounce: type === "report" });
      expect(message.attachments.map(({ contentType }) => contentType)).to.deep.equal(["message/rfc822"]);
      expect(message.attached[0]?.subject).to.equal("Inside");
      expect(message.links.map(({ host }) => host)).to.deep.equal(["inner.example"]);
    });
  }

  it("keeps both of two From headers, and goes by the first", async () => {
    const message = await parse(
      "From: a@one.test",
      "From: b@two.test",
      "Content-Type: text/plain",
      "Content-Type: text/html",
      "",
      "<b>Hi</b>",
    );
    expect([message.from?.address, message.text, message.headers.length]).to.deep.equal(["a@one.test", "<b>Hi</b>", 4]);
  });

  it("keeps a name that an unquoted comma splits from its address", async () => {
    expect((await parse("From: Lee, Ann <ann@x.test>", "", "")).from).to.deep.equal({
      address: "ann@x.test",
      name: "Lee, Ann",
    });
  });

  it("finds an address behind broken brackets", async () => {
    expect((await parse("From: Shop,(<a@x.test>)", "", "")).from).to.deep.equal({ address: "a@x.test", name: "Shop" });
  });

  it("reads recipient headers over 64 KB", async () => {
    const to = Array.from({ length: 4000 }, (_, index) => `reader${index}@example.test`);
    const message = await parse(`To: ${to.join(",\r\n ")}`, "Subject: All", "", "Hi");
    expect([message.to.length, message.subject, message.limitsHit]).to.deep.equal([4000, "All", []]);
  });

  for (const date of [null, "", "soon", "Meeting 12", "Mon, 45 Foo 2026 99:99:99 +0000"]) {
    it(`has no time for the date ${JSON.stringify(date)}`, async () => {
      expect((await parse(...(date === null ? [] : [`Date: ${date}`]), "Subject: a", "", "")).sentAt).to.equal(null);
    });
  }

  for (const date of [
    "3 Mar 2026 10:00:00",
    "Tue, 3 Mar 26 05:00 EST",
    "Tue, 3 Mar 2026 11:00:00 +0100 (CET)",
    "3 Mar 2026 10:00:00 XYZ",
    "2026-03-03T10:00:00",
  ]) {
    it(`reads the date ${date}`, async () => {
      expect((await parse(`Date: ${date}`, "", "")).sentAt).to.equal(Date.UTC(2026, 2, 3, 10));
    });
  }

  it("reads the headers after a stray line", async () => {
    const message = await parse(
      "From a@b.test Tue Mar  3 10:00:00 2026",
      "To: a@x.test",
      "this is no header",
      "Subject: Still here",
      "",
      "Hi",
    );
    expect(message.headers.map(({ name }) => name)).to.deep.equal(["To", "Subject"]);
    expect(message).to.include({ subject: "Still here", text: "Hi" });
  });

  it("reads mail with no headers, no body, or nothing", async () => {
    expect(await parse("Just some words", "https://example.test/")).to.include({
      subject: "",
      text: "Just some words\nhttps://example.test/",
    });
    expect(await parse("Subject: Only this")).to.include({ subject: "Only this", text: "" });
    expect(await parse("")).to.deep.include({ from: null, text: "", limitsHit: [] });
  });

  it("reads NUL bytes, bare LF and very long lines", async () => {
    const text = `a\0b\n${"x".repeat(100_000)}`;
    expect((await parse("Subject: a\n", text)).text).to.equal(text);
  });

  it("reads a multipart that lacks its boundary, or the blank line before it", async () => {
    expect((await parse("Content-Type: multipart/mixed; boundary=edge", "", "Only text")).text).to.equal("Only text");
    expect((await parse(...multipart("mixed", "Content-Type: text/html\r\n\r\n<p>Hi").filter(Boolean))).text).to.equal(
      "Hi",
    );
  });

  it("keeps a file's declared type, whatever its name", async () => {
    const raw = multipart("mixed", 'Content-Type: application/octet-stream; name="a.pdf"\r\n\r\nx').join("\r\n");
    expect((await parseMime(Buffer.from(raw))).parts[0]).to.include({
      filename: "a.pdf",
      contentType: "application/octet-stream",
      inline: false,
    });
  });

  describe("past a limit, keeps what it read and names the limit", () => {
    it("MIME structure", async () => {
      const message = await parse("Subject: Many", ...multipart("mixed", "\r\nFirst", ...Array(1200).fill("\r\nmore")));
      expect(message).to.deep.include({ subject: "Many", limitsHit: ["MIME structure"] });
      expect(message.text).to.match(/^First/);
    });

    it("header size", async () => {
      expect(await parse("Subject: Big", `X-Pad: ${"x".repeat(2_000_000)}`, "", "Hi")).to.deep.include({
        subject: "Big",
        text: "Hi",
        limitsHit: ["header size"],
      });
    });

    it("body length", async () => {
      expect((await parse("Subject: a", "", "word\n".repeat(220_000))).limitsHit).to.deep.equal(["body length"]);
    });

    it("number of links", async () => {
      const message = await parse(
        "Subject: a",
        "",
        ...Array.from({ length: 1100 }, (_, index) => `https://example.test/${index}`),
      );
      expect([message.links.length, message.limitsHit]).to.deep.equal([1000, ["number of links"]]);
    });

    it("attached messages", async () => {
      expect((await parse("Content-Type: message/rfc822\r\n\r\n".repeat(30) + inner)).limitsHit).to.deep.equal([
        "attached messages",
      ]);
    });
  });

  it("never rejects, and reads LF as it reads CRLF", async () => {
    const known = fc.constantFrom(
      "",
      " folded",
      "--edge",
      "--edge--",
      "Content-Type: multipart/mixed; boundary=edge",
      "Content-Type: text/html; charset=nonsense",
      "Content-Transfer-Encoding: base64",
      "From: =?utf-8?q?=FF?= <",
      "<a href='http://[x'>",
      "Subject: a",
    );
    const property = fc.asyncProperty(
      fc.array(fc.oneof(known, known, fc.string()), { maxLength: 14 }),
      async (lines) => {
        const [crlf, lf] = [await parse(...lines), await parseMessage(Buffer.from(lines.join("\n")))];
        expect([lf.subject, lf.text, lf.headers]).to.deep.equal([crlf.subject, crlf.text, crlf.headers]);
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 200 });
  });
});
