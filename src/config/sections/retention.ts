import { duration, optional, setting, size } from "../kinds.ts";

export const retention = {
  raw_max_age: setting(
    optional(duration),
    null,
    "Remove raw messages, and so their bodies and attachments, after this long, such as `90d`. Their emails stay. Unset keeps them.",
  ),
  max_age: setting(optional(duration), null, "Remove emails after this long, such as `2y`. Unset keeps them."),
  max_size: setting(
    optional(size),
    null,
    "Remove the oldest emails while the database is larger than this, such as `50 GB`. Unset means no limit.",
  ),
  interval: setting(duration, "1m", "How often these limits are applied."),
};
