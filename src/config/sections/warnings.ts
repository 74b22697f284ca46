import { duration, integer, setting, size } from "../kinds.ts";

export const warnings = {
  low_disk: setting(size, "2 GB", "Warn once less is free. On a small disk, at most a fifth of it."),
  days_until_full: setting(integer(0, 3650), 14, "Warn once the disk would be full within this many days. 0 is never."),
  backlog: setting(duration, "2m", "Warn once mail has waited this long for analysis."),
  silence: setting(duration, "3d", "Warn once no mail has arrived for this long."),
  interval: setting(duration, "10s", "How often these limits are checked."),
};
