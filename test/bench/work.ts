import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { progress } from "./report.ts";

/** Fills a folder once. It is marked only when that has finished, so an interrupted fill starts again. */
export async function filledOnce(folder, fill) {
  if (existsSync(join(folder, "filled"))) return folder;
  progress(`filling ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await fill(folder);
  writeFileSync(join(folder, "filled"), "");
  return folder;
}
