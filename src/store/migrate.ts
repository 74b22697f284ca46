// Format N is reached by running the .sql files of migrations/000N in the order of their names, in one transaction.
// The format is kept in SQLite's user_version. The files of a released format never change.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type Database from "better-sqlite3";
import { packagePath } from "../config/package.ts";

export const migrationsFolder = packagePath("migrations");

export function formatOf(sqlite: Database.Database): number {
  return sqlite.pragma("user_version", { simple: true }) as number;
}

export function latestFormat(folder = migrationsFolder): number {
  return readdirSync(folder).length;
}

export function migrate(sqlite: Database.Database, folder = migrationsFolder): void {
  for (const name of readdirSync(folder).sort()) {
    const step = sqlite.transaction(() => {
      if (formatOf(sqlite) >= Number(name)) return;
      for (const file of readdirSync(join(folder, name)).sort()) {
        sqlite.exec(readFileSync(join(folder, name, file), "utf8"));
      }
      sqlite.pragma(`user_version = ${Number(name)}`);
    });
    step.immediate();
  }
}
