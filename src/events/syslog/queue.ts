// What waits for the syslog server: events from the outbox, and the audit log past a stored position.
import { auditList } from "../../access/audit-log.ts";
import type { Reader } from "../../store/connection.ts";
import { getMeta, setMeta } from "../../store/meta.ts";
import { db, prepared } from "../../store/sql.ts";
import type { Transaction } from "../../store/writer.ts";
import { type Payload, payloadOf } from "../payload.ts";

/** The last event and the last audit entry of a stretch. */
export interface Position {
  readonly event: number;
  readonly audit: number;
}

const BATCH = 200;
const AUDIT_POSITION = "syslog_audit_position";

const eventsAfter = prepared<{ id: number }>()(($) =>
  db
    .selectFrom("syslog_queue")
    .innerJoin("events", "events.id", "event_id")
    .selectAll("events")
    .where("event_id", ">", $.id)
    .orderBy("event_id")
    .limit(BATCH),
);
const auditAfter = prepared<{ id: number }>()(($) =>
  db.selectFrom("audit_log").selectAll().where("id", ">", $.id).orderBy("id").limit(BATCH),
);

/** Where to go on from after a start or a broken connection. */
export function storedPosition(reader: Reader): Position {
  return { event: 0, audit: Number(getMeta(reader, AUDIT_POSITION) ?? 0) };
}

export function readAfter(reader: Reader, from: Position, withAudit: boolean): { payloads: Payload[]; to: Position } {
  const events = reader.all(eventsAfter({ id: from.event }));
  const entries = withAudit ? reader.all(auditAfter({ id: from.audit })) : [];
  const audited = entries.map((row) => {
    const entry = auditList.present(row);
    return { id: entry.id, type: "audit", time: row.created_at, data: JSON.stringify(entry) };
  });
  const to = { event: events.at(-1)?.id ?? from.event, audit: entries.at(-1)?.id ?? from.audit };
  return { payloads: [...events.map(payloadOf), ...audited], to };
}

export function storeAuditPosition(tx: Transaction, { audit }: Position): void {
  setMeta(tx, AUDIT_POSITION, audit);
}
