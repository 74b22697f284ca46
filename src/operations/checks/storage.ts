import type { Settings } from "../../config/settings.ts";
import type { Disk } from "../disk.ts";
import { sizeInWords } from "../wording.ts";
import { failed, type Outcome, ok, warning } from "./check.ts";

export function checkDisk(disk: Disk, { warnings }: Settings): Outcome {
  const { freeBytes, totalBytes, daysUntilFull: days } = disk;
  const free = `${sizeInWords(freeBytes)} of ${sizeInWords(totalBytes)} is free.`;
  const fix = "Enlarge the disk, delete emails or old backups, or set retention.max_size.";
  if (disk.full) return failed(`${free} Senders are asked to retry later.`, fix);
  const summary = days === null ? free : `${free} Days until it is full, at the last week's rate: ${days}.`;
  const low = freeBytes + disk.reusableBytes < Math.min(warnings.low_disk, totalBytes / 5);
  return low || (days !== null && days < warnings.days_until_full) ? warning(summary, fix) : ok(summary);
}
