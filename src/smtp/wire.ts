// What the dialogue and the transport ask of each other.

/** One client's connection. */
export interface Wire {
  /** Lines are separated by CRLF, with none at the end. */
  reply(text: string): void;
  /** Input goes to `Dialogue.data` from here on, until the message ends. */
  startData(): void;
  /** Plaintext that the client has already sent is discarded (RFC 3207 §6). */
  startTls(): void;
  /** Closes, and gives a client that is still writing a few seconds to read the last reply. */
  hangUp(): void;
  /** Closes now. */
  drop(): void;
  /** The TLS version, or null. */
  tls(): string | null;
  bytesRead(): number;
}

export interface CommandLine {
  readonly text: string;
  readonly bareLf: boolean;
  /** Whether more input had arrived behind it. */
  readonly pipelined: boolean;
}

/** The server's side of one conversation. No input is handed over while a returned promise is pending. */
export interface Dialogue {
  command(line: CommandLine): Promise<void> | undefined;
  /** At the end of the message, resolves to the bytes that follow it once the reply is sent. */
  data(chunk: Buffer): Promise<Buffer> | undefined;
  /** The client was silent for the idle time. */
  idle(): void;
  lineTooLong(): void;
  tlsFailed(detail: string): void;
  closed(): void;
}
