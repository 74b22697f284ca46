// The server's side of one SMTP conversation. Each command gets exactly one reply, and a client that is waiting for
// the store is never cut off by a limit: it would send the stored message again.
import type { Oddity } from "../message/envelope.ts";
import { type Helo, parseHelo, parsePath } from "./arguments.ts";
import type { Occupant } from "./connection-table.ts";
import type { RefusalReason, Refusals } from "./refusals.ts";
import { type Answer, type Peer, startTransaction, type Transaction, type TransactionContext } from "./transaction.ts";
import type { CommandLine, Dialogue, Wire } from "./wire.ts";

export interface SessionContext extends TransactionContext {
  readonly hostname: string;
  readonly refusals: Refusals;
  onAccepted(): void;
  /** The session needs its place no longer. May be called twice. */
  onLeft(session: Session): void;
}

/** RFC 2920 §3.1: a client must wait for the reply to these. */
const ENDS_A_GROUP = new Set(["EHLO", "HELO", "DATA", "VRFY", "NOOP", "STARTTLS"]);
/** A web page can make a browser post SMTP commands to this port. */
const HTTP_METHODS = new Set(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "CONNECT"]);
/** Commands other than RCPT since the last accepted message. */
const MAX_FRUITLESS_COMMANDS = 1000;
/** Credited to every connection, so that one which has only just opened is not the slowest. */
const HEAD_START_BYTES = 1024;
const NO_HELO: Helo = { name: "", oddity: "no_helo" };
const OK = "250 2.0.0 Ok";

export class Session implements Dialogue, Occupant {
  readonly network: string;
  readonly #context: SessionContext;
  readonly #peer: Peer;
  readonly #wire: Wire;
  readonly #openedAt = performance.now();
  readonly #deadline: NodeJS.Timeout;
  readonly #oddities = new Set<Oddity>();
  #greeted = false;
  #helo = NO_HELO;
  #mayPipeline = false;
  #transaction: Transaction | null = null;
  #badCommands = 0;
  #fruitlessCommands = 0;
  #waitingFor: "match" | "store" | null = null;
  /** Why the connection ends when the current transaction does. */
  #leaving: RefusalReason | null = null;
  #over = false;

