// One mail transaction (RFC 5321 §3.3), from an accepted MAIL to the reply that ends DATA.
import type { Settings } from "../config/settings.ts";
import type { Envelope, Oddity } from "../message/envelope.ts";
import type { Path } from "./arguments.ts";
import { createDataDecoder } from "./data-decoder.ts";
import type { ReceiverHooks, RecipientOutcome } from "./hooks.ts";
import type { HeldMessage, MessageMemory } from "./message-memory.ts";
import type { Refusal } from "./refusals.ts";

export interface Peer {
  readonly ip: string;
  readonly port: number;
  readonly network: string;
}

/** A reply that accepts, or the reason to refuse. */
export type Answer = string | Omit<Refusal, keyof Peer>;

export interface TransactionContext {
  readonly settings: Settings["smtp"];
  readonly hooks: ReceiverHooks;
  readonly memory: MessageMemory;
}

export interface Transaction {
  readonly from: string;
  addRecipient(path: Path): Answer | Promise<Answer>;
  hasRecipients(): boolean;
  /** Takes a chunk of DATA. At the end of the message, returns what follows it. */
  write(chunk: Buffer): Buffer | null;
  /** Hands the complete message to the store. Never rejects. */
  commit(connection: Pick<Envelope, "helo" | "tls" | "oddities">): Promise<Answer>;
  abandon(): void;
}

/** Past this, recipients are put off with 452. Hanging up would lose the good ones on every retry of the same list. */
const MAX_REFUSED_RECIPIENTS = 1000;
const RECIPIENT_OK = "250 2.1.5 Ok";

export function startTransaction(
  { settings, hooks, memory }: TransactionContext,
  peer: Peer,
  sender: Path,
): Transaction {
  const recipients = new Map<string, { readonly address: string; readonly honeypot: number }>();
  const oddities = new Set<Oddity>(sender.oddities);
  const decode = createDataDecoder();
  let refusedRecipients = 0;
  let message: HeldMessage | undefined;
  let size = 0;

  function settle({ address, oddities: noted }: Path, outcome: RecipientOutcome): Answer {
    if (outcome.kind === "accept") {
      recipients.set(address.toLowerCase(), { address, honeypot: outcome.honeypot });
      for (const oddity of noted) oddities.add(oddity);
      return RECIPIENT_OK;
    }
    refusedRecipients++;
    if (outcome.kind === "relay") return { reason: "relay_denied", to: address };
    const reason = outcome.kind === "defer" ? "suspended_recipient" : "unknown_recipient";
    return { reason, to: address, detail: outcome.reason };
  }

  return {
    from: sender.address,
    hasRecipients: () => recipients.size > 0,
    abandon: () => message?.release(),

    addRecipient(path) {
      const to = path.address;
      if (recipients.has(to.toLowerCase())) return RECIPIENT_OK;
      if (recipients.size >= settings.max_recipients) return { reason: "too_many_recipients", to };
      if (refusedRecipients >= MAX_REFUSED_RECIPIENTS) return { reason: "too_many_refused_recipients", to };
      const outcome = hooks.match(to, peer.ip);
      return "kind" in outcome ? settle(path, outcome) : outcome.then((matched) => settle(path, matched));
    },

    write(chunk) {
      const { content, bareLf, rest } = decode(chunk);
      if (bareLf) oddities.add("bare_lf");
      size += content.length;
      message ??= memory.hold(peer.network);
      if (size > settings.max_message_size) message.release();
      else message.append(content);
      return rest;
    },

    async commit(connection) {
      if (size > settings.max_message_size) return { reason: "too_large", detail: `${size} bytes` };
      // From here on the bytes count until the store has answered, even if the client leaves.
      const held = message;
      message = undefined;
      const accepted = [...recipients.values()];
      try {
        const raw = held?.finish();
        if (!raw) return { reason: "memory_full", detail: `${size} bytes` };
        const outcome = await hooks.deliver({
          envelope: {
            from: sender.address,
            recipients: accepted.map(({ address }) => address),
            ip: peer.ip,
            port: peer.port,
            helo: connection.helo,
            tls: connection.tls,
            oddities: [...new Set([...connection.oddities, ...oddities])],
          },
          network: peer.network,
          honeypots: accepted.map(({ honeypot }) => honeypot),
          raw,
        });
        if (outcome.kind === "stored") return `250 2.0.0 Ok: queued as ${outcome.queueId}`;
        return { reason: outcome.kind, detail: outcome.reason };
      } catch (err) {
        return { reason: "internal_error", err };
      } finally {
        held?.release();
      }
    },
  };
}
