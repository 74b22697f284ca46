import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a file that ships with Sundew, given relative to the package root. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}

/** The built entry point of a thread or child process in `src/workers`. */
export function workerPath(name: string): string {
  return packagePath(`dist/workers/${name}.js`);
}

export const version = (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string }).version;
