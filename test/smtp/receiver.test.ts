import { once } from "node:events";
import { expect } from "chai";
import fc from "fast-check";
import { Failure } from "../../src/config/failure.ts";
import { CLOSED, onTheWire, sendMail } from "../support/smtp-client.ts";
import { until } from "../support/until.ts";
import { cleanUp, match, NOTE, receiverWith, slowStore, TRAP } from "./harness.ts";

describe("the receiver", () => {
  afterEach(cleanUp);

  it("keeps NUL bytes, 8-bit bytes, bare line endings and very long lines", async () => {
    const receiver = await receiverWith();
    const raw = Buffer.from(`\0\xff\xfe\n.\r${"x".repeat(3_000_000)}\r\n${".\r\n".repeat(100_000)}`, "latin1");
    expect(await receiver.send(raw)).to.match(/^250 /);
    const [delivery] = receiver.deliveries;
    expect(delivery.raw.equals(raw)).to.equal(true);
    expect(delivery.raw.buffer.byteLength).to.equal(raw.length);
  });

  it("records the client's address, port and network", async () => {
    const receiver = await receiverWith();
    const client = await receiver.inData("127.0.0.7");
    await client.say(".");
    expect(receiver.deliveries[0].envelope).to.include({ ip: "127.0.0.7", port: client.socket.localPort });
    expect(receiver.deliveries[0].network).to.equal("127.0.0.7");
  });

  it("listens on IPv6, and reports IPv4 clients of an IPv6 socket plainly", async function () {
    const six = await receiverWith({ host: "::1" }).catch((error) => {
      console.log(`      skipped: ${error.message}`);
      return this.skip();
    });
    await six.send();
    expect([six.deliveries[0].envelope.ip, six.deliveries[0].network]).to.deep.equal(["::1", "::/64"]);
    const mapped = await receiverWith({ host: "::ffff:127.0.0.1" });
    await sendMail({ port: mapped.port, to: TRAP, raw: NOTE });
    expect(mapped.deliveries[0].envelope.ip).to.equal("127.0.0.1");
  });

  it("names a port that is in use, and the fix", async () => {
    const { port } = await receiverWith();
    const error = await receiverWith({ port }).catch((thrown) => thrown);
    expect(error).to.be.instanceOf(Failure);
    expect(error.message).to.match(new RegExp(`^.*port ${port}: the port is in use.*smtp\\.port.*$`));
  });

  it("stores nothing of a message whose sender hangs up or resets", async () => {
    const receiver = await receiverWith();
    for (const leave of ["end", "resetAndDestroy"]) {
      const client = await receiver.inData();
      client.write("Subject: Half\r\n\r\nof a message\r\n.");
      await until(() => receiver.stats().bytesHeld > 0);
      client.socket[leave]();
      await until(() => receiver.stats().openConnections === 0);
      expect(receiver.stats().bytesHeld).to.equal(0);
    }
    expect(receiver.deliveries).to.be.empty;
    expect(await receiver.send()).to.match(/^250 /);
  });

  const failure = new Error("the real cause");
  const fail = () => {
    throw failure;
  };
  for (const [name, hooks, code, reason] of [
    ["admit says busy", { admit: () => ({ kind: "busy", reason: failure.message }) }, "451 4.3.2", "busy"],
    ["admit has no space", { admit: () => ({ kind: "no_space", reason: failure.message }) }, "452 4.3.1", "no_space"],
    ["admit throws", { admit: fail }, "451 4.3.0", "internal_error"],
    ["match throws", { match: fail }, "451 4.3.0", "internal_error"],
    ["match rejects", { match: async () => fail() }, "451 4.3.0", "internal_error"],
    ["match defers", { match: () => ({ kind: "defer", reason: failure.message }) }, "450 4.2.1", "suspended_recipient"],
    ["the disk is full", { deliver: async () => ({ kind: "no_space", reason: failure.message }) }, "452", "no_space"],
    ["deliver throws", { deliver: fail }, "451 4.3.0", "internal_error"],
  ] as const) {
    it(`answers ${code} when ${name}, and tells only the log why`, async () => {
      const receiver = await receiverWith({}, hooks);
      const reply = await receiver.send();
      expect(reply).to.satisfy((text) => text.startsWith(code) && !text.includes(failure.message));
      expect(receiver.lines).to.have.length(1);
      expect(receiver.lines[0]).to.include({ reason, ip: "127.0.0.1", reply });
      expect(JSON.stringify(receiver.lines[0])).to.include(failure.message);
      expect(receiver.stats()).to.deep.include({ accepted: 0, bytesHeld: 0, refusals: { [reason]: 1 } });
    });
  }

  it("keeps credentials out of the log", async () => {
    const receiver = await receiverWith();
    const client = await receiver.greeted();
    await client.say("AUTH PLAIN SECRET");
    await client.say("SECRET");
    expect(receiver.lines).to.have.length(2);
    expect(JSON.stringify(receiver.lines)).not.to.include("SECRET");
  });

  it("bounds the log of a flood, and still logs other sources and reasons", async () => {
    const receiver = await receiverWith();
    await sendMail({ port: receiver.port, to: Array(300).fill("nobody@honey.test"), raw: NOTE });
    await sendMail({ port: receiver.port, to: "a@elsewhere.test", raw: NOTE });
    await sendMail({ port: receiver.port, to: "nobody@honey.test", raw: NOTE, localAddress: "127.0.0.2" });
    await until(() => receiver.stats().openConnections === 0);
    await receiver.stop(0);
    expect(receiver.stats().refusals).to.deep.equal({ unknown_recipient: 301, relay_denied: 1 });
    expect(receiver.lines).to.have.length(23);
    expect(receiver.lines[22].refusals).to.deep.equal({ unknown_recipient: 280 });
  });

  it("gives the same replies and messages however its input is cut into packets", async () => {
    const later = (to, ip) => new Promise((resolve) => setImmediate(resolve, match(to, ip)));
    const receiver = await receiverWith({ max_bad_commands: 1000 }, { match: later });
    const piece = fc.oneof(
      { weight: 3, arbitrary: fc.constant(`MAIL FROM:<a@b.test>\r\nRCPT TO:<${TRAP}>\r\nDATA\r\n`) },
      { weight: 3, arbitrary: fc.constant("\r\n.\r\n") },
      { weight: 4, arbitrary: fc.constantFrom("EHLO a\r\n", "RSET\n", "DATA\r\n", "RCPT TO:", "\r", "\n", ".", "..") },
      { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
    );
    async function outcomeOf(packets: Buffer[]) {
      const client = await receiver.greeted();
      for (const packet of packets) {
        client.write(packet);
        await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
      }
      client.socket.end();
      const replies = [];
      while (replies.at(-1) !== CLOSED) replies.push((await client.reply()).replace(/Q\d+$/, ""));
      const stored = receiver.deliveries.splice(0);
      return { replies, stored: stored.map(({ raw, envelope }) => [raw, envelope.oddities.includes("bare_lf")]) };
    }
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 25, size: "max" }), fc.nat(8), async (pieces, n) => {
      const input = Buffer.from(pieces.join(""));
      const packets = Array.from({ length: Math.ceil(input.length / (n + 1)) }, (_, i) =>
        input.subarray(i * (n + 1), (i + 1) * (n + 1)),
      );
      expect(await outcomeOf(packets)).to.deep.equal(await outcomeOf([input]));
    });
    await fc.assert(property, { seed: 5321, numRuns: 150 });
    await until(() => receiver.stats().openConnections === 0);
    expect(receiver.stats().accepted).to.be.above(100);
    expect(receiver.stats().bytesHeld).to.equal(0);
    expect(receiver.stats().refusals).not.to.have.property("internal_error");
  });

  describe("when it stops", () => {
    it("dismisses idle clients at once and finishes messages in flight", async () => {
      const store = slowStore();
      const receiver = await receiverWith({}, { deliver: store.deliver });
      const [idle, sending] = [await receiver.greeted(), await receiver.inData()];
      const stopped = receiver.stop(600_000);
      expect([await idle.reply(), await idle.reply()].join()).to.match(/^421 4\.3\.2 .*,\(closed\)$/);
      expect((await once(receiver.open().socket, "error"))[0].code).to.equal("ECONNREFUSED");
      sending.write(`${onTheWire(NOTE)}MAIL FROM:<next@b.test>\r\n`);
      await until(() => store.waiting.length === 1);
      store.open();
      expect(await sending.reply()).to.match(/^250 /);
      expect(await sending.reply()).to.match(/^421 /);
      await stopped;
      expect(receiver.stats().openConnections).to.equal(0);
    });

    it("cuts off what is unfinished after the grace", async () => {
      const receiver = await receiverWith();
      const [sending, handshaking] = [await receiver.inData(), await receiver.greeted()];
      await handshaking.say("STARTTLS");
      await receiver.stop(20);
      expect(await sending.reply()).to.match(/^421 /);
      expect(await handshaking.reply()).to.equal(CLOSED);
      expect(receiver.deliveries).to.be.empty;
    });
  });
});
