// All that depends on the internals of smtp-server, whose version is pinned for that reason.
//
// The library listens, splits command lines, runs them in order under back-pressure, times out and upgrades to TLS.
// Its command handlers and its DATA reader are replaced: they refuse the sloppy senders that a honeypot is for, answer
// in words that give the library away, and walk each message byte by byte.
import type { Server, Socket } from "node:net";
import { DEFAULT_CIPHERS, TLSSocket } from "node:tls";
import { SMTPServer } from "smtp-server";
import { SMTPConnection } from "smtp-server/lib/smtp-connection.js";
import { SMTPStream } from "smtp-server/lib/smtp-stream.js";
import type { KeyPair } from "../config/certificate-watch.ts";
import type { CommandLine, Dialogue, Wire } from "./wire.ts";

type Done = (error?: Error | null) => void;

const LF = 0x0a;
const NOTHING = Buffer.alloc(0);
/** The library wants these for logs and sessions that are not used, and would spend system calls on finding them. */
const UNUSED_DETAILS = { id: "-", localAddress: "-", localPort: 1, remoteAddress: "-", remotePort: 1 };

class Input extends SMTPStream {
  readonly #connection: Connection;
  /** The chunk whose lines are being run, and how far into it they are. The library tells neither. */
  #chunk: Buffer = NOTHING;
  #offset = 0;

  constructor(connection: Connection) {
    super({ maxCommandLength: connection._server.options.maxCommandLength });
    this.#connection = connection;
    this.on("error", () => connection.dialogue.lineTooLong());
  }

  override _write(chunk: Buffer, encoding: BufferEncoding, done: Done): void {
    this.#chunk = this._dataMode ? NOTHING : chunk;
    this.#offset = -this._remainder.length;
    super._write(chunk, encoding, done);
  }

  override oncommand(command: Buffer, next: () => void): void {
    const bareLf = this.#chunk[this.#offset + command.length] === LF;
    this.#offset += command.length + (bareLf ? 1 : 2);
    this.#connection.run({ text: command.toString(), bareLf, pipelined: this.#offset < this.#chunk.length }, next);
  }

  override _feedDataStream(chunk: Buffer, done: Done): void {
    const ended = this.#connection.dialogue.data(chunk);
    if (!ended) {
      done();
      return;
    }
    this._dataMode = false;
    ended.then((rest) => this._write(rest, "binary", done));
  }

  /** The client has closed its side, and all that it sent has been answered. */
  override _flushData(): void {
    this.#connection.drop();
  }
}

class Connection extends SMTPConnection implements Wire {
  readonly dialogue: Dialogue;
  /** The TLS socket from the start of the handshake. Destroying the one beneath it at that time can crash Node. */
  #topSocket: Socket;
  /** Replies to a pipelined group leave in one packet (RFC 2920 §3.2). */
  #batch: string | null = null;

  constructor(server: SMTPServer, socket: Socket, converse: (wire: Wire) => Dialogue) {
    super(server, socket, UNUSED_DETAILS);
    this.#topSocket = socket;
    this.dialogue = converse(this);
    this._setListeners(() => {});
  }

  run(line: CommandLine, next: () => void): void {
    if (line.pipelined && this.#batch === null) {
      this.#batch = "";
      process.nextTick(() => this.#flush());
    }
    const pending = this.dialogue.command(line);
    if (pending) pending.then(() => this._whenWritable(next));
    else this._whenWritable(next);
  }

  reply(text: string): void {
    if (this.#batch === null) this.#write(`${text}\r\n`);
    else this.#batch += `${text}\r\n`;
  }

  startData(): void {
    if (this._parser) this._parser._dataMode = true;
  }

  startTls(): void {
    this.#flush();
    if (this._parser && this._socket.writable) this.upgrade(() => {});
  }

  hangUp(): void {
    this.#flush();
    if (this._upgrading) this.drop();
    else this.close();
  }

  drop(): void {
    this.#flush();
    if (this._parser) this._parser.isClosed = true;
    if (this.#topSocket.writableLength === 0 || this._upgrading) this.#topSocket.destroy();
    else {
      this.close();
      this.#topSocket.destroySoon();
    }
  }

  tls(): string | null {
    return this._socket instanceof TLSSocket ? this._socket.getProtocol() : null;
  }

  bytesRead(): number {
    return this.#topSocket.bytesRead;
  }

  #flush(): void {
    if (this.#batch) this.#write(this.#batch);
    this.#batch = null;
  }

  #write(text: string): void {
    if (!this._upgrading && this._socket.writable) this._socket.write(text, "latin1");
  }

  override _createParser(): SMTPStream {
    return new Input(this);
  }

  /** The only place where the library shows the TLS socket before the handshake is over. */
  override _armTimeout(socket: Socket = this.#topSocket): void {
    if (socket !== this.#topSocket) {
      this.#topSocket = socket;
      socket.on("error", (error) => this._onError(error));
      socket.on("end", () => this._upgrading && this._onError(new Error("The client hung up in the handshake.")));
    }
    super._armTimeout(socket);
  }

  override _onTimeout(): void {
    this._armTimeout();
    this.dialogue.idle();
  }

  override _onError(error: Error): void {
    if (this._upgrading) this.dialogue.tlsFailed(error.message);
    this.#topSocket.destroy();
  }

  override _onClose(): void {
    super._onClose();
    this.dialogue.closed();
  }
}

export interface TransportOptions {
  readonly keyPair: KeyPair;
  readonly hostname: string;
  readonly idleTimeout: number;
  readonly maxCommandLength: number;
  readonly onSocket: (socket: Socket) => void;
}

export interface Transport {
  readonly listener: Server;
  /** Starts to read SMTP from an accepted socket. */
  attach(socket: Socket, converse: (wire: Wire) => Dialogue): void;
  useKeyPair(pair: KeyPair): void;
}

export function createTransport(options: TransportOptions): Transport {
  const server = new SMTPServer({
    ...options.keyPair,
    name: options.hostname,
    socketTimeout: options.idleTimeout,
    maxCommandLength: options.maxCommandLength,
    // A client may send everything and close its side, and still be owed replies.
    allowHalfOpen: true,
    // The alternative to old TLS is plaintext or no mail at all (RFC 7435 §3), and OpenSSL 3 needs this to speak it.
    minVersion: "TLSv1",
    ciphers: `${DEFAULT_CIPHERS}:@SECLEVEL=0`,
    logger: false,
  });
  // The library's own way in knows neither CIDR ranges nor PROXY version 2, and waits 100 ms before each greeting.
  server.server.removeAllListeners("connection").removeAllListeners("error").on("connection", options.onSocket);
  return {
    listener: server.server,
    attach: (socket, converse) => void new Connection(server, socket, converse),
    useKeyPair: (pair) => server.updateSecureContext(pair),
  };
}
