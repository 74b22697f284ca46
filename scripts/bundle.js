// Builds the program into dist/. Node spends longer finding a thousand small modules than running them, so Sundew's own
// are joined, with those of the two libraries that have hundreds. Every output file lies one folder below dist/, as
// src/config/package.ts expects.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const JOINED = ["kysely", "typebox"];
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist/chunks", { recursive: true, force: true });
await build({
  entryPoints: ["src/cli/main.ts", "src/workers/*.ts"],
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies).filter((name) => !JOINED.includes(name)),
  logLevel: "warning",
});
