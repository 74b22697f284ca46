// One load on Sundew and on Postfix, side by side.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { startSundew } from "../support/appliance.ts";
import { ingest, sendLoad, TRAP } from "./load.ts";
import { peakMemoryDuring } from "./memory.ts";
import { ports } from "./peers.ts";
import { figure, medianOf, ratios, repeat, timed } from "./report.ts";

export async function startTrap(settings = {}) {
  const sundew = await startSundew({ settings: { "smtp.max_connections_per_ip": 1000, ...settings } });
  await sundew.addHoneypot(TRAP);
  return sundew;
}

/** On a fresh appliance, so the time includes compiling its code. */
export async function onFreshSundew(load, settings) {
  const sundew = await startTrap(settings);
  const rates = await ingest(sundew, load);
  await sundew.stop();
  const bytes = statSync(join(sundew.dataDir, "sundew.db")).size;
  rmSync(sundew.dataDir, { recursive: true });
  return { ...rates, bytes };
}

const onPostfix = async (load) => (load.count * 1000) / (await timed(() => sendLoad({ port: ports.postfix, ...load })));

/** Tries each concurrency on part of the mail. */
export async function atBest(rateOf, load, tried) {
  const count = Math.min(1000, load.count);
  const rates = await repeat(tried.length, (at) => rateOf({ ...load, count, connections: tried[at] }));
  return { ...load, connections: tried[rates.indexOf(Math.max(...rates))] };
}

/**
 * Both sides stay running, and each finds the best of its concurrencies, `ours` and `theirs`. They then take turns,
 * since the speed of a shared machine drifts. A fresh Sundew takes a turn too. Without `theirs`, Sundew runs alone.
 */
export async function contest({ load, ours, theirs, runs, rate = "searchable", settings = {} }) {
  const sundew = await startTrap(settings);
  const onRunning = async (each) => (await ingest(sundew, each))[rate];
  const own = await atBest(onRunning, load, ours);
  const peer = theirs && (await atBest(onPostfix, load, theirs));
  const rounds = await repeat(runs, async () => {
    const round = { running: await onRunning(own), peer: peer && (await onPostfix(peer)) };
    const first = await onFreshSundew(own, settings);
    return { ...round, fresh: first[rate], bytes: first.bytes };
  });
  const peak = await peakMemoryDuring(sundew.child.pid, () => onRunning(own));
  await sundew.stop();
  rmSync(sundew.dataDir, { recursive: true });
  /** Sundew's rate, the peer's and their ratio, for the "running" or the "fresh" appliance. */
  const cells = (side) => [
    `${figure(medianOf(rounds, side))} at ${own.connections}`,
    peer && `${figure(medianOf(rounds, "peer"))} at ${peer.connections}`,
    peer && ratios(rounds, side),
  ];
  return { cells, peak, rounds };
}
