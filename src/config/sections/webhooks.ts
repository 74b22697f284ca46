import { duration, integer, list, network, setting } from "../kinds.ts";

export const webhooks = {
  allow_networks: setting(
    list(network),
    [],
    "Private, loopback or link-local ranges that webhooks may call, such as `10.0.0.0/8`. Public addresses need no entry.",
  ),
  timeout: setting(duration, "15s", "The time that an endpoint has to answer."),
  parallel_requests: setting(integer(1, 256), 32, "The most requests that one endpoint gets at a time."),
  retry_for: setting(duration, "3d", "How long an event waits for an endpoint or the syslog server before it fails."),
  keep_deliveries: setting(duration, "7d", "How long a finished delivery stays in the log, and can be sent again."),
  chat_burst: setting(
    integer(1, 1000),
    5,
    "The messages that a chat webhook may get in a row before a flood is folded.",
  ),
  chat_interval: setting(duration, "5m", "During a flood, a chat webhook gets one summary in this time."),
};
