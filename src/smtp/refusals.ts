// Every way to say no. The sender gets the bland words of an ordinary mail server; the log gets the real reason.
import type { Log } from "../config/log.ts";

/** `{host}` is the server's name, `{ip}` the client's address and `{address}` the recipient. */
const REPLIES = {
  too_many_connections: "421 4.3.2 {host} Error: all server ports are busy",
  too_many_connections_from_source: "421 4.7.0 {host} Error: too many connections from {ip}",
  displaced: "421 4.4.2 {host} Error: timeout exceeded",
  idle_timeout: "421 4.4.2 {host} Error: timeout exceeded",
  connection_time: "421 4.4.2 {host} Error: timeout exceeded",
  too_many_bad_commands: "421 4.7.0 {host} Error: too many errors",
  too_many_commands: "421 4.7.0 {host} Error: too many errors",
  shutting_down: "421 4.3.2 {host} Service not available, closing transmission channel",
  bad_proxy_header: "421 4.3.0 {host} Server local error",
  http_request: "221 2.7.0 Error: closing connection",
  line_too_long: "500 5.5.2 Error: line too long",
  unknown_command: "500 5.5.2 Error: command not recognized",
  empty_command: "500 5.5.2 Error: bad syntax",
  untrusted_proxy: "500 5.5.2 Error: command not recognized",
  auth_attempt: "503 5.5.1 Error: authentication not enabled",
  mail_syntax: "501 5.5.4 Syntax: MAIL FROM:<address>",
  rcpt_syntax: "501 5.5.4 Syntax: RCPT TO:<address>",
  starttls_syntax: "501 5.5.4 Syntax: STARTTLS",
  nested_mail: "503 5.5.1 Error: nested MAIL command",
  need_mail: "503 5.5.1 Error: need MAIL command",
  tls_active: "554 5.5.1 Error: TLS already active",
  no_valid_recipients: "554 5.5.1 Error: no valid recipients",
  suspended_recipient: "450 4.2.1 <{address}>: Recipient address rejected: Try again later",
  unknown_recipient: "550 5.1.1 <{address}>: Recipient address rejected: User unknown in virtual mailbox table",
  relay_denied: "550 5.7.1 <{address}>: Relay access denied",
  too_many_recipients: "452 4.5.3 Error: too many recipients",
  too_many_refused_recipients: "452 4.5.3 Error: too many recipients",
  too_large: "552 5.3.4 Message size exceeds fixed limit",
  memory_full: "452 4.3.1 Insufficient system storage",
  no_space: "452 4.3.1 Insufficient system storage",
  busy: "451 4.3.2 Service unavailable, try again later",
  internal_error: "451 4.3.0 Error: queue file write error",
  /** The connection is gone, so there is no reply. */
  tls_failed: "",
} as const;

export type RefusalReason = keyof typeof REPLIES;

export interface Refusal {
  readonly reason: RefusalReason;
  readonly ip: string;
  readonly network: string;
  readonly from?: string;
  readonly to?: string;
  readonly detail?: string;
  readonly err?: unknown;
}

export interface Refusals {
  /** Counts and logs a refusal, and returns its reply. */
  record(refusal: Refusal): string;
  counts(): Partial<Record<RefusalReason, number>>;
  /** Ends the current minute of logging, with a line for what was left out of it. */
  flush(): void;
}

/** These are the admin's to fix; the others are the sender's. */
const LEVELS: Partial<Record<RefusalReason, "warn" | "error">> = {
  internal_error: "error",
  no_space: "warn",
  memory_full: "warn",
  too_many_connections: "warn",
  bad_proxy_header: "warn",
};

const WINDOW_MS = 60_000;
const LINES_PER_SOURCE = 20;
const LINES_PER_REASON = 200;
/** Keeps a reply within the 512 bytes of RFC 5321 §4.5.3.1.5. */
const MAX_QUOTED_LENGTH = 256;

const clip = (text: string | undefined) => text?.slice(0, MAX_QUOTED_LENGTH);

export function createRefusals(hostname: string, log: Log): Refusals {
  const counts: Partial<Record<RefusalReason, number>> = {};
  const lines = new Map<string, number>();
  let unlogged: typeof counts = {};
  let window: NodeJS.Timeout | undefined;

  function flush(): void {
    if (Object.keys(unlogged).length > 0) log.info({ refusals: unlogged }, "SMTP refusals left out of the log");
    clearTimeout(window);
    window = undefined;
    unlogged = {};
    lines.clear();
  }

  // Each reason has its own allowance, so that a flood of one kind hides no other.
  function takeLine({ reason, network }: Refusal): boolean {
    window ??= setTimeout(flush, WINDOW_MS).unref();
    const source = `${reason} ${network}`;
    const [ofReason = 0, ofSource = 0] = [lines.get(reason), lines.get(source)];
    if (ofReason >= LINES_PER_REASON || ofSource >= LINES_PER_SOURCE) return false;
    lines.set(reason, ofReason + 1).set(source, ofSource + 1);
    return true;
  }

  return {
    flush,
    counts: () => ({ ...counts }),
    record(refusal) {
      const { reason, ip, from, to, detail, err } = refusal;
      const address = clip(to)?.replace(/[^ -~]/g, "?") ?? "";
      const reply = REPLIES[reason]
        .replace("{host}", hostname)
        .replace("{ip}", ip)
        .replace("{address}", () => address);
      counts[reason] = (counts[reason] ?? 0) + 1;
      if (takeLine(refusal)) {
        const fields = { reason, ip, from: clip(from), to: clip(to), detail: clip(detail), reply, err };
        log[LEVELS[reason] ?? "info"](fields, "SMTP refusal");
      } else unlogged[reason] = (unlogged[reason] ?? 0) + 1;
      return reply;
    },
  };
}
