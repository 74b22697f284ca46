// A connection to the syslog server: UDP (RFC 5426), TCP (RFC 6587) or TLS (RFC 5425). The admin names the server in the
// settings, so it needs no guard.
import { createSocket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { type EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";
import { promisify } from "node:util";
import { codeOf, Failure, messageOf } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";

type Syslog = Settings["syslog"];

export interface SyslogConnection {
  /** Resolves once the system has taken the messages. Syslog has no acknowledgement. */
  send(messages: readonly string[]): Promise<void>;
  /** Throws if the connection has failed or the server has closed it. */
  check(): void;
  /** Closes it in order, and rejects if what was sent may not have been read. */
  finish(): Promise<void>;
  destroy(): void;
}

const TIMEOUT_MS = 15_000;
const FINISH_MS = 500;
/** UDP has no flow control, and a server's default buffer holds about a hundred messages. */
const DATAGRAMS_IN_A_ROW = 32;
const DATAGRAM_PAUSE_MS = 10;

/** Read for each connection, so that renewed files take effect. */
export function syslogTlsContext({ tls_ca, tls_cert, tls_key }: Syslog): tls.SecureContext {
  const read = (name: string, path: string | null) => {
    try {
      const pem = path === null ? undefined : readFileSync(path, "utf8");
      if (pem === undefined || pem.includes("-----BEGIN")) return pem;
    } catch (error) {
      throw new Failure("validation_error", `syslog.${name}: ${path} can't be read (${codeOf(error)}).`);
    }
    throw new Failure("validation_error", `syslog.${name}: ${path} is not a PEM file.`);
  };
  if (!tls_cert !== !tls_key) {
    throw new Failure("validation_error", "Set both syslog.tls_cert and syslog.tls_key, or neither.");
  }
  const files = { ca: read("tls_ca", tls_ca), cert: read("tls_cert", tls_cert), key: read("tls_key", tls_key) };
  try {
    return tls.createSecureContext(files);
  } catch (error) {
    throw new Failure("validation_error", `syslog.tls_cert and syslog.tls_key are not a pair (${messageOf(error)}).`);
  }
}

/** `signal` ends the connection at any stage. */
export function connectSyslog(url: URL, settings: Syslog, signal: AbortSignal): Promise<SyslogConnection> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || (url.protocol === "tls:" ? 6514 : 514));
  if (url.protocol === "udp:") return overDatagrams(host, port);
  const servername = net.isIP(host) ? undefined : host;
  const socket =
    url.protocol === "tls:"
      ? tls.connect({ host, port, servername, secureContext: syslogTlsContext(settings) })
      : net.connect({ host, port });
  return overStream(socket, settings.framing, signal);
}

function watch(socket: EventEmitter): () => void {
  let problem: Error | undefined;
  socket.on("error", (error: Error) => {
    problem ??= error;
  });
  socket.on("close", () => {
    problem ??= new Error("The server closed the connection.");
  });
  return () => {
    if (problem) throw problem;
  };
}

async function overStream(
  socket: net.Socket,
  framing: Syslog["framing"],
  signal: AbortSignal,
): Promise<SyslogConnection> {
  const check = watch(socket);
  const abort = () => socket.destroy(new Error("Sundew is stopping."));
  signal.addEventListener("abort", abort);
  socket.on("close", () => signal.removeEventListener("abort", abort));
  async function within(milliseconds: number, work: Promise<unknown>): Promise<void> {
    const timer = setTimeout(() => socket.destroy(new Error("The server does not respond.")), milliseconds);
    await work.finally(() => clearTimeout(timer));
  }
  await within(TIMEOUT_MS, once(socket, socket instanceof tls.TLSSocket ? "secureConnect" : "connect"));
  // Reading is how the server's close is noticed.
  socket.setKeepAlive(true, 30_000).setNoDelay().resume();

  const frame = (message: string) =>
    framing === "newline" ? `${message}\n` : `${Buffer.byteLength(message)} ${message}`;
  return {
    check,
    async send(messages) {
      await within(TIMEOUT_MS, new Promise((written) => socket.write(messages.map(frame).join(""), written)));
      if (socket.errored) throw socket.errored;
    },
    finish: () => within(FINISH_MS, once(socket.end(), "close")),
    destroy: () => void socket.destroy(),
  };
}

async function overDatagrams(host: string, port: number): Promise<SyslogConnection> {
  const { address, family } = await lookup(host);
  const socket = createSocket(family === 6 ? "udp6" : "udp4");
  const check = watch(socket);
  // Only a connected socket is told that nothing listens on the port.
  socket.connect(port, address);
  await once(socket, "connect").catch((error: unknown) => {
    socket.close();
    throw error;
  });
  const send = promisify<string, number>(socket.send.bind(socket));
  return {
    check,
    async send(messages) {
      for (const [index, message] of messages.entries()) {
        await send(message);
        if ((index + 1) % DATAGRAMS_IN_A_ROW === 0) await sleep(DATAGRAM_PAUSE_MS);
      }
    },
    finish: () => sleep(DATAGRAM_PAUSE_MS).then(check),
    destroy: () => void socket.close(),
  };
}
