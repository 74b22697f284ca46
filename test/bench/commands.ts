// Every command, from starting the process to its end.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { binary, environmentFor, runCli, serve } from "../support/appliance.ts";
import { scratchFolder } from "../support/scratch.ts";
import { copyOf } from "./database.ts";
import { TRAP } from "./load.ts";
import { median, printTable, progress, repeat, timed } from "./report.ts";
import { folderOf } from "./scan.ts";

async function startTime(dataDir) {
  let server;
  const elapsed = await timed(async () => {
    server = await serve({ dataDir });
  });
  await server.stop();
  return elapsed;
}

async function demoTime() {
  const cwd = scratchFolder();
  const demo = spawn(process.execPath, [binary, "demo", "--json", "--http-port", "0", "--smtp-port", "0"], {
    cwd,
    env: environmentFor(join(cwd, "data")),
  });
  const elapsed = await timed(() => once(demo.stdout, "data"));
  demo.kill();
  await once(demo, "close");
  return elapsed;
}

async function onDatabase(dataDir, { one, many }) {
  const out = scratchFolder();
  const times = { "serve, until ready": median(await repeat(5, () => startTime(dataDir))) };
  // doctor fails with no server running, and train with no labels; both have done their work by then.
  async function run(line, { input = "", name = line, folder = dataDir, mayFail = false } = {}) {
    const started = performance.now();
    const result = await runCli(line.split(" "), { dataDir: folder, input });
    times[name] = performance.now() - started;
    if (result.code !== 0 && !mayFail) throw new Error(`sundew ${line}: ${result.stderr}${result.stdout}`);
    return result;
  }
  await run("--help");
  await run("init --domain honey.test");
  const { key_id } = (await run("keys create --name n --permissions admin --json", { name: "keys create" })).json;
  for (const action of ["regenerate", "revoke"]) await run(`keys ${action} ${key_id}`, { name: `keys ${action}` });
  await run("keys list");
  for (const action of [
    "add a@example.test --role viewer",
    "list",
    "login-link a@example.test",
    "remove a@example.test",
  ])
    await run(`users ${action}`);
  for (const action of [
    "add a@cli.test",
    "update a@cli.test --status pending",
    "remove a@cli.test",
    "list",
    "generate --domain cli.test --count 100",
  ]) {
    await run(`honeypots ${action}`);
  }
  const list = Array.from({ length: 10_000 }, (_, n) => `listed${n}@cli.test`).join("\n");
  await run("honeypots import -", { input: list, name: "honeypots import, 10,000 rows" });
  await run(`scan ${one}`, { name: "scan, one message" });
  await run(`import ${many} --honeypot ${TRAP}`, { name: "import, 2,000 messages" });
  await run(`report --type monthly_analysis --period 30d --format pdf -o ${out}/r.pdf`, {
    name: "report, monthly PDF",
  });
  await run("rescore --days 1");
  await run("train", { mayFail: true, name: "train, with no labels" });
  await run("doctor", { mayFail: true });
  await run("verify");
  await run(`backup ${out}/backup`, { name: "backup" });
  await run(`restore ${out}/backup`, { name: "restore", folder: join(out, "restored") });
  for (const folder of [out, dataDir]) rmSync(folder, { recursive: true });
  return times;
}

export async function everyCommand(context) {
  const { sizes, corpus } = context;
  const mail = { one: folderOf(corpus.modern.slice(0, 1)), many: folderOf(corpus.modern.slice(0, 2000)) };
  const results = await repeat(sizes.length, async (at) => {
    progress(`the commands at ${sizes[at]} emails`);
    return onDatabase(await copyOf(sizes[at], context), mail);
  });
  printTable(
    "Commands, in ms",
    ["sundew …", ...sizes.map((size) => `${size.toLocaleString("en")} emails`)],
    [
      ["serve, first start", median(await repeat(5, () => startTime(scratchFolder())))],
      ["demo, first start", await demoTime()],
      ...Object.keys(results[0]).map((name) => [name, ...results.map((each) => each[name])]),
    ],
  );
}
