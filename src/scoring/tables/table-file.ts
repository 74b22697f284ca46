import { readFileSync } from "node:fs";
import { packagePath } from "../../config/package.ts";

export interface Line {
  /** The `[name]` that last came before the line. */
  readonly section: string;
  readonly text: string;
}

/** The lines of a table that ships with Sundew, without comments. */
export function tableLines(path: string): Line[] {
  const lines: Line[] = [];
  let section = "";
  for (const text of readFileSync(packagePath(path), "utf8").split(/\r?\n/)) {
    const heading = /^\[([^\]]+)\]$/.exec(text)?.[1];
    if (heading) section = heading;
    else if (text && !text.startsWith("# ")) lines.push({ section, text });
  }
  return lines;
}
