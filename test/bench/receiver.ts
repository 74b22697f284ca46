// The receiver alone, with default settings and a store that does nothing: node --import tsx test/bench/receiver.ts
// Each scenario gets a receiver in a process of its own, so that the CPU time and memory are not the clients'.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { cleanUp, NOTE, receiverWith, TRAP } from "../smtp/harness.ts";
import { openSmtp, sendMail } from "../support/smtp-client.ts";

const MB = 2 ** 20;
const LINE = `${"x".repeat(76)}\r\n`;
const range = (count: number) => [...Array(count).keys()];
const repeated = (line: string, bytes: number) => Buffer.from(line.repeat(bytes / line.length));

async function serve() {
  const receiver = await receiverWith({}, { deliver: async () => ({ kind: "stored", queueId: "1" }) });
  process.on("disconnect", cleanUp).on("message", () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    process.send({ cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024, ...receiver.stats() });
  });
  process.send(receiver.port);
}

async function measure(name: string, scenario: (port: number) => Promise<unknown>, warmUp = false) {
  const child = fork(new URL(import.meta.url), ["serve"]);
  const [port] = await once(child, "message");
  const usage = async () => child.send("usage") && (await once(child, "message"))[0];
  if (warmUp) await scenario(port);
  const before = await usage();
  const note = await scenario(port);
  const { cpuMs, peakMb, accepted, refusals } = await usage();
  const count = accepted - before.accepted;
  const cpu = ((cpuMs - before.cpuMs) / count).toFixed(2);
  console.log(`${name}: ${count} accepted, ${cpu} ms of CPU each, peak ${peakMb.toFixed()} MB`, refusals, note ?? "");
  child.disconnect();
}

async function sendMany(port: number, raw: Buffer, senders: number, each: number) {
  await Promise.all(
    range(senders).map(async () => {
      for (const _ of range(each)) await sendMail({ port, to: TRAP, raw });
    }),
  );
}

/** Sends short messages from an address of their own until the flood is over. */
async function ordinaryMailDuring(port: number, flood: Promise<unknown>) {
  const replies = [];
  do replies.push(await sendMail({ port, to: TRAP, raw: NOTE, localAddress: "127.0.9.9" }));
  while (await Promise.race([flood.then(() => false), pause(50, true)]));
  return `ordinary sender: ${replies.filter((reply) => reply.startsWith("250")).length} of ${replies.length}`;
}

const OPENING = `MAIL FROM:<a@b.test>\r\nRCPT TO:<${TRAP}>\r\nDATA\r\n`;

async function dribble(port: number, index: number) {
  const client = openSmtp({ port, localAddress: `127.0.1.${1 + (index % 40)}` });
  await client.reply();
  const isIdle = index % 80 < 40;
  if (!isIdle) client.write(OPENING);
  for (const _ of range(25)) {
    if (!isIdle) client.write("x");
    await pause(200);
  }
  client.close();
}

async function sendHuge(port: number, raw: Buffer) {
  const client = openSmtp({ port });
  await client.reply();
  for (const bytes of [OPENING, raw, ".\r\nQUIT\r\n"]) client.write(bytes);
  await once(client.socket, "close");
}

if (process.argv[2] === "serve") await serve();
else {
  const usual = repeated(LINE, 18 * 1024);
  await measure("18 KB, one a connection", (port) => sendMany(port, usual, 32, 200), true);
  for (const [name, line] of Object.entries({ "ordinary lines": LINE, "lone dots": ".\r\n" })) {
    for (const megabytes of [2.5, 25]) {
      await measure(`${megabytes} MB of ${name}`, (port) => sendMany(port, repeated(line, megabytes * MB), 1, 3));
    }
  }
  await measure("2,000 idle or dribbling connections from 40 addresses", (port) =>
    ordinaryMailDuring(port, Promise.all(range(2000).map((index) => dribble(port, index)))),
  );
  const huge = repeated(LINE, 50 * MB);
  await measure("50 parallel messages of 50 MB", (port) =>
    ordinaryMailDuring(port, Promise.all(range(50).map(() => sendHuge(port, huge)))),
  );
}
