import { randomBytes } from "node:crypto";
import { createServer } from "node:net";
import { expect } from "chai";
import { startSundew } from "../support/appliance.ts";
import { mailWithFiles, plainMail } from "../support/mail.ts";
import { until } from "../support/until.ts";

describe("capture", () => {
  let sundew;
  const code = async (to) => (await sundew.send(to, plainMail())).slice(0, 3);
  before(async () => {
    sundew = await startSundew();
    await sundew.addHoneypot("trap@honey.test");
  });
  after(() => sundew.stop());

  it("answers by the honeypot's status, as soon as the CLI has changed it", async () => {
    await sundew.addHoneypot("*@all.test");
    await sundew.cli(["honeypots", "add", "moody@all.test"]);
    for (const [status, expected] of Object.entries({
      suspended: "450",
      inactive: "550",
      pending: "250",
      active: "250",
    })) {
      await sundew.cli(["honeypots", "update", "moody@all.test", "--status", status]);
      expect(await code("moody@all.test"), status).to.equal(expected);
    }
    expect([await code("anyone@all.test"), await code("nobody@honey.test")]).to.eql(["250", "550"]);
    expect(await code("someone@elsewhere.test")).to.match(/^55[04]$/);
    expect(sundew.output.stderr).to.include("the honeypot is inactive").and.include("no honeypot has this address");
  });

  it("makes one email for each honeypot, however often it is named", async () => {
    await sundew.addHoneypot("second@honey.test");
    const to = ["trap@honey.test", "second@honey.test", "trap@honey.test", "TRAP+x@honey.test"];
    await sundew.send(to, plainMail({ Subject: "Twice", To: "undisclosed-recipients:;" }));
    const emails = await until(async () => {
      const found = await sundew.api.data("GET", "/v1/emails?subject=Twice&fields=recipients,to");
      return found.length > 0 && found;
    });
    expect(emails).to.eql([
      { recipients: ["trap@honey.test", "TRAP+x@honey.test"], to: [] },
      { recipients: ["second@honey.test"], to: [] },
    ]);
  });

  it("accepts the postmaster under one pending honeypot", async () => {
    expect(await Promise.all([code("Postmaster@honey.test"), code("postmaster@honey.test")])).to.eql(["250", "250"]);
    const made = await sundew.api.data("GET", "/v1/honeypots?purpose=postmaster&fields=email_address,status");
    expect(made).to.eql([{ email_address: "postmaster@honey.test", status: "pending" }]);
  });

  describe("keeps the bytes of", () => {
    let own;
    before(async () => {
      own = await startSundew();
      await own.addHoneypot("trap@honey.test");
    });
    after(() => own.stop());

    const crowd = Array.from({ length: 4000 }, (_, n) => `person${n}@example.test`);
    for (const [what, raw, fields] of [
      ["NUL, bare LF, dots and a long line", plainMail({ body: `a\0b\nc\r\n.\r\n..d\r\n${"x".repeat(50_000)}` }), {}],
      ["8-bit bytes in no charset", Buffer.from(plainMail({ body: "\xff\xfe\x80" }), "latin1"), {}],
      ["a message with no headers", "\r\nJust text.\r\n", { subject: "", from: "", sent_at: null }],
      ["recipient headers over 64 KB", plainMail({ To: crowd.join(",\r\n ") }), { to: crowd }],
      [
        "a 10 MB message",
        mailWithFiles([{ filename: "a.bin", content: randomBytes(7_500_000) }]),
        { attachment_count: 1 },
      ],
    ]) {
      it(what, async () => {
        const email = await own.capture("trap@honey.test", raw);
        expect(email).to.deep.include({ analysis: "complete", ...fields });
        expect((await own.api.get(`/v1/emails/${email.id}/raw`)).bytes.equals(Buffer.from(raw))).to.equal(true);
      });
    }
  });

  it("defers the heaviest source while the backlog is old, and no other", async () => {
    const held = [];
    // A clamd that never answers keeps the mail in the queue.
    const clamd = createServer((socket) => held.push(socket.on("error", () => {}))).listen(0, "127.0.0.1");
    await until(() => clamd.listening);
    const settings = {
      "analysis.max_backlog": "100ms",
      "clamav.socket": `127.0.0.1:${clamd.address().port}`,
      "clamav.timeout": "60s",
    };
    const slow = await startSundew({ settings });
    await slow.addHoneypot("trap@honey.test");
    const from = (localAddress) => slow.send("trap@honey.test", plainMail(), { localAddress });

    await until(async () => (await from("127.0.0.1")).startsWith("451"));
    if (process.platform === "linux") expect(await from("127.0.0.2")).to.match(/^250/);
    clamd.close();
    for (const socket of held) socket.destroy();
    await until(async () => (await from("127.0.0.1")).startsWith("250"));
    await slow.stop();
  });
});
