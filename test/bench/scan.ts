import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli } from "../support/appliance.ts";
import { scratchFolder } from "../support/scratch.ts";
import { atBest } from "./contest.ts";
import { ports, postAll, withPeer } from "./peers.ts";
import { medianOf, printTable, progress, ratios, repeat, timed } from "./report.ts";

export function folderOf(messages) {
  const folder = scratchFolder();
  for (const [at, raw] of messages.entries()) writeFileSync(join(folder, `${at}.eml`), raw);
  return folder;
}

/** A long scan names the folder this many times. */
const LONG = 5;

async function onRspamd({ messages, count, connections }) {
  const check = async () => {
    const statuses = await postAll(
      `http://127.0.0.1:${ports.rspamdScan}/checkv2`,
      messages.slice(0, count),
      connections,
    );
    if (statuses.some((status) => status !== 200)) throw new Error("Rspamd refused a message.");
  };
  return (count * 1000) / (await timed(check));
}

/** Sundew's time includes its start and reading the files. Rspamd is running already, and gets the mail from memory. */
export async function scanFolder(context) {
  const { corpus, peers, runs } = context;
  const { modern } = corpus;
  const folder = folderOf(modern);
  async function onSundew(times) {
    const scan = async () => {
      const { stdout } = await runCli(["scan", ...Array(times).fill(folder), "--json"]);
      if (stdout.split("\n").length - 1 !== times * modern.length) throw new Error("The scan left messages out.");
    };
    return (times * modern.length * 1000) / (await timed(scan));
  }

  progress("sundew scan");
  const rounds = await withPeer(context, "rspamd", async () => {
    const theirs = peers && (await atBest(onRspamd, { messages: modern, count: modern.length }, [4, 8, 16]));
    return repeat(runs, async () => ({
      short: await onSundew(1),
      peer: theirs && (await onRspamd(theirs)),
      long: await onSundew(LONG),
    }));
  });
  const row = (side, times) => [
    String(times * modern.length),
    medianOf(rounds, side),
    medianOf(rounds, "peer"),
    peers && ratios(rounds, side),
  ];
  printTable(
    "Scanning a folder, in messages a second",
    ["Messages", "sundew scan", "Rspamd with Bayes", "Ratio"],
    [row("short", 1), row("long", LONG)],
  );
}
