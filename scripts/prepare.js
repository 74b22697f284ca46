// Makes a checkout runnable with nothing but Node: installs when the lock file has changed, and builds when the source has.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Output goes to stderr, which keeps stdout for the program that runs next. */
function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const installed = "node_modules/.package-lock.json";
if (changedAt(installed) < changedAt("package-lock.json") || !existsSync("node_modules/typescript")) {
  console.error("Installing packages. If SQLite has to be compiled, this takes a few minutes.");
  run("npm ci --include=dev --loglevel=error --no-audit --no-fund");
}

const built = "dist/.built";
const sources = ["src", "scripts"].flatMap((folder) =>
  ["", ...readdirSync(folder, { recursive: true })].map((name) => join(folder, name)),
);
if ([installed, "tsconfig.json", ...sources].some((path) => changedAt(path) > changedAt(built))) {
  rmSync("dist", { recursive: true, force: true });
  run("npm run --silent build");
  writeFileSync(built, "");
}
