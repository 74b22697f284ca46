import { hostname, integer, listenHost, optional, port, setting, size } from "../kinds.ts";

export const smtp = {
  host: setting(optional(listenHost), null, "The address to listen on. Unset means all interfaces, IPv4 and IPv6."),
  port: setting(port, 2525, "The port to listen on. Publish or forward it as port 25."),
  hostname: setting(
    optional(hostname),
    null,
    "The name in the greeting and the certificate. `sundew init` sets it from `--domain`; unset means the machine's name.",
  ),
  max_message_size: setting(size, "50 MB", "A larger message gets 552."),
  max_recipients: setting(integer(1, 10_000), 100, "Recipients of one message. The next gets 452, and is retried."),
  max_connections: setting(
    integer(1, 100_000),
    1000,
    "Open connections. When full, the slowest connection of the largest source makes room.",
  ),
  max_connections_per_ip: setting(integer(1, 100_000), 50, "Open connections of one address. An IPv6 /64 is one."),
};
