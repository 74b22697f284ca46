import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, isIP } from "node:net";
import { join } from "node:path";
import { expect } from "chai";
import fc from "fast-check";
import { parseProxyHeader } from "../../src/smtp/proxy-header.ts";
import { needProgram } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { CLOSED, openSmtp } from "../support/smtp-client.ts";
import { until } from "../support/until.ts";
import { cleanUp, later, PROGRAM_PATH, receiverWith, TRAP } from "./harness.ts";

const v1 = (text: string) => Buffer.from(`PROXY ${text}\r\n`);
const v2 = (hex: string) => Buffer.from(`0d0a0d0a000d0a515549540a${hex.replaceAll(" ", "")}`, "hex");
const SIX = "20010db8000000000000000000000001";

const headers = [
  [v1("TCP4 192.0.2.1 192.0.2.2 4000 25"), { ip: "192.0.2.1", port: 4000 }],
  [v1("TCP6 2001:DB8:0::1 2001:db8::2 4000 25"), { ip: "2001:db8::1", port: 4000 }],
  [v1("TCP6 ::ffff:192.0.2.1 ::ffff:192.0.2.2 4000 25"), { ip: "192.0.2.1", port: 4000 }],
  [v1("UNKNOWN"), null],
  [v2("21 11 000c c0000201 c0000202 0fa0 0019"), { ip: "192.0.2.1", port: 4000 }],
  [v2("21 11 0010 c0000201 c0000202 0fa0 0019 04000100"), { ip: "192.0.2.1", port: 4000 }],
  [v2(`21 21 0024 ${SIX} ${SIX} 0fa0 0019`), { ip: "2001:db8::1", port: 4000 }],
  [v2("20 00 0000"), null],
] as const;

describe("the PROXY protocol", () => {
  afterEach(cleanUp);

  it("reads both versions, and waits for the rest of any part", () => {
    for (const [bytes, source] of headers) {
      const header = parseProxyHeader(Buffer.concat([bytes, Buffer.from("EHLO a\r\n")]));
      expect(header).to.deep.equal({ kind: "complete", length: bytes.length, source });
      for (const end of bytes.keys()) expect(parseProxyHeader(bytes.subarray(0, end)).kind).to.equal("incomplete");
    }
  });

  it("refuses malformed headers", () => {
    for (const bytes of [
      Buffer.from("EHLO a\r\n"),
      v1("TCP4 2001:db8::1 2001:db8::2 1 25"),
      v1("TCP4 192.0.2.256 192.0.2.2 1 25"),
      v1("TCP4 192.0.2.1 192.0.2.2 65536 25"),
      v1(`UNKNOWN ${"x".repeat(100)}`),
      v2("31 11 0000"),
      v2("21 11 0004 c0000201"),
    ]) {
      expect(parseProxyHeader(bytes).kind, bytes.toString()).to.equal("invalid");
    }
  });

  it("gives a sound source or none, whatever is changed in a header", () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from("0f:. ")));
    const changes = fc.array(fc.tuple(fc.nat(), byte), { maxLength: 4 });
    const property = fc.property(fc.constantFrom(...headers), changes, ([original], edits) => {
      const bytes = Buffer.from(original);
      for (const [at, value] of edits) bytes[at % bytes.length] = value;
      const header = parseProxyHeader(bytes);
      if (header.kind !== "complete") return true;
      const { length, source } = header;
      return length <= bytes.length && (!source || (isIP(source.ip) > 0 && source.port <= 65535));
    });
    fc.assert(property, { seed: 107, numRuns: 10_000 });
  });

  it("limits and records the client, not the proxy", async () => {
    const receiver = await receiverWith({ proxy_networks: ["127.0.0.0/31"], max_connections_per_ip: 1 });
    const through = (ip: string, rest = "") => {
      const client = receiver.open();
      client.write(`${v1(`TCP6 ${ip} 2001:db8::25 4000 25`)}${rest}`);
      return client;
    };
    expect(await through("2001:db8:1::1").reply()).to.match(/^220 /);
    expect(await through("2001:db8:1::2").reply()).to.match(/^421 /);
    through("2001:db8:2::1", `MAIL FROM:<a@b.test>\r\nRCPT TO:<${TRAP}>\r\nDATA\r\n.\r\n`);
    await until(() => receiver.deliveries.length === 1);
    expect(receiver.deliveries[0].network).to.equal("2001:db8:2::/64");
    expect(receiver.deliveries[0].envelope).to.include({ ip: "2001:db8:2::1", port: 4000 });
  });

  it("believes no other peer", async () => {
    const receiver = await receiverWith({ proxy_networks: ["127.0.0.1"] });
    const client = await receiver.greeted("127.0.0.2");
    client.write(`${headers[0][0]}MAIL FROM:<a@b.test>\r\nRCPT TO:<${TRAP}>\r\nDATA\r\n.\r\n`);
    await until(() => receiver.deliveries.length === 1);
    expect(receiver.deliveries[0].envelope.ip).to.equal("127.0.0.2");
    expect(receiver.lines[0].detail).to.include("smtp.proxy_networks");
  });

  it("requires the header of a proxy, and ignores a bare health check", async () => {
    const receiver = await receiverWith({ proxy_networks: ["127.0.0.1"], idle_timeout: "500ms" });
    const [check, talker, silent] = [receiver.open(), receiver.open(), receiver.open()];
    check.socket.end();
    expect(await check.reply()).to.equal(CLOSED);
    expect(await talker.say("EHLO a")).to.match(/^421 /);
    expect(await silent.reply()).to.match(/^421 /);
    expect(receiver.stats()).to.deep.include({ openConnections: 0, refusals: { bad_proxy_header: 2 } });
  });

  for (const option of ["send-proxy", "send-proxy-v2 proxy-v2-options crc32c"]) {
    it(`works behind HAProxy with ${option}`, async function () {
      needProgram(this, "haproxy", PROGRAM_PATH);
      const receiver = await receiverWith({ proxy_networks: ["127.0.0.1"] });
      const port = await startHaproxy(`127.0.0.1:${receiver.port} ${option}`);
      const client = openSmtp({ port, localAddress: "127.0.0.9" });
      later(client.close);
      await client.reply();
      await client.say("STARTTLS");
      const { localPort } = await client.secure();
      for (const line of ["MAIL FROM:<a@b.test>", `RCPT TO:<${TRAP}>`, "DATA", "."]) await client.say(line);
      expect(receiver.deliveries[0].envelope).to.include({ ip: "127.0.0.9", port: localPort, tls: "TLSv1.3" });
    });
  }
});

/** HAProxy inherits a socket that is already listening, so that there is no port to guess and no start to wait for. */
async function startHaproxy(server: string) {
  const config = join(scratchFolder(), "haproxy.cfg");
  const timeouts = ["connect", "client", "server"].map((name) => `timeout ${name} 30s\n`).join("");
  writeFileSync(config, `global\nmaxconn 10\nlisten smtp\nmode tcp\n${timeouts}bind fd@3\nserver sundew ${server}\n`);
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  const haproxy = spawn("haproxy", ["-db", "-f", config], {
    stdio: ["ignore", "ignore", "inherit", listener._handle.fd],
    env: { PATH: PROGRAM_PATH },
  });
  listener.close();
  const exited = once(haproxy, "exit");
  later(() => haproxy.kill() && exited);
  return port;
}