  constructor(context: SessionContext, peer: Peer, wire: Wire) {
    this.network = peer.network;
    this.#context = context;
    this.#peer = peer;
    this.#wire = wire;
    const { greeting_delay, max_connection_time } = context.settings;
    this.#deadline = setTimeout(() => {
      if (this.#waitingFor === "store") this.#leaving = "connection_time";
      else this.#hangUp("connection_time");
    }, max_connection_time);
    // Without a delay, one turn of the event loop still reads what an early talker has sent by now.
    if (greeting_delay) setTimeout(() => this.#greet(), greeting_delay).unref();
    else setImmediate(() => setImmediate(() => this.#greet()));
  }

  speed(now: number): number {
    if (this.#over) return 0;
    if (this.#waitingFor === "store") return Infinity;
    return (this.#wire.bytesRead() + HEAD_START_BYTES) / (now - this.#openedAt + 1);
  }

  /** Ends the connection now, whatever it is doing. */
  expel(reason: RefusalReason): void {
    if (!this.#over) this.#reply({ reason });
    this.#drop();
  }

  /** Ends the connection as soon as no message is in flight. */
  dismiss(reason: RefusalReason): void {
    if (this.#transaction && !this.#over) this.#leaving = reason;
    else this.expel(reason);
  }

  command(line: CommandLine): Promise<void> | undefined {
    const text = line.text.trim();
    const [word = ""] = text.split(/\s/, 1);
    const verb = word.toUpperCase();
    if (!this.#greeted) this.#oddities.add("early_talker");
    if (line.bareLf) this.#oddities.add("bare_lf");
    if (line.pipelined && (!this.#mayPipeline || ENDS_A_GROUP.has(verb))) this.#oddities.add("improper_pipelining");
    this.#greet();
    const argument = text.slice(word.length).trimStart();
    try {
      if (verb === "RCPT") {
        const pending = this.#recipient(argument);
        if (pending) return this.#await("match", pending);
      } else this.#run(verb, argument);
    } catch (err) {
      this.#reply({ reason: "internal_error", err });
    }
    this.#enforceLimits();
    return undefined;
  }

  data(chunk: Buffer): Promise<Buffer> | undefined {
    const rest = this.#transaction?.write(chunk);
    if (!rest || !this.#transaction) return undefined;
    const { name, oddity } = this.#helo;
    const oddities = oddity ? [...this.#oddities, oddity] : [...this.#oddities];
    const committed = this.#transaction.commit({ helo: name, tls: this.#wire.tls(), oddities });
    return this.#await("store", committed).then(() => rest);
  }

  idle(): void {
    if (!this.#waitingFor) this.#hangUp("idle_timeout");
  }

  lineTooLong(): void {
    this.#greet();
    this.#hangUp("line_too_long");
  }

  tlsFailed(detail: string): void {
    if (!this.#over) this.#context.refusals.record({ reason: "tls_failed", ...this.#peer, detail });
    this.#over = true;
  }

  closed(): void {
    this.#over = true;
    clearTimeout(this.#deadline);
    this.#transaction?.abandon();
    this.#context.onLeft(this);
  }

  #run(verb: string, argument: string): void {
    this.#fruitlessCommands++;
    switch (verb) {
      case "EHLO":
      case "HELO":
        this.#hello(verb === "EHLO", argument);
        break;
      case "MAIL":
        this.#mail(argument);
        break;
      case "DATA":
        this.#startData();
        break;
      case "STARTTLS":
        this.#startTls(argument);
        break;
      case "RSET":
        this.#transaction = null;
        this.#reply(OK);
        break;
      case "NOOP":
        this.#reply(OK);
        break;
      case "VRFY":
        this.#reply("252 2.0.0 Cannot VRFY user");
        break;
      case "QUIT":
        this.#reply("221 2.0.0 Bye");
        this.#drop();
        break;
      case "AUTH":
        this.#oddities.add("auth_attempt");
        this.#badCommand("auth_attempt");
        break;
      case "PROXY":
        this.#oddities.add("unknown_command");
        this.#badCommand("untrusted_proxy", "The peer is not in smtp.proxy_networks.");
        break;
      case "":
        this.#badCommand("empty_command");
        break;
      default:
        this.#oddities.add("unknown_command");
        if (HTTP_METHODS.has(verb)) this.#hangUp("http_request");
        // A line that follows AUTH may be somebody's password, and stays out of the log.
        else this.#badCommand("unknown_command", this.#oddities.has("auth_attempt") ? undefined : verb);
    }
  }

  #greet(): void {
    if (!this.#greeted && !this.#over) this.#reply(`220 ${this.#context.hostname} ESMTP`);
    this.#greeted = true;
  }

  #hello(extended: boolean, argument: string): void {
    if (this.#helo !== NO_HELO) this.#oddities.add("repeated_helo");
    this.#helo = parseHelo(argument);
    this.#mayPipeline = extended;
    this.#transaction = null;
    const { hostname, settings } = this.#context;
    const starttls = this.#wire.tls() ? "" : "250-STARTTLS\r\n";
    this.#reply(
      extended
        ? `250-${hostname}\r\n250-PIPELINING\r\n250-SIZE ${settings.max_message_size}\r\n${starttls}250-ENHANCEDSTATUSCODES\r\n250-8BITMIME\r\n250 SMTPUTF8`
        : `250 ${hostname}`,
    );
  }

  #mail(argument: string): void {
    const sender = parsePath("FROM", argument);
    if (this.#transaction) this.#badCommand("nested_mail");
    else if (!sender) this.#badCommand("mail_syntax");
    else if (sender.size > this.#context.settings.max_message_size) {
      this.#reply({ reason: "too_large", from: sender.address, detail: `${sender.size} bytes announced` });
    } else {
      const admission = this.#context.hooks.admit(this.network);
      if (admission.kind === "accept") {
        this.#transaction = startTransaction(this.#context, this.#peer, sender);
        this.#reply("250 2.1.0 Ok");
      } else this.#reply({ reason: admission.kind, from: sender.address, detail: admission.reason });
    }
  }

  #recipient(argument: string): Promise<Answer> | undefined {
    const path = parsePath("TO", argument);
    if (!this.#transaction) this.#badCommand("need_mail");
    else if (!path?.address) this.#badCommand("rcpt_syntax");
    else {
      const answer = this.#transaction.addRecipient(path);
      if (answer instanceof Promise) return answer;
      this.#reply(answer);
    }
    return undefined;
  }

  #startData(): void {
    if (!this.#transaction) this.#badCommand("need_mail");
    else if (!this.#transaction.hasRecipients()) this.#reply({ reason: "no_valid_recipients" });
    else {
      this.#reply("354 End data with <CR><LF>.<CR><LF>");
      this.#wire.startData();
    }
  }

  #startTls(argument: string): void {
    if (this.#wire.tls()) this.#badCommand("tls_active");
    else if (argument) this.#badCommand("starttls_syntax");
    else {
      // RFC 3207 §4.2: nothing that the client said in plaintext is believed afterwards.
      this.#helo = NO_HELO;
      this.#transaction = null;
      this.#reply("220 2.0.0 Ready to start TLS");
      this.#wire.startTls();
    }
  }

  async #await(what: "match" | "store", pending: Promise<Answer>): Promise<void> {
    this.#waitingFor = what;
    const answer = await pending.catch((err): Answer => ({ reason: "internal_error", err }));
    this.#waitingFor = null;
    this.#reply(answer);
    if (what === "store") {
      this.#transaction = null;
      if (typeof answer === "string") {
        this.#context.onAccepted();
        this.#badCommands = 0;
        this.#fruitlessCommands = 0;
      }
    }
    this.#enforceLimits();
  }

  #enforceLimits(): void {
    if (this.#leaving && !this.#transaction) this.#hangUp(this.#leaving);
    else if (this.#badCommands >= this.#context.settings.max_bad_commands) this.#hangUp("too_many_bad_commands");
    else if (this.#fruitlessCommands > MAX_FRUITLESS_COMMANDS) this.#hangUp("too_many_commands");
  }

  #reply(answer: Answer): void {
    if (typeof answer === "string") this.#wire.reply(answer);
    else this.#wire.reply(this.#context.refusals.record({ from: this.#transaction?.from, ...answer, ...this.#peer }));
  }

  #badCommand(reason: RefusalReason, detail?: string): void {
    this.#badCommands++;
    this.#reply({ reason, detail });
  }

  #hangUp(reason: RefusalReason): void {
    if (this.#over) return;
    this.#over = true;
    this.#reply({ reason });
    this.#transaction?.abandon();
    this.#wire.hangUp();
  }

  #drop(): void {
    this.#wire.drop();
    this.closed();
  }
}
