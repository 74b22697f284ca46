import { setting, size } from "../kinds.ts";

export const storage = {
  min_free: setting(size, "256 MB", "Senders get 452 once less is free. On a small disk, at most a tenth of it."),
};
