import { duration, integer, setting, size } from "../kinds.ts";

export const analysis = {
  processes: setting(integer(0, 64), 0, "Child processes that parse and score mail. 0 means one a core, up to 4."),
  timeout: setting(duration, "15s", "The time that one message may take before its process is ended."),
  max_memory: setting(size, "768 MB", "The memory that one analysis process may use before it is ended."),
  max_backlog: setting(duration, "5m", "Once mail has waited this long for analysis, the heaviest sources get 451."),
};
