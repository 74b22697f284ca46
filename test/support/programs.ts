import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Skips the test, saying why, unless the program is on PATH. CI installs them all, so there it fails instead. */
export function needProgram(test, name, path = process.env.PATH) {
  if (path.split(delimiter).some((folder) => existsSync(join(folder, name)))) return;
  if (process.env.CI) throw new Error(`${name} is not installed`);
  console.log(`    Left out, since ${name} is not installed.`);
  test.skip();
}
