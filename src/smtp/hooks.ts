import type { Envelope } from "../message/envelope.ts";

export type RecipientOutcome =
  | { readonly kind: "accept"; readonly honeypot: number }
  /** 450: the honeypot is suspended. */
  | { readonly kind: "defer"; readonly reason: string }
  /** 550: an inactive honeypot, or an unknown address in a honeypot domain. */
  | { readonly kind: "unknown"; readonly reason: string }
  /** 550: no honeypot is in that domain. */
  | { readonly kind: "relay" };

export interface Delivery {
  readonly envelope: Envelope;
  /** The source's IPv4 address or IPv6 /64. */
  readonly network: string;
  /** The honeypot that each of the envelope's recipients matched, in the same order. */
  readonly honeypots: readonly number[];
  /** The DATA bytes with dot-stuffing undone and nothing else changed. They are gone once `deliver` has answered. */
  readonly raw: Buffer;
}

export type DeliveryOutcome =
  | { readonly kind: "stored"; readonly queueId: string }
  /** 452. */
  | { readonly kind: "no_space"; readonly reason: string };

export type Admission =
  | { readonly kind: "accept" }
  /** 451: this source has too much mail waiting for analysis. */
  | { readonly kind: "busy"; readonly reason: string }
  /** 452. */
  | { readonly kind: "no_space"; readonly reason: string };

/** All that the receiver needs from the rest of Sundew. A hook that throws gives the sender a 451. */
export interface ReceiverHooks {
  /** Asked at MAIL FROM. */
  admit(network: string): Admission;
  match(recipient: string, ip: string): RecipientOutcome | Promise<RecipientOutcome>;
  /** Resolves once the message is synced to disk. */
  deliver(delivery: Delivery): Promise<DeliveryOutcome>;
}
