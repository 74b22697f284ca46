import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli } from "../support/appliance.ts";
import { scratchFolder } from "../support/scratch.ts";
import { ports, postAll, teachRspamd, withPeer } from "./peers.ts";
import { figure, median, printTable, progress, repeat, timed } from "./report.ts";

export function folderOf(messages) {
  const folder = scratchFolder();
  for (const [at, raw] of messages.entries()) writeFileSync(join(folder, `${at}.eml`), raw);
  return folder;
}

/** Sundew's time includes its start and reading the files. Rspamd is running already, and gets the mail from memory. */
export async function scanFolder({ corpus, peers, runs }) {
  const { modern } = corpus;
  const folder = folderOf(modern);
  progress("sundew scan");
  const scan = async () => {
    const { stdout } = await runCli(["scan", folder, "--json"]);
    if (stdout.split("\n").length - 1 !== modern.length) throw new Error("The scan left messages out.");
  };
  const own = (modern.length * 1000) / median(await repeat(runs, () => timed(scan)));

  const rspamd = async (messages, connections) => {
    const check = async () => {
      const statuses = await postAll(`http://127.0.0.1:${ports.rspamdScan}/checkv2`, messages, connections);
      if (statuses.some((status) => status !== 200)) throw new Error("Rspamd refused a message.");
    };
    return (messages.length * 1000) / (await timed(check));
  };
  const peer =
    peers &&
    (await withPeer(peers, "rspamd", async () => {
      progress("Rspamd");
      await teachRspamd(corpus);
      const tried = [4, 8, 16];
      const trials = await repeat(tried.length, (at) => rspamd(modern.slice(0, 1000), tried[at]));
      return median(await repeat(runs, () => rspamd(modern, tried[trials.indexOf(Math.max(...trials))])));
    }));
  printTable(
    "Scanning a folder, in messages a second",
    ["sundew scan", "Rspamd with Bayes", "Ratio"],
    [[own, peer, peer && `${figure(own / peer)}×`]],
  );
}
