import type { Settings } from "../../config/settings.ts";
import type { Reader } from "../../store/connection.ts";
import { getMeta } from "../../store/meta.ts";
import { db } from "../../store/sql.ts";
import { BACKUP_ERROR } from "../backup/schedule.ts";
import { LAST_BACKUP } from "../backup/write.ts";
import { type Disk, measurePages } from "../disk.ts";
import { clockJump } from "../retention/clock.ts";
import { DAY, sizeInWords, timeInWords } from "../wording.ts";
import { failed, type Outcome, ok, skipped, warning } from "./check.ts";

/** For backups that the admin makes, on a schedule that Sundew does not know. */
const STALE_BACKUP = 35 * DAY;

export function checkDisk(disk: Disk, { warnings }: Settings): Outcome {
  const { freeBytes, totalBytes, daysUntilFull: days } = disk;
  const free = `${sizeInWords(freeBytes)} of ${sizeInWords(totalBytes)} is free.`;
  const fix = "Enlarge the disk, delete emails or old backups, or set retention.max_size.";
  if (disk.full) return failed(`${free} Senders are asked to retry later.`, fix);
  const summary = days === null ? free : `${free} Days until it is full, at the last week's rate: ${days}.`;
  const low = freeBytes + disk.reusableBytes < Math.min(warnings.low_disk, totalBytes / 5);
  return low || (days !== null && days < warnings.days_until_full) ? warning(summary, fix) : ok(summary);
}

export function checkBackup(reader: Reader, { backup }: Settings): Outcome {
  const last = Number(getMeta(reader, LAST_BACKUP)) || null;
  const age = Math.max(0, Date.now() - (last ?? 0));
  const summary = last === null ? "No backup has been made." : `The last backup is ${timeInWords(age)} old.`;
  if (backup.interval === null) {
    const fix = "Set backup.interval, or run `sundew backup FILE` regularly.";
    if (last === null) return skipped(summary, fix);
    return age > STALE_BACKUP ? warning(summary, fix) : ok(summary);
  }
  const problem = getMeta(reader, BACKUP_ERROR);
  if (problem) {
    return failed(
      `The scheduled backup failed. ${problem}`,
      "Check backup.folder and its free space. It is tried again within an hour.",
    );
  }
  if (last === null) return skipped(summary, "The first is written when Sundew starts.");
  return age > 2 * backup.interval + DAY ? warning(summary, "Keep Sundew running, and check its log.") : ok(summary);
}

export function checkRetention(reader: Reader, { retention }: Settings): Outcome {
  const { raw_max_age, max_age, max_size } = retention;
  const rules = [
    raw_max_age !== null && `raw messages for ${timeInWords(raw_max_age)}`,
    max_age !== null && `emails for ${timeInWords(max_age)}`,
    max_size !== null && `at most ${sizeInWords(max_size)}`,
  ].filter((rule) => rule !== false);
  if (rules.length === 0) return skipped("Everything is kept.");
  const jump = clockJump(reader);
  if (jump !== 0) {
    return warning(
      `Removal by age is paused: the clock is ${timeInWords(Math.abs(jump))} ${jump > 0 ? "ahead of" : "behind"} the time that Sundew last knew.`,
      "Correct the clock. If it is right, run `sundew doctor --accept-clock`.",
    );
  }
  if (
    max_size !== null &&
    measurePages(reader).usedBytes > max_size &&
    !reader.get(db.selectFrom("emails").select("id").limit(1))
  ) {
    return warning(
      "The database is over retention.max_size with no emails in it, so each new one is removed at once.",
      "Raise retention.max_size.",
    );
  }
  return ok(`Sundew keeps ${new Intl.ListFormat("en").format(rules)}.`);
}
