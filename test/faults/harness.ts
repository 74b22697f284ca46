// What the fault scenarios share. FAULT_SCALE multiplies their sizes: 0.1 gives a quick run.
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import fc from "fast-check";
import { databaseIn, query } from "../operations/support.ts";
import { runCli, serve, startSundew } from "../support/appliance.ts";
import { plainMail } from "../support/mail.ts";
import { sendMail } from "../support/smtp-client.ts";
import { until } from "../support/until.ts";
import { allowLoopback } from "../support/webhook-receiver.ts";

export const MB = 2 ** 20;
export const TRAP = "trap@honey.test";
export const seed = Number(process.env.FAULT_SEED ?? 1);
const scale = Number(process.env.FAULT_SCALE ?? 1);
/** An appliance that goes past this is killed, so that a scenario fails before the machine does. */
const MEMORY_CAP = 2048 * MB;

export const scaled = (full, least = 1) => Math.max(least, Math.round(full * scale));
export const number = (value) => Math.round(value).toLocaleString("en");
export const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(1)} s`;

/** Seeded waits, in milliseconds. */
export const waits = (count, max) => fc.sample(fc.noBias(fc.integer({ min: 0, max })), { seed, numRuns: count });

const rows = [];
const cleanups = [];
export const report = (fault, result) => rows.push(`| ${fault} | ${result} |`);
export const atEnd = (cleanup) => cleanups.push(cleanup);

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});
after(() => {
  const machine = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(`\nNode ${process.versions.node} on ${machine}; scale ${scale}, seed ${seed}.\n`);
  console.log(["| Fault | Result |", "|---|---|", ...rows].join("\n"));
});

/** The resident bytes of a process and all its descendants. */
function memoryOf(pid) {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "latin1"))?.[1] ?? 0) * 1024;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "latin1").match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + memoryOf(child), own);
  } catch {
    return 0;
  }
}

/** An appliance with one honeypot, which can be killed and started again. Its memory is sampled every 50 ms. */
export async function startSubject(more = {}) {
  const settings = { ...allowLoopback, ...more };
  const first = await startSundew({ settings });
  const { dataDir, key } = first;
  const honeypot = await first.addHoneypot(TRAP);
  const subject = {
    dataDir,
    honeypot,
    database: databaseIn(dataDir),
    server: first,
    api: first.api,
    peakMemory: 0,
    memory: () => memoryOf(subject.server.child.pid),
    kill: () => subject.server.stop("SIGKILL"),
    /** Without `withApi`, `api` is left pointing at the old port, which saves reading the OpenAPI document. */
    async restart(withApi = false) {
      subject.server = await (withApi ? startSundew : serve)({ dataDir, key, settings });
      subject.api = subject.server.api ?? subject.api;
    },
    rows: (text, ...parameters) => query(subject.database, text, ...parameters),
    drained: () => until(() => subject.rows("select 1 from queue limit 1").length === 0, 120_000),
  };
  const watch = setInterval(() => {
    subject.peakMemory = Math.max(subject.peakMemory, subject.memory());
    if (subject.peakMemory > MEMORY_CAP) subject.kill();
  }, 50);
  atEnd(async () => {
    clearInterval(watch);
    await subject.kill();
    expect(subject.peakMemory, "peak memory").to.be.within(MB, MEMORY_CAP);
  });
  return subject;
}

const WORDS = "invoice meeting offer parcel account friday report lunch update prize review order team notes".split(
  " ",
);

/** About 8 KB of text and HTML with a link, different for each `id`. */
function ordinaryMail(id, count) {
  const text = Array.from({ length: 500 }, (_, at) => WORDS[(count + at * at * ((count % 97) + 1)) % WORDS.length]);
  const lines = text.join(" ").replace(/.{60,}? /g, "$&\r\n");
  const html = `<p>${lines}</p><a href="https://shop${count % 500}.example.org/${id}">Read more</a>`;
  return plainMail({
    Subject: id,
    From: `sender${count % 200}@sender.test`,
    "Content-Type": "multipart/alternative; boundary=b",
    body: `--b\r\n\r\n${lines}\r\n--b\r\nContent-Type: text/html\r\n\r\n${html}\r\n--b--`,
  });
}

/** Ordinary senders, each of which starts a message every `gapMs` until `stop`. A message's subject is its id. */
export function startLoad(subject, { senders = 4, gapMs = 40 } = {}) {
  const load = { acknowledged: [], refused: [], slowest: 0, stop };
  let count = 0;
  let stopped = false;
  const running = Array.from({ length: senders }, async (_, sender) => {
    while (!stopped) {
      const id = `load-${++count}`;
      const started = performance.now();
      const from = `a@d${count}.sender.test`;
      const mail = { port: subject.server.smtpPort, localAddress: `127.0.1.${sender + 1}`, to: TRAP, from };
      // After a kill the port is free, and may be another program's.
      if (!subject.server.child.killed) {
        const reply = await sendMail({ ...mail, raw: ordinaryMail(id, count) });
        if (reply.startsWith("250")) load.acknowledged.push(id);
        else load.refused.push(reply);
        load.slowest = Math.max(load.slowest, performance.now() - started);
      }
      await sleep(Math.max(0, started + gapMs - performance.now()));
    }
  });
  async function stop() {
    stopped = true;
    await Promise.all(running);
  }
  atEnd(stop);
  return load;
}

/** Resolves once this many more messages have been acknowledged. */
export function moreMail(load, count = 1) {
  const goal = load.acknowledged.length + count;
  return until(() => load.acknowledged.length >= goal, 120_000);
}

export async function expectSound(dataDir, file = undefined) {
  const { json } = await runCli(["verify", ...(file ? [file] : []), "--json"], { dataDir });
  expect(json.parts.flatMap((part) => part.examples)).to.deep.equal([]);
}

/** Stops the load, and expects each acknowledged message exactly once, fully analysed, in a sound database. */
export async function expectAllKept(subject, load) {
  await load.stop();
  await subject.drained();
  const emails = subject.rows("select subject, analysis from emails where subject like 'load-%'");
  const kept = new Set(emails.map((email) => email.subject));
  expect(load.acknowledged).not.to.be.empty;
  expect(
    load.acknowledged.filter((id) => !kept.has(id)),
    "lost",
  ).to.deep.equal([]);
  expect(emails.length, "recorded twice").to.equal(kept.size);
  expect(
    emails.filter((email) => email.analysis !== "complete"),
    "partial",
  ).to.deep.equal([]);
  await expectSound(subject.dataDir);
}

/** The longest that an ordinary message has waited between its 250 and its email. */
export function longestWait(subject) {
  return subject.rows("select max(created_at - received_at) as wait from emails where subject like 'load-%'")[0].wait;
}
