import { optional, setting, text } from "../kinds.ts";

export const clamav = {
  socket: setting(optional(text()), null, "clamd's socket, as a path or `host:port`. Unset means no ClamAV scan."),
};
