// Writes one backup. Copying and syncing a large file would hold up the main thread, which commits mail.
import { workerData } from "node:worker_threads";
import { messageOf } from "../config/failure.ts";
import { addFiles, copyDatabase } from "../operations/backup/archive.ts";
import type { BackupOrder } from "../operations/backup/write.ts";
import { publishDraft } from "../store/snapshot.ts";

const { source, draft, target, files } = workerData as BackupOrder;
try {
  const copy = await copyDatabase(source, draft);
  addFiles(copy, files);
  copy.close();
  publishDraft(draft, target);
} catch (error) {
  // An SqliteError would reach the other thread without its message.
  throw new Error(messageOf(error));
}
