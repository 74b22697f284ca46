// A raw SMTP client: it sends exactly the bytes that it is given, so tests can be as sloppy as real senders.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { type ConnectionOptions, connect as connectTls, type TLSSocket } from "node:tls";

export interface Target {
  readonly port: number;
  /** 127.0.0.1 unless given. */
  readonly host?: string;
  /** Any 127.x.y.z, to appear as another sender. */
  readonly localAddress?: string;
}

export interface SmtpClient {
  readonly socket: Socket;
  write(bytes: string | Buffer): void;
  /** The next reply with its lines joined by LF, or CLOSED. */
  reply(): Promise<string>;
  /** Sends a line and waits for its reply. */
  say(line: string): Promise<string>;
  /** The handshake, after the 220 to STARTTLS. */
  secure(options?: ConnectionOptions): Promise<TLSSocket>;
  close(): void;
}

export const CLOSED = "(closed)";

/** Returns at once, with the greeting still to be read. */
export function openSmtp({ port, host = "127.0.0.1", localAddress }: Target): SmtpClient {
  let socket = connect({ port, host, localAddress, noDelay: true });
  let received = "";
  let closed = false;
  let wake = () => {};
  const onData = (chunk: Buffer) => {
    received += chunk.toString("latin1");
    wake();
  };
  const onClose = () => {
    closed = true;
    wake();
  };
  const listen = () =>
    socket
      .on("data", onData)
      .on("close", onClose)
      .on("error", () => {});
  listen();

  async function reply(): Promise<string> {
    for (;;) {
      const [whole] = /^(?:\d{3}-.*\r\n)*\d{3}(?: .*)?\r\n/.exec(received) ?? [];
      if (whole) {
        received = received.slice(whole.length);
        return whole.trimEnd().replaceAll("\r\n", "\n");
      }
      if (closed) return received || CLOSED;
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  }

  return {
    get socket() {
      return socket;
    },
    reply,
    write: (bytes) => void socket.write(bytes),
    say(line) {
      socket.write(`${line}\r\n`);
      return reply();
    },
    async secure(options) {
      const secured = connectTls({ socket: socket.off("data", onData), rejectUnauthorized: false, ...options });
      socket = secured;
      await once(listen(), "secureConnect");
      return secured;
    },
    close: () => void socket.destroy(),
  };
}

/** A message as it travels: dot-stuffed, ended with CRLF if it was not, and followed by the final dot. */
export function onTheWire(raw: string | Buffer): Buffer {
  const text = Buffer.from(raw).toString("latin1");
  const ending = text === "" || text.endsWith("\r\n") ? ".\r\n" : "\r\n.\r\n";
  return Buffer.from(`\n${text}`.replaceAll("\n.", "\n..").slice(1) + ending, "latin1");
}

export interface Mail extends Target {
  readonly from?: string;
  readonly to: string | readonly string[];
  /** Line endings are sent as they are. */
  readonly raw: string | Buffer;
  readonly helo?: string;
}

/** Resolves to the reply to the message, or to the refusal that kept it from being sent. */
export async function sendMail(mail: Mail): Promise<string> {
  const { from = "sender@example.test", helo = "client.example.test" } = mail;
  const client = openSmtp(mail);
  const isGood = (reply: string) => /^[23]/.test(reply);
  try {
    let reply = await client.reply();
    if (isGood(reply)) reply = await client.say(`EHLO ${helo}`);
    if (isGood(reply)) reply = await client.say(`MAIL FROM:<${from}>`);
    if (!isGood(reply)) return reply;
    const replies: string[] = [];
    for (const to of [mail.to].flat()) replies.push(await client.say(`RCPT TO:<${to}>`));
    reply = replies.some(isGood) ? await client.say("DATA") : (replies.at(-1) ?? CLOSED);
    if (!isGood(reply)) return reply;
    client.write(onTheWire(mail.raw));
    return await client.reply();
  } finally {
    await client.say("QUIT");
    client.close();
  }
}
