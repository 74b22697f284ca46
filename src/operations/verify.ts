// Checks a database or a backup. It only reads, and each comparison sees one moment, so a server may run meanwhile.
import { hash } from "node:crypto";
import { brotliDecompressSync } from "node:zlib";
import { sql } from "kysely";
import { verifyCounts } from "../analytics/verify.ts";
import { messageOf } from "../config/failure.ts";
import { emailIds } from "../emails/ids.ts";
import type { Connection } from "../store/connection.ts";
import { db, prepared } from "../store/sql.ts";
import { RAW_REMOVED } from "./retention/expire.ts";

export interface Verified {
  readonly part: string;
  readonly problems: number;
  /** The first of them, as sentences. */
  readonly examples: readonly string[];
}

const MAX_EXAMPLES = 20;

/** `onMessage` is called for each raw message that has been checked. */
export function verifyDatabase(connection: Connection, onMessage = () => {}): Verified[] {
  const parts: Record<string, () => Iterable<string>> = {
    integrity: () => integrityProblems(connection),
    raw_messages: () => rawProblems(connection, onMessage),
    references: () => referenceProblems(connection),
    counts: connection.sqlite.transaction(() => verifyCounts(connection)),
  };
  return Object.entries(parts).map(([part, find]) => {
    const examples: string[] = [];
    let problems = 0;
    const note = (problem: string) => problems++ < MAX_EXAMPLES && examples.push(problem);
    try {
      for (const problem of find()) note(problem);
    } catch (error) {
      note(`The check stopped (${messageOf(error)}).`);
    }
    return { part, problems, examples };
  });
}

function integrityProblems({ statement }: Connection): string[] {
  const lines = statement("pragma integrity_check").pluck().all() as string[];
  return lines.filter((line) => line !== "ok").map((line) => `SQLite reports: ${line}.`);
}

const nextRaw = prepared<{ after: number }>()(($) =>
  db
    .selectFrom("raw_messages")
    .innerJoin("messages", "id", "message_id")
    .select(["id", "size", "sha256", "brotli"])
    .where("message_id", ">", $.after)
    .orderBy("message_id")
    .limit(1),
);

function* rawProblems(connection: Connection, onMessage: () => void): Generator<string> {
  for (let row = connection.get(nextRaw({ after: 0 })); row; row = connection.get(nextRaw({ after: row.id }))) {
    if (!matchesHash(row)) yield `The raw bytes of ${nameOf(connection, row.id)} do not match their hash.`;
    onMessage();
  }
}

function matchesHash({ brotli, size, sha256 }: { brotli: Uint8Array; size: number; sha256: Uint8Array }): boolean {
  try {
    const raw = brotliDecompressSync(brotli, { maxOutputLength: size + 1 });
    return raw.length === size && hash("sha256", raw, "buffer").equals(sha256);
  } catch {
    return false;
  }
}

/** Each finds the ids of the messages of which its sentence is true. */
const broken = {
  "has no raw bytes": sql`select id from messages where id not in (select message_id from raw_messages)
    and (id > coalesce((select value from meta where name = ${RAW_REMOVED}), 0) or id in (select message_id from queue))`,
  "is neither queued nor recorded": sql`select id from messages
    except select message_id from queue except select message_id from emails`,
  "is both queued and recorded": sql`select message_id as id from queue where message_id in (select message_id from emails)`,
  "has no analysis": sql`select message_id as id from emails except select message_id from analyses`,
  "is missing from the search index": sql`select message_id as id from emails except select id from message_text_docsize`,
  "is gone, but rows that belong to it remain": sql`select message_id as id from emails union select message_id from queue
    union select message_id from raw_messages union select message_id from analyses union select message_id from attachments
    union select id from message_text_docsize except select id from messages`,
};

function* referenceProblems(connection: Connection): Generator<string> {
  for (const [problem, query] of Object.entries(broken)) {
    for (const { id } of connection.all(sql<{ id: number }>`${query}`.compile(db))) {
      yield `The message of ${nameOf(connection, id)} ${problem}.`;
    }
  }
}

/** Users know a message by its email. */
function nameOf(connection: Connection, messageId: number): string {
  const email = connection.get(db.selectFrom("emails").select("id").where("message_id", "=", messageId));
  return email ? emailIds.format(email.id) : `row ${messageId}`;
}
