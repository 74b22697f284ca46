// Mail through SMTP, from the first connection until the last email can be found.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startSundew } from "../support/appliance.ts";
import { startDnsStub } from "../support/dns-stub.ts";
import { sendLoad, stuffed, TRAP } from "./load.ts";
import { largeMail, mailWithAttachments, signedMail } from "./mail.ts";
import { memoryOf, peakMemoryDuring } from "./memory.ts";
import { ports, teachRspamd, withPeer } from "./peers.ts";
import { figure, medianOf, printTable, progress, ratios, repeat, timed } from "./report.ts";

/** Sends a load to a running Sundew, and resolves with messages a second: accepted, and searchable. */
export async function ingest(sundew, load) {
  const [newest] = await sundew.api.data("GET", "/v1/emails?sort=id:desc&limit=1&fields=id");
  const arrived = `/v1/emails?limit=1&fields=id${newest ? `&id=gt:${newest.id}` : ""}`;
  const started = performance.now();
  const perSecond = () => (load.count * 1000) / (performance.now() - started);
  await sendLoad({ port: sundew.smtpPort, ...load });
  const accepted = perSecond();
  // Asking takes CPU from Sundew, so it is asked often only near the end.
  for (let left = load.count; left > 0; ) {
    left = load.count - (await sundew.api.get(arrived)).body.pagination.total;
    if (left > 0) await sleep(Math.max(20, left / 2));
  }
  return { accepted, searchable: perSecond() };
}

async function startTrap(settings = {}) {
  const sundew = await startSundew({ settings: { "smtp.max_connections_per_ip": 1000, ...settings } });
  await sundew.addHoneypot(TRAP);
  return sundew;
}

/** On a fresh appliance, so the time includes compiling its code. */
async function onFreshSundew(load, settings) {
  const sundew = await startTrap(settings);
  let rates;
  const peak = await peakMemoryDuring(sundew.child.pid, async () => {
    rates = await ingest(sundew, load);
  });
  await sundew.stop();
  const bytes = statSync(join(sundew.dataDir, "sundew.db")).size;
  rmSync(sundew.dataDir, { recursive: true });
  return { ...rates, peak, bytes };
}

const onPostfix = async (load) => (load.count * 1000) / (await timed(() => sendLoad({ port: ports.postfix, ...load })));

/** Tries each concurrency on part of the mail. */
async function atBest(rateOf, load, tried) {
  const rates = await repeat(tried.length, (at) => rateOf({ ...load, count: 1000, connections: tried[at] }));
  return { ...load, connections: tried[rates.indexOf(Math.max(...rates))] };
}

const contests = [
  { work: "Received, synced, scored and searchable", rate: "searchable", peer: "postfix+rspamd", tried: [4, 8, 32] },
  { work: "Accepted and synced", rate: "accepted", peer: "postfix", tried: [8, 32, 48] },
];

/**
 * Both sides stay running, and each finds its best concurrency. They then take turns, since the speed of a shared
 * machine drifts. A fresh Sundew takes a turn too.
 */
async function contest({ work, rate, peer, tried }, whole, { peers, runs }) {
  progress(work);
  const sundew = await startTrap();
  const onRunning = async (load) => (await ingest(sundew, load))[rate];
  const own = await atBest(onRunning, whole, [32, 48, 96]);
  const theirs = peers && (await atBest(onPostfix, whole, tried));
  const rounds = await repeat(runs, async () => {
    const round = { running: await onRunning(own), peer: theirs && (await onPostfix(theirs)) };
    const first = await onFreshSundew(own);
    return { ...round, fresh: first[rate], bytes: first.bytes };
  });
  const peak = await peakMemoryDuring(sundew.child.pid, () => onRunning(own));
  await sundew.stop();
  rmSync(sundew.dataDir, { recursive: true });
  const row = (name, side) => [
    name,
    `${figure(medianOf(rounds, side))} at ${own.connections}`,
    theirs && `${peer}: ${figure(medianOf(rounds, "peer"))} at ${theirs.connections}`,
    theirs && ratios(rounds, side),
  ];
  return { rows: [row(work, "running"), row("The same, just after a start", "fresh")], peak, rounds };
}

export async function againstPeers(context) {
  const { corpus, peers } = context;
  const messages = corpus.modern.map(stuffed);
  const whole = { messages, count: messages.length };
  const results = await repeat(contests.length, (at) => {
    const { peer } = contests[at];
    if (!peers) return contest(contests[at], whole, context);
    return withPeer(peers, peer, async () => {
      if (peer.includes("rspamd")) await teachRspamd(corpus);
      return contest(contests[at], whole, context);
    });
  });
  const rawBytes = messages.reduce((sum, each) => sum + each.length, 0);
  printTable(
    `${messages.length} messages of ${figure(rawBytes / messages.length / 1000)} KB, one a connection`,
    ["Messages a second, at so many connections", "Sundew", "Peer", "Ratio"],
    results.flatMap((each) => each.rows),
  );

  const idle = await startSundew();
  await idle.addHoneypot(TRAP);
  await ingest(idle, { messages, count: 10, connections: 1 });
  await sleep(3000);
  printTable(
    "Footprint",
    ["Measure", "Value"],
    [
      ["Memory when idle, all processes (PSS, MB)", memoryOf(idle.child.pid)],
      ["Memory at full rate (MB)", Math.max(...results.map((each) => each.peak))],
      ["Database size over raw bytes", medianOf(results[0].rounds, "bytes") / rawBytes],
    ],
  );
  await idle.stop();
}

export async function otherLoads({ corpus, peers }) {
  const modern = corpus.modern.slice(0, 3000);
  const usual = { messages: modern.map(stuffed), count: modern.length };
  const { signed, zone } = await signedMail(modern);
  const dns = await startDnsStub(zone);
  const withDns = { "dns.enabled": true, "dns.servers": [dns.server], "dns.judge_private_sources": true };
  const comparable = [
    ["100 messages a connection", { ...usual, perConnection: 100 }],
    ["With PDFs, pictures and archives", { messages: (await mailWithAttachments(60)).map(stuffed), count: 600 }],
    ["25 MB messages", { messages: [stuffed(largeMail())], count: 12, connections: 4 }],
  ];
  const peerRates =
    peers &&
    (await withPeer(peers, "postfix+rspamd", async () => {
      await teachRspamd(corpus);
      return repeat(comparable.length, (at) =>
        onPostfix({ connections: 8, ...comparable[at][1], count: Math.min(1000, comparable[at][1].count) }),
      );
    }));
  const loads = [
    ...comparable,
    ["One connection at a time", { ...usual, count: 1000, connections: 1 }],
    ["STARTTLS, one message a connection", { ...usual, tls: true }],
    ["STARTTLS, 100 messages a connection", { ...usual, tls: true, perConnection: 100 }],
    ["DKIM-signed, with a stub DNS", { ...usual, messages: signed.map(stuffed) }, withDns],
  ];
  const rows = await repeat(loads.length, async (at) => {
    const [name, load, settings] = loads[at];
    progress(name);
    const { searchable, accepted, peak } = await onFreshSundew(load, settings);
    return [name, searchable, accepted, peak, peerRates?.[at]];
  });
  await dns.close();
  printTable(
    "Other loads, in messages a second",
    ["Load", "Searchable", "Accepted", "Peak MB", "Postfix with Rspamd"],
    rows,
  );
}
