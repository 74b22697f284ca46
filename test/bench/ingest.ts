// The corpus through SMTP, at one message a connection.
import { setTimeout as sleep } from "node:timers/promises";
import { contest, startTrap } from "./contest.ts";
import { ingest, stuffed } from "./load.ts";
import { memoryOf } from "./memory.ts";
import { withPeer } from "./peers.ts";
import { figure, medianOf, printTable, progress, repeat } from "./report.ts";

const contests = [
  { work: "Received, synced, scored and searchable", rate: "searchable", peer: "postfix+rspamd", theirs: [4, 8, 32] },
  { work: "Accepted and synced", rate: "accepted", peer: "postfix", theirs: [8, 32, 48] },
];

export async function againstPeers(context) {
  const { corpus, peers, runs } = context;
  const messages = corpus.modern.map(stuffed);
  const load = { messages, count: messages.length };
  const results = await repeat(contests.length, (at) => {
    const { work, rate, peer, theirs } = contests[at];
    progress(work);
    return withPeer(context, peer, () => contest({ load, ours: [32, 48, 96], theirs: peers && theirs, runs, rate }));
  });
  const rawBytes = messages.reduce((sum, each) => sum + each.length, 0);
  printTable(
    `${messages.length} messages of ${figure(rawBytes / messages.length / 1000)} KB, one a connection`,
    ["Messages a second, at so many connections", "Sundew", "Peer", "Ratio"],
    results.flatMap(({ cells }, at) => [
      [`${contests[at].work}, against ${contests[at].peer}`, ...cells("running")],
      ["The same, just after a start", ...cells("fresh")],
    ]),
  );

  const idle = await startTrap();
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
