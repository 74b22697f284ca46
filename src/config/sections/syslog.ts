import { eventTypes } from "../event-types.ts";
import { boolean, integer, list, oneOf, optional, setting, text, url } from "../kinds.ts";

export const syslog = {
  url: setting(
    optional(url("udp", "tcp", "tls")),
    null,
    "The syslog server, as `udp://host:514`, `tcp://host:514` or `tls://host:6514`. Unset means no syslog.",
  ),
  format: setting(oneOf("json", "cef"), "json", "The body of each RFC 5424 message."),
  framing: setting(
    oneOf("octet-counting", "newline"),
    "octet-counting",
    "How messages are told apart over TCP and TLS. Use `newline` for a collector that reads lines.",
  ),
  facility: setting(integer(0, 23), 16, "The facility's number: 16 to 23 are local0 to local7."),
  events: setting(list(oneOf(...eventTypes)), [...eventTypes], "The events to send."),
  honeypots: setting(list(text()), [], "Only events of these honeypots, by id or address. Empty means all."),
  tags: setting(list(text()), [], "Only events of honeypots with one of these tags. Empty means all."),
  threat_types: setting(
    list(oneOf("malware", "phishing", "spam", "clean", "unknown")),
    [],
    "Only events of these threat types. Empty means all.",
  ),
  min_score: setting(integer(0, 100), 0, "Only events with at least this threat score."),
  audit: setting(boolean, false, "Send the audit log too."),
  tls_ca: setting(optional(text()), null, "A PEM file of the authorities to trust. Unset means the public ones."),
  tls_cert: setting(optional(text()), null, "A PEM client certificate, for a server that asks for one."),
  tls_key: setting(optional(text()), null, "The PEM private key of `syslog.tls_cert`."),
};
