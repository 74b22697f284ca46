import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "chai";
import { settingsWith } from "../../src/config/load.ts";
import { createRelay, RelayError } from "../../src/outbound/relay.ts";
import { startRelay } from "../support/relay.ts";

const mail = { to: ["ann@example.test"], subject: "Hello", text: "A line.\n" };
const relayAt = (url, more = {}) => createRelay(settingsWith({ "outbound.smtp_url": url, ...more }));

async function failureOf(promise) {
  const error = await promise.then(
    () => expect.fail("It succeeded."),
    (error) => error,
  );
  expect(error).to.be.instanceOf(RelayError);
  return error;
}

describe("the mail relay", () => {
  let server;
  afterEach(() => server?.stop());

  it("does not exist without outbound.smtp_url", () => {
    expect(createRelay(settingsWith({}))).to.equal(null);
  });

  it("signs in and delivers text, HTML and attachments", async () => {
    server = await startRelay({ user: "mailer@example.test", password: "p@ss/w#rd+%é" });
    const content = Buffer.from([0, 255, 13, 10, 46]);
    const attachments = [{ filename: "é.pdf", content, contentType: "application/pdf" }];
    const relay = relayAt(server.url);
    await relay.verify();
    expect(server.mails).to.eql([]);
    expect(await relay.send({ ...mail, html: "<p>A line.</p>", attachments })).to.eql({ rejected: [] });
    const [got] = server.mails;
    expect(got.envelope).to.eql({ from: "mailer@example.test", to: mail.to });
    expect(got).to.include({ subject: "Hello", html: "<p>A line.</p>" });
    expect(got.headers.get("auto-submitted")).to.equal("auto-generated");
    expect(got.attachments[0]).to.deep.include({ filename: "é.pdf", content });
  });

  it("keeps a subject and a recipient from adding headers or recipients", async () => {
    server = await startRelay();
    const to = ["ann@example.test", "bob@example.test, eve@example.test"];
    await relayAt(server.url, { "outbound.from": "Traps <traps@example.test>" }).send({
      ...mail,
      to,
      subject: "Hi\r\nBcc: eve@example.test",
    });
    const [got] = server.mails;
    expect(got.envelope.from).to.equal("traps@example.test");
    expect(got.envelope.to).to.include("ann@example.test").and.not.include("eve@example.test");
    expect(got.headers.has("bcc")).to.equal(false);
  });

  it("reads no file that a field names", async () => {
    server = await startRelay();
    await failureOf(relayAt(server.url).send({ ...mail, html: { path: import.meta.filename } }));
    expect(server.mails).to.eql([]);
  });

  it("names the recipients that were refused", async () => {
    server = await startRelay();
    server.refuse = (recipient) => recipient.startsWith("gone") && 550;
    const outcome = await relayAt(server.url).send({ ...mail, to: [...mail.to, "gone@example.test"] });
    expect(outcome).to.eql({ rejected: ["gone@example.test"] });
  });

  for (const [code, permanent] of [
    [550, true],
    [451, false],
    [530, false],
  ]) {
    it(`takes ${code} as ${permanent ? "permanent" : "worth another try"}`, async () => {
      server = await startRelay();
      server.refuse = () => code;
      const error = await failureOf(relayAt(server.url).send(mail));
      expect(error.permanent).to.equal(permanent);
      expect(error.message).to.include(String(code));
    });
  }

  it("leaves out a password that the relay quotes", async () => {
    server = await startRelay({ user: "mailer", password: "right" });
    const error = await failureOf(relayAt(server.url.replace("right", "hunter%402")).verify());
    expect(error.permanent).to.equal(false);
    expect(error.message).to.include("*** is not the password").and.include("outbound.smtp_url");
    expect(JSON.stringify({ ...error, stack: error.stack, cause: error.cause })).not.to.include("hunter");
  });

  it("sends nothing in the clear when it must verify", async () => {
    server = await startRelay({ user: "mailer", password: "right" });
    const error = await failureOf(relayAt(server.url, { "outbound.tls": "verify" }).send(mail));
    expect(error.message).to.include("outbound.tls");
    expect(server.mails).to.eql([]);
  });

  it("refuses a self-signed certificate unless told otherwise", async () => {
    server = await startRelay({ disabledCommands: [] });
    const error = await failureOf(relayAt(server.url, { "outbound.tls": "verify" }).send(mail));
    expect(error.message).to.include("outbound.tls to unverified");
    for (const tls of ["unverified", "auto", "off"]) await relayAt(server.url, { "outbound.tls": tls }).send(mail);
    expect(server.mails.map((each) => each.secure)).to.eql([true, true, false]);
  });

  it("gives up on a relay that stays silent", async () => {
    const silent = createServer((socket) => socket.resume());
    await once(silent.listen(0, "127.0.0.1"), "listening");
    server = { stop: () => silent.close() };
    const relay = relayAt(`smtp://127.0.0.1:${silent.address().port}`, { "outbound.timeout": "100ms" });
    expect((await failureOf(relay.send(mail))).permanent).to.equal(false);
  });
});
