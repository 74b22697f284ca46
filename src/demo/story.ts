import type { Random } from "./random.ts";

export interface File {
  readonly name: string;
  readonly type: string;
  content(random: Random): Buffer;
}

/**
 * `established` mail comes from a few servers and passes every check. A `throwaway` domain has SPF and little else.
 * A `botnet` sends from many home connections, and a `forged` sender fails the DMARC policy of the domain it names.
 */
export type Posture = "established" | "throwaway" | "botnet" | "forged";

/**
 * A kind of mail, from which many messages are made. In its texts `[a|b]` is a choice, and `{name}`, `{to}`, `{domain}`
 * (the recipient's), `{site}` (the sender's), `{link}`, `{ref}` and `{amount}` are filled in for each message.
 */
export interface Story {
  /** Messages on an average day, outside its waves. */
  readonly daily: number;
  readonly waves?: readonly Wave[];
  readonly to: readonly string[];
  readonly posture: Posture;
  readonly countries: string;
  readonly fromName: string;
  /** A choice of domain holds for about ten days, as a sender keeps one until it is blocked. */
  readonly from: string;
  readonly replyTo?: string;
  readonly subject: string;
  readonly text: string;
  readonly link?: string;
  /** The words that the link is put on. With it, the message has an HTML part. */
  readonly button?: string;
  readonly file?: File;
  /** Offers List-Unsubscribe. */
  readonly list?: boolean;
}

export interface Wave {
  /** From 0 to 89, which is the last 24 hours. */
  readonly day: number;
  readonly count: number;
  /** It ends as its day does, after this long. */
  readonly hours: number;
}
