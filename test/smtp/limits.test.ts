import { expect } from "chai";
import { CLOSED, onTheWire } from "../support/smtp-client.ts";
import { until } from "../support/until.ts";
import { cleanUp, NOTE, receiverWith, slowStore, TRAP } from "./harness.ts";

const MB = 2 ** 20;
const filler = (bytes: number) => Buffer.alloc(bytes, "x");

describe("the receiver's limits", () => {
  afterEach(cleanUp);

  it("lets go of an oversized message while it is still arriving", async () => {
    const receiver = await receiverWith({ max_message_size: "1 MB" });
    const client = await receiver.inData();
    client.write(filler(MB));
    await until(() => receiver.stats().bytesHeld === MB);
    client.write(filler(3 * MB));
    await until(() => receiver.stats().bytesHeld === 0);
    expect(await client.say("\r\n.")).to.match(/^552 5\.3\.4 /);
    expect(receiver.lines[0]).to.include({ reason: "too_large", detail: `${4 * MB + 2} bytes` });
  });

  it("makes room in memory at the cost of the heaviest source", async () => {
    const receiver = await receiverWith({ max_message_size: "4 MB", max_memory: "8 MB" });
    const [larger, smaller] = [await receiver.inData("127.0.0.2"), await receiver.inData("127.0.0.2")];
    larger.write(filler(4 * MB - 2));
    smaller.write(filler(3 * MB));
    await until(() => receiver.stats().bytesHeld === 7 * MB - 2);
    expect(await receiver.send(filler(2 * MB), "127.0.0.3")).to.match(/^250 /);
    expect(await larger.say("\r\n.")).to.match(/^452 4\.3\.1 /);
    expect(await smaller.say("\r\n.")).to.match(/^250 /);
    expect(receiver.stats()).to.deep.include({ bytesHeld: 0, refusals: { memory_full: 1 } });
  });

  it("counts messages until they are stored, even if their senders leave, and keeps room for small ones", async () => {
    const store = slowStore();
    const receiver = await receiverWith({ max_message_size: "4 MB", max_memory: "8 MB" }, { deliver: store.deliver });
    for (const count of [1, 2]) {
      const client = await receiver.inData("127.0.0.2");
      client.write(onTheWire(filler(3.5 * MB - 2)));
      await until(() => store.waiting.length === count);
      client.socket.resetAndDestroy();
    }
    await until(() => receiver.stats().openConnections === 0);
    expect(receiver.stats().bytesHeld).to.equal(7 * MB);
    expect(await receiver.send(filler(2 * MB), "127.0.0.2")).to.match(/^452 /);
    const small = receiver.send(NOTE, "127.0.0.3");
    await until(() => store.waiting.length === 3);
    store.open();
    expect(await small).to.match(/^250 /);
    expect(receiver.stats().bytesHeld).to.equal(0);
  });

  it("limits the connections of one address, but not those of a trusted relay", async () => {
    const receiver = await receiverWith({ max_connections_per_ip: 1, trusted_relays: ["127.0.1.0/24"] });
    const first = await receiver.greeted("127.0.0.2");
    const second = receiver.open("127.0.0.2");
    expect(await second.reply()).to.equal("421 4.7.0 mx.honey.test Error: too many connections from 127.0.0.2");
    expect(await second.reply()).to.equal(CLOSED);
    for (const address of ["127.0.0.3", "127.0.1.9", "127.0.1.9"]) await receiver.greeted(address);
    await first.say("QUIT");
    await receiver.greeted("127.0.0.2");
    expect(receiver.stats()).to.include({ connections: 6, openConnections: 4 });
  });

  it("when full, drops the slowest connection of the largest source", async () => {
    const receiver = await receiverWith({ max_connections: 3 });
    const loner = await receiver.greeted("127.0.0.2");
    const slow = await receiver.greeted("127.0.0.3");
    const fast = await receiver.inData("127.0.0.3");
    expect(await receiver.send(NOTE, "127.0.0.4")).to.match(/^250 /);
    expect(await slow.reply()).to.match(/^421 /);
    expect(await fast.say(".")).to.match(/^250 /);
    expect(await loner.say("NOOP")).to.match(/^250 /);
    expect(receiver.stats().refusals).to.deep.equal({ displaced: 1 });
  });

  it("never drops a connection whose message is being stored", async () => {
    const store = slowStore();
    const receiver = await receiverWith({ max_connections: 1 }, { deliver: store.deliver });
    const sent = receiver.send();
    await until(() => store.waiting.length === 1);
    expect(await receiver.open("127.0.0.2").reply()).to.match(/^421 4\.3\.2 /);
    store.open();
    expect(await sent).to.match(/^250 /);
  });

  it("reaches a good recipient behind hundreds of unknown ones, and puts off the rest of an endless list", async () => {
    const receiver = await receiverWith();
    const client = await receiver.greeted();
    const recipients = Array.from({ length: 1200 }, (_, i) => (i === 900 ? TRAP : `guess${i}@honey.test`));
    client.write(`MAIL FROM:<a@b.test>\r\n${recipients.map((to) => `RCPT TO:<${to}>\r\n`).join("")}DATA\r\n`);
    while (!/^(354|\(closed)/.test(await client.reply()));
    expect(await client.say(".")).to.match(/^250 /);
    expect(receiver.stats().refusals).to.deep.equal({ unknown_recipient: 1000, too_many_refused_recipients: 199 });
  });

  it("ends a conversation that leads to no message", async () => {
    const client = await (await receiverWith()).greeted();
    client.write("NOOP\r\n".repeat(2000));
    for (let count = 0; count <= 1000; count++) expect(await client.reply()).to.match(/^250 /);
    expect(await client.reply()).to.match(/^421 /);
  });

  it("refuses a command line past the limit, with or without its end", async () => {
    const receiver = await receiverWith({ max_command_length: 512 });
    for (const ending of ["\r\n", ""]) {
      const client = await receiver.greeted();
      expect(await client.say("NOOP ".padEnd(512, "x"))).to.match(/^250 /);
      client.write("NOOP ".padEnd(513, "x") + ending);
      expect([await client.reply(), await client.reply()]).to.deep.equal(["500 5.5.2 Error: line too long", CLOSED]);
    }
  });

  it("times out a silent client", async () => {
    const receiver = await receiverWith({ idle_timeout: "50ms" });
    const client = await receiver.greeted();
    expect(await client.reply()).to.equal("421 4.4.2 mx.honey.test Error: timeout exceeded");
    await until(() => receiver.stats().openConnections === 0);
    expect(receiver.stats().refusals).to.deep.equal({ idle_timeout: 1 });
  });

  it("times out a client that dribbles", async () => {
    const receiver = await receiverWith({ max_connection_time: "200ms" });
    const client = await receiver.greeted();
    client.write(`MAIL FROM:<a@b.test>\r\nRCPT TO:<${TRAP}>\r\nDATA\r\n`);
    await until(() => {
      client.write("x");
      return receiver.stats().openConnections === 0;
    });
    expect(receiver.stats()).to.deep.include({ bytesHeld: 0, refusals: { connection_time: 1 } });
  });

  it("lets no timeout come between a message and its reply", async () => {
    const store = slowStore();
    const receiver = await receiverWith({ idle_timeout: "500ms", max_connection_time: "700ms" }, store);
    const client = await receiver.greeted();
    client.write(`MAIL FROM:<a@b.test>\r\nRCPT TO:<${TRAP}>\r\nDATA\r\n.\r\n`);
    // Two later connections time out in turn, so both limits have passed for the first.
    for (const timeouts of [1, 2]) {
      await receiver.greeted();
      await until(() => receiver.lines.length === timeouts);
    }
    store.open();
    const codes = [];
    while (codes.length < 5) codes.push((await client.reply()).slice(0, 3));
    expect(codes).to.deep.equal(["250", "250", "354", "250", "421"]);
  });
});
