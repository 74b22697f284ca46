// A command's file is loaded only when it is run, which keeps `sundew --help` quick.
import { Command, CommanderError } from "commander";
import { codeOf, Failure } from "../config/failure.ts";
import { maskSecrets } from "../config/masking.ts";
import { version } from "../config/package.ts";
import { printable } from "./terminal.ts";

type Load = () => Promise<{ define(command: Command): void }>;

const commands: Readonly<Record<string, readonly [summary: string, load: Load]>> = {
  serve: ["Run the appliance", () => import("./serve.ts")],
  init: ["Write a config file, create the first admin and key, and print the DNS records", () => import("./init.ts")],
  honeypots: ["Add, list, change, remove, generate and import honeypots", () => import("./honeypots.ts")],
  keys: ["Create, list, revoke and regenerate API keys", () => import("./keys.ts")],
  users: ["Add, list and remove users, and make sign-in links", () => import("./users.ts")],
  scan: ["Score mail files without storing them", () => import("./scan.ts")],
  import: ["Store existing mail under a honeypot", () => import("./import.ts")],
  report: ["Write a report to a file", () => import("./report.ts")],
  rescore: ["Apply the current model and rules to stored mail", () => import("./rescore.ts")],
  train: ["Learn from the emails that you have relabelled", () => import("./train.ts")],
  doctor: ["Check the set-up, and say what to fix", () => import("./doctor.ts")],
  backup: ["Write a backup, also while the appliance runs", () => import("./backup.ts")],
  restore: ["Restore a backup", () => import("./restore.ts")],
  verify: ["Check the database's integrity, every raw message and the counts", () => import("./verify.ts")],
  demo: ["Run a separate appliance filled with sample data", () => import("./demo.ts")],
};

const program = new Command("sundew")
  .description("An email honeypot: it receives mail, scores it, and serves what it learns.")
  .version(version)
  .option("-c, --config <file>", "the config file (default: sundew.yaml in the data folder)")
  .option("--data-dir <folder>", "the data folder (default: ./data)")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help for the usage.")
  .exitOverride()
  .hook("preSubcommand", async (_, command) => (await commands[command.name()]?.[1]())?.define(command));
for (const [name, [summary]] of Object.entries(commands)) program.command(name).description(summary);

// As in `sundew scan mail | head`.
process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : 1));

try {
  const [first, ...rest] = process.argv.slice(2);
  await program.parseAsync(first === "help" ? [...rest, "--help"] : process.argv.slice(2), { from: "user" });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    process.exitCode = 1;
    if (error instanceof Failure) console.error(`sundew: ${printable(maskSecrets(error.message))}`);
    else if (codeOf(error) === "SQLITE_FULL") console.error("sundew: The disk is full. Free some space and try again.");
    else console.error(error);
  }
}
