// npm run bench -- [SUITE…] [options]. docs/performance.md has the method and the current figures.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { Argument, Command } from "commander";
import { packagePath } from "../../src/config/package.ts";
import { everyEndpoint } from "./api.ts";
import { atTheCeiling } from "./ceiling.ts";
import { everyCommand } from "./commands.ts";
import { consolePages } from "./console.ts";
import { againstPeers } from "./ingest.ts";
import { otherLoads } from "./loads.ts";
import { loadCorpus } from "./mail.ts";
import { underPressure } from "./pressure.ts";
import { scanFolder } from "./scan.ts";
import { fullText } from "./search.ts";

const suites = {
  ingest: againstPeers,
  loads: otherLoads,
  scan: scanFolder,
  search: fullText,
  api: everyEndpoint,
  pressure: underPressure,
  ceiling: atTheCeiling,
  commands: everyCommand,
  console: consolePages,
};
const ifThere = (path) => (existsSync(packagePath(path)) ? packagePath(path) : undefined);

const command = new Command("npm run bench --")
  .addArgument(new Argument("[suite...]", "all by default").choices(Object.keys(suites)))
  .requiredOption(
    "--mail <path>",
    "a folder of .eml files, or a tar archive of one",
    ifThere("../shared/corpus/corpus.tar.xz"),
  )
  .option(
    "--peers <script>",
    "starts and stops Postfix, Rspamd and Mailpit; needs root",
    ifThere("../shared/tools/peers.sh"),
  )
  .option("--no-peers", "time Sundew alone")
  .option("--work <folder>", "keeps the large databases between runs", join(tmpdir(), "sundew-bench"))
  .option("--sizes <list>", "emails in each database", (text) => text.split(",").map(Number), [1e4, 1e5, 1e6])
  .option("--runs <count>", "of each comparison; the median counts", Number, 3)
  .parse();
const options = command.opts();

if (options.peers && !process.env.BENCH_ISOLATED) {
  // The peers run in a network namespace with nothing but loopback, so that none of them can reach outside.
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status } = spawnSync("unshare", ["-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...again], {
    stdio: "inherit",
    env: { ...process.env, BENCH_ISOLATED: "1" },
  });
  process.exit(status ?? 1);
}

const work = resolve(options.work);
mkdirSync(work, { recursive: true });
const context = { ...options, peers: options.peers || undefined, work, corpus: loadCorpus(options.mail, work) };
console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`);
const chosen = command.args.length > 0 ? command.args : Object.keys(suites);
for (const name of chosen) await suites[name](context);
