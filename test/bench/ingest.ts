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
import { figure, median, printTable, progress, repeat, timed } from "./report.ts";

/** Sends a load to a running Sundew, and resolves with messages a second: accepted, and searchable. */
export async function ingest(sundew, load) {
  const [newest] = await sundew.api.data("GET", "/v1/emails?sort=id:desc&limit=1&fields=id");
  const arrived = `/v1/emails?limit=1&fields=id${newest ? `&id=gt:${newest.id}` : ""}`;
  const started = performance.now();
  const perSecond = () => (load.count * 1000) / (performance.now() - started);
  await sendLoad({ port: sundew.smtpPort, ...load });
  const accepted = perSecond();
  while ((await sundew.api.get(arrived)).body.pagination.total < load.count) await sleep(50);
  return { accepted, searchable: perSecond() };
}

/** Each run has a fresh appliance, so its time includes warming up. */
async function onSundew(load, settings = {}) {
  const sundew = await startSundew({ settings: { "smtp.max_connections_per_ip": 1000, ...settings } });
  await sundew.addHoneypot(TRAP);
  let rates;
  const peak = await peakMemoryDuring(sundew.child.pid, async () => {
    rates = await ingest(sundew, load);
  });
  await sundew.stop();
  const bytes = statSync(join(sundew.dataDir, "sundew.db")).size;
  rmSync(sundew.dataDir, { recursive: true });
  return { ...rates, peak, bytes };
}

const medianOf = (results, name) => median(results.map((each) => each[name]));
const onPostfix = async (load) => (load.count * 1000) / (await timed(() => sendLoad({ port: ports.postfix, ...load })));

export async function againstPeers({ corpus, peers, runs }) {
  const messages = corpus.modern.map(stuffed);
  const whole = { messages, count: messages.length };

  /** Tries each concurrency on part of the mail, and then runs all of it at the best. */
  async function atBest(name, rateOf, tried) {
    progress(name);
    const trials = [];
    for (const connections of tried) trials.push([await rateOf({ ...whole, count: 1000, connections }), connections]);
    const [[, connections]] = trials.sort(([a], [b]) => b - a);
    return { connections, rate: median(await repeat(runs, () => rateOf({ ...whole, connections }))) };
  }
  const scored =
    peers &&
    (await withPeer(peers, "postfix+rspamd", async () => {
      await teachRspamd(corpus);
      return atBest("Postfix with Rspamd", onPostfix, [4, 8, 32]);
    }));
  const alone = peers && (await withPeer(peers, "postfix", () => atBest("Postfix", onPostfix, [8, 32, 48])));

  progress("Sundew");
  const own = await repeat(runs, () => onSundew({ ...whole, connections: 48 }));
  const row = (work, rate, name, peer) => [
    work,
    rate,
    peer && `${name}, ${peer.connections} connections`,
    peer?.rate,
    peer && `${figure(rate / peer.rate)}×`,
  ];
  const rawBytes = messages.reduce((sum, each) => sum + each.length, 0);
  printTable(
    `${messages.length} messages of ${figure(rawBytes / messages.length / 1000)} KB, one a connection`,
    ["Messages a second", "Sundew", "Peer", "Its rate", "Ratio"],
    [
      row("Received, synced, scored and searchable", medianOf(own, "searchable"), "Postfix with Rspamd", scored),
      row("Accepted and synced", medianOf(own, "accepted"), "Postfix", alone),
    ],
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
      ["Memory at full rate (MB)", medianOf(own, "peak")],
      ["Database size over raw bytes", medianOf(own, "bytes") / rawBytes],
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
    const { searchable, accepted, peak } = await onSundew(load, settings);
    return [name, searchable, accepted, peak, peerRates?.[at]];
  });
  await dns.close();
  printTable(
    "Other loads, in messages a second",
    ["Load", "Searchable", "Accepted", "Peak MB", "Postfix with Rspamd"],
    rows,
  );
}
