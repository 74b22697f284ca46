import {
  duration,
  hostname,
  integer,
  list,
  listenHost,
  network,
  optional,
  port,
  setting,
  size,
  text,
} from "../kinds.ts";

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
  max_memory: setting(
    size,
    "256 MB",
    "Bytes of unstored messages over all connections, and never less than twice `max_message_size`. When full, the largest message of the heaviest source gets 452.",
  ),
  max_bad_commands: setting(
    integer(1, 10_000),
    20,
    "Unknown, malformed or misplaced commands before a 421. Refused recipients do not count.",
  ),
  max_command_length: setting(integer(512, 65_536), 4096, "Bytes in a command line. A longer one ends the connection."),
  idle_timeout: setting(duration, "5m", "A client that is silent for this long gets 421."),
  max_connection_time: setting(duration, "30m", "A connection that has been open for this long gets 421."),
  greeting_delay: setting(
    optional(duration),
    null,
    "A pause before the greeting, which exposes more of the clients that talk too early. Unset means none.",
  ),
  tls_cert: setting(
    optional(text("a file path")),
    null,
    "A PEM certificate chain for STARTTLS, read again when it is renewed. Unset means a self-signed certificate.",
  ),
  tls_key: setting(optional(text("a file path")), null, "The PEM private key of `tls_cert`, without a passphrase."),
  proxy_networks: setting(
    list(network),
    [],
    "Load balancers that start each connection with a PROXY header, version 1 or 2. From these peers it is required.",
  ),
  trusted_relays: setting(
    list(network),
    [],
    "Upstream mail servers whose Received header supplies the real source. `max_connections_per_ip` spares them.",
  ),
};
