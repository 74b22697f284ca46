import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "chai";
import { needProgram } from "../support/programs.ts";
import { CLOSED } from "../support/smtp-client.ts";
import { until } from "../support/until.ts";
import { cleanUp, HOSTNAME, receiverWith, TRAP } from "./harness.ts";

describe("STARTTLS", () => {
  afterEach(cleanUp);

  it("takes mail from swaks", async function () {
    needProgram(this, "swaks");
    const receiver = await receiverWith();
    const options = `--server 127.0.0.1 --port ${receiver.port} --tls --pipeline --helo client.test --body Greetings`;
    await promisify(execFile)("swaks", `${options} --from a@b.test --to ${TRAP}`.split(" "));
    const [{ envelope, raw }] = receiver.deliveries;
    expect(envelope).to.deep.include({ from: "a@b.test", helo: "client.test", tls: "TLSv1.3", oddities: [] });
    expect(raw.toString()).to.include("\r\n\r\nGreetings\r\n");
  });

  for (const version of ["TLSv1", "TLSv1.2", "TLSv1.3"] as const) {
    it(`speaks ${version}, and answers a client that has closed its side`, async () => {
      const receiver = await receiverWith();
      const client = await receiver.greeted();
      await client.say("STARTTLS");
      const socket = await client.secure({ minVersion: version, maxVersion: version, ciphers: "DEFAULT:@SECLEVEL=0" });
      expect(socket.getPeerCertificate().subject.CN).to.equal(HOSTNAME);
      socket.end(`MAIL FROM:<a@b.test>\r\nRCPT TO:<${TRAP}>\r\nDATA\r\n${"x".repeat(200_000)}\r\n.\r\n`);
      const codes = [];
      while (codes.length < 4) codes.push((await client.reply()).slice(0, 3));
      expect(codes).to.deep.equal(["250", "250", "354", "250"]);
      expect(receiver.deliveries[0].envelope.tls).to.equal(version);
      expect(receiver.deliveries[0].raw).to.have.length(200_002);
      await until(() => receiver.stats().openConnections === 0);
    });
  }

  const startOfRecord = Buffer.from([0x16, 3, 1, 2, 0, 1]);
  for (const [name, misbehave] of Object.entries({
    "hangs up": (socket) => socket.end(),
    "hangs up inside a record": (socket) => socket.end(startOfRecord),
    resets: (socket) => socket.resetAndDestroy(),
    "goes on in plaintext": (socket) => socket.write("MAIL FROM:<a@b.test>\r\n"),
  })) {
    it(`ends only the connection of a client that ${name} in the handshake`, async () => {
      const receiver = await receiverWith();
      const client = await receiver.greeted();
      await client.say("STARTTLS");
      misbehave(client.socket);
      await until(() => receiver.stats().openConnections === 0);
      expect(receiver.stats().refusals).to.deep.equal({ tls_failed: 1 });
      expect(await receiver.send()).to.match(/^250 /);
    });
  }

  it("times out a handshake that stalls, without a word in plaintext", async () => {
    const receiver = await receiverWith({ idle_timeout: "500ms" });
    const client = await receiver.greeted();
    await client.say("STARTTLS");
    client.write(startOfRecord);
    expect(await client.reply()).to.equal(CLOSED);
    expect(receiver.stats().refusals).to.deep.equal({ idle_timeout: 1 });
  });

  it("ends a session whose records are corrupt", async () => {
    const receiver = await receiverWith();
    const client = await receiver.greeted();
    const plain = client.socket;
    await client.say("STARTTLS");
    await client.secure();
    await client.say("NOOP");
    plain.write(Buffer.concat([Buffer.from([0x17, 3, 3, 0, 32]), Buffer.alloc(32)]));
    await until(() => receiver.stats().openConnections === 0);
    expect(await receiver.send()).to.match(/^250 /);
  });
});
