import { integer, setting } from "../kinds.ts";

export const intel = {
  campaign_size: setting(integer(2, 1_000_000), 10, "A campaign raises `pattern.detected` at this many messages."),
  burst_minimum: setting(integer(2, 1_000_000), 50, "A burst is at least this many emails to a honeypot in an hour."),
  burst_factor: setting(integer(2, 1000), 10, "A burst is also at least this many times the honeypot's usual rate."),
  harvest_addresses: setting(
    integer(2, 1000),
    20,
    "A source harvests when it tries this many unknown or catch-all addresses with no pause of an hour.",
  ),
};
