import { expect } from "chai";
import { pino } from "pino";
import { settingsWith } from "../../src/config/load.ts";
import { ensureCertificate } from "../../src/smtp/certificate.ts";
import type { Delivery, ReceiverHooks } from "../../src/smtp/hooks.ts";
import { startReceiver } from "../../src/smtp/receiver.ts";
import { scratchFolder } from "../support/scratch.ts";
import { openSmtp, type SmtpClient, sendMail } from "../support/smtp-client.ts";

export const HOSTNAME = "mx.honey.test";
export const TRAP = "trap@honey.test";
export const NOTE = "Subject: Hello\r\n\r\nA short note.\r\n";

const cleanups: (() => unknown)[] = [];

/** For `afterEach`. */
export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

export function later(cleanup: () => unknown) {
  cleanups.push(cleanup);
}

export function selfSigned(hostname = HOSTNAME, folder = scratchFolder()) {
  return ensureCertificate(settingsWith({ data_dir: folder }), hostname);
}

export function recordingLog() {
  const lines: Record<string, unknown>[] = [];
  return { lines, log: pino({ base: null, timestamp: false }, { write: (line) => lines.push(JSON.parse(line)) }) };
}

/** A store that answers only after `open()`. */
export function slowStore() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const waiting: Delivery[] = [];
  const deliver: ReceiverHooks["deliver"] = async (delivery) => {
    waiting.push(delivery);
    await opened;
    return { kind: "stored", queueId: "SLOW" };
  };
  return { deliver, waiting, open };
}

/** In honey.test, addresses that start with `trap` are honeypots and `paused` is a suspended one. */
export const match: ReceiverHooks["match"] = (recipient) => {
  const address = recipient.toLowerCase();
  if (address === "postmaster") return { kind: "accept", honeypot: 99 };
  if (!address.endsWith("@honey.test")) return { kind: "relay" };
  if (address.startsWith("trap")) return { kind: "accept", honeypot: Number(/\d+/.exec(address)?.[0] ?? 1) };
  return address.startsWith("paused")
    ? { kind: "defer", reason: "the honeypot is suspended" }
    : { kind: "unknown", reason: "no such honeypot" };
};

/** A receiver on loopback. `smtp` holds settings of that section, without the prefix. */
export async function receiverWith(smtp: Record<string, unknown> = {}, hooks: Partial<ReceiverHooks> = {}) {
  const values = Object.entries({ host: "127.0.0.1", port: 0, ...smtp }).map(([key, value]) => [`smtp.${key}`, value]);
  const deliveries: Delivery[] = [];
  const { log, lines } = recordingLog();
  const receiver = await startReceiver({
    settings: settingsWith(Object.fromEntries(values)).smtp,
    hostname: HOSTNAME,
    tls: await selfSigned(),
    log,
    hooks: {
      admit: () => ({ kind: "accept" }),
      match,
      deliver: async (delivery) => ({
        kind: "stored",
        queueId: `Q${deliveries.push({ ...delivery, raw: Buffer.from(delivery.raw) })}`,
      }),
      ...hooks,
    },
  });
  later(() => receiver.stop(0));
  const { host, port } = receiver;

  function open(localAddress?: string): SmtpClient {
    const client = openSmtp({ host, port, localAddress });
    later(client.close);
    return client;
  }

  async function greeted(localAddress?: string) {
    const client = open(localAddress);
    expect(await client.reply()).to.match(/^220 /);
    return client;
  }

  async function inData(localAddress?: string) {
    const client = await greeted(localAddress);
    for (const line of ["EHLO client.test", "MAIL FROM:<a@b.test>", `RCPT TO:<${TRAP}>`]) await client.say(line);
    expect(await client.say("DATA")).to.match(/^354 /);
    return client;
  }

  const send = (raw: string | Buffer = NOTE, localAddress?: string) =>
    sendMail({ host, port, to: TRAP, raw, localAddress });
  return { ...receiver, deliveries, lines, open, greeted, inData, send };
}

export const PROGRAM_PATH = `${process.env.PATH}:/usr/sbin`;
