import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { generate } from "selfsigned";

export const DAY = 86_400_000;

/** Runs SQL on a database file, and returns its rows if it has any. */
export function query(path, text, ...parameters) {
  const sqlite = new Database(path, { fileMustExist: true, timeout: 30_000 });
  try {
    const statement = sqlite.prepare(text);
    return statement.reader ? statement.all(parameters) : statement.run(parameters);
  } finally {
    sqlite.close();
  }
}

export const databaseIn = (dataDir) => join(dataDir, "sundew.db");

export const countOf = (path, table) => query(path, `select count(*) as count from ${table}`)[0].count;

/** Writes cert.pem and key.pem. */
export async function writeCertificate(folder, name, { from = Date.now() - DAY, to = Date.now() + 90 * DAY } = {}) {
  const pems = await generate([{ name: "commonName", value: name }], {
    keyType: "ec",
    algorithm: "sha256",
    notBeforeDate: new Date(from),
    notAfterDate: new Date(to),
    extensions: [{ name: "subjectAltName", altNames: [{ type: 2, value: name }] }],
  });
  const files = { cert: join(folder, "cert.pem"), key: join(folder, "key.pem") };
  writeFileSync(files.cert, pems.cert);
  writeFileSync(files.key, pems.private);
  return files;
}
