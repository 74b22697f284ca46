// The files of reports, kept in the database so that a backup holds them.
import { inSlices } from "../store/slices.ts";
import { among, db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/writer.ts";
import type { Edition } from "./vocabulary.ts";

const CHUNK_BYTES = 256 * 1024;

export async function storeFile(store: Store, instance_id: number, edition: Edition, bytes: Uint8Array): Promise<void> {
  await store.write((tx) => removeFile(tx, instance_id, edition));
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    const content = bytes.subarray(at, at + CHUNK_BYTES);
    await store.write((tx) => tx.insert("report_chunks", { instance_id, edition, content }));
  }
}

export async function readFile(store: Store, instanceId: number, edition: Edition): Promise<Buffer> {
  const chunks = db.selectFrom("report_chunks").select("content").where("instance_id", "=", instanceId);
  const rows = await store.read(chunks.where("edition", "=", edition).orderBy("id"));
  return Buffer.concat(rows.map((row) => row.content));
}

export function removeFile(tx: Transaction, instanceId: number, edition: Edition): void {
  tx.run(db.deleteFrom("report_chunks").where("instance_id", "=", instanceId).where("edition", "=", edition));
}

/** Removes the files of instances that are gone or have failed. */
export async function sweepFiles(store: Store): Promise<void> {
  const alive = db.selectFrom("report_instances").select("id as instance_id").where("status", "!=", "failed");
  const rows = await store.read(db.selectFrom("report_chunks").select("instance_id").except(alive));
  if (rows.length === 0) return;
  const doomed = db
    .selectFrom("report_chunks")
    .select("id")
    .where("instance_id", "in", among(rows.map((row) => row.instance_id)));
  await inSlices(
    store,
    (tx, size) => tx.run(db.deleteFrom("report_chunks").where("id", "in", doomed.limit(size))) === size,
  );
}

/** Removes the instances that were asked for before `time`, and the reports made on demand that are left with none. */
export async function expireInstances(store: Store, time: number): Promise<void> {
  const old = db.selectFrom("report_instances").where("created_at", "<", time).where("status", "!=", "generating");
  if (!store.get(old.select("id"))) return;
  await inSlices(store, (tx, size) => {
    const rows = tx.all(old.select(["id", "report_id"]).limit(size));
    tx.run(db.deleteFrom("report_instances").where("id", "in", among(rows.map((row) => row.id))));
    tx.run(
      db
        .deleteFrom("reports")
        .where("id", "in", among(rows.map((row) => row.report_id)))
        .where("schedule", "is", null)
        .where((eb) =>
          eb.not(eb.exists(eb.selectFrom("report_instances").select("id").whereRef("report_id", "=", "reports.id"))),
        ),
    );
    return rows.length === size;
  });
  await sweepFiles(store);
}
