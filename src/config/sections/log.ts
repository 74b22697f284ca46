import { oneOf, setting } from "../kinds.ts";

export const log = {
  level: setting(oneOf("debug", "info", "warn", "error", "silent"), "info", "The least severe level that is logged."),
};
