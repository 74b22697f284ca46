import { statSync } from "node:fs";
import { sql } from "kysely";
import type { Settings } from "../config/settings.ts";
import type { Reader } from "../store/connection.ts";
import { measureSpace, roomIn, type Space } from "../store/space.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { DAY, HOUR } from "./wording.ts";

export interface Disk extends Space {
  readonly databaseBytes: number;
  readonly walBytes: number;
  readonly full: boolean;
  /** At the rate of the last week. Null while that is unknown, and when the room is not shrinking. */
  readonly daysUntilFull: number | null;
}

const WINDOW = 7 * DAY;
/** Over a shorter time, one import or one backup would pass for a trend. */
const MIN_SPAN = 12 * HOUR;

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
const roomOf = (space: Space) => space.freeBytes + space.reusableBytes - space.reserveBytes;
const samples = db.selectFrom("disk_samples").selectAll();

export function measureDisk(store: Store, settings: Settings, now = Date.now()): Disk {
  const space = measureSpace(store, settings.storage.min_free);
  const room = roomOf(space);
  // From the sample with the most room, so that a disk which was enlarged since still shows its rate.
  const peak = store.get(samples.where("taken_at", "<=", now - MIN_SPAN).orderBy("room", "desc"));
  const perDay = peak ? ((peak.room - room) / (now - peak.taken_at)) * DAY : 0;
  return {
    ...space,
    databaseBytes: sizeOf(store.path),
    walBytes: sizeOf(`${store.path}-wal`),
    full: roomIn(space) <= 0,
    daysUntilFull: perDay > 0 ? Math.max(0, Math.floor(room / perDay)) : null,
  };
}

export async function sampleDisk(store: Store, settings: Settings, now = Date.now()): Promise<void> {
  if (store.get(samples.where("taken_at", ">", now - HOUR).where("taken_at", "<=", now))) return;
  const room = roomOf(measureSpace(store, settings.storage.min_free));
  await store.write((tx) => {
    tx.run(db.deleteFrom("disk_samples").where((eb) => eb.not(eb.between("taken_at", now - WINDOW, now - 1))));
    tx.insert("disk_samples", { taken_at: now, room });
  });
}

const pages = sql<{ totalBytes: number; usedBytes: number }>`
  select page_count * page_size as totalBytes, (page_count - freelist_count) * page_size as usedBytes
  from pragma_page_count, pragma_freelist_count, pragma_page_size`.compile(db);

/** The size of the database with all its commits, and without its free pages. */
export function measurePages(reader: Reader) {
  return reader.get(pages) ?? { totalBytes: 0, usedBytes: 0 };
}
