/** What the SMTP conversation told us about a message. Mail that was read from a file has none. */
export interface Envelope {
  /** MAIL FROM, empty for a bounce. */
  readonly from: string;
  /** The accepted RCPT TO addresses, each once. */
  readonly recipients: readonly string[];
  /** IPv4 addresses are plain, never `::ffff:` mapped. */
  readonly ip: string;
  readonly port: number;
  readonly helo: string;
  /** The protocol version, such as TLSv1.3, or null for a plain connection. */
  readonly tls: string | null;
  readonly oddities: readonly Oddity[];
}

/** Departures from RFC 5321 that the receiver puts up with and notes. */
export type Oddity =
  | "early_talker"
  | "no_helo"
  | "empty_helo"
  | "invalid_helo"
  | "repeated_helo"
  | "bare_address"
  | "malformed_address"
  | "bare_lf"
  | "unknown_command"
  | "auth_attempt"
  | "improper_pipelining";
