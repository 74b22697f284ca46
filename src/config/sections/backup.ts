import { duration, integer, optional, setting, text } from "../kinds.ts";

export const backup = {
  interval: setting(optional(duration), null, "Write a backup this often, such as `1d`. Unset means never."),
  folder: setting(
    optional(text("a folder's path")),
    null,
    "Where scheduled backups go, best on another disk. Unset means `backups` in the data folder.",
  ),
  keep: setting(integer(1, 10_000), 7, "Scheduled backups to keep. The oldest goes once a newer one is complete."),
};
