import type { Attachment, FileTrait } from "./files.ts";

export interface Mailbox {
  /** Bare, with the domain in lower case. */
  readonly address: string;
  readonly name: string;
}

export interface Header {
  readonly name: string;
  readonly value: string;
}

export interface Link {
  /** As written. */
  readonly url: string;
  /** Where it leads once redirectors and rewriters are unwrapped. Equal to `url` for a plain link. */
  readonly target: string;
  /** The target's host, in lower-case ASCII. */
  readonly host: string;
  /** The target's registrable domain; a customer's name under a shared host counts as one. Null for a numeric host. */
  readonly domain: string | null;
  readonly text: string;
  readonly source: "html" | "text" | "form" | "file" | "qr";
}

/** What the HTML body holds besides its text and links. */
export interface Markup {
  /** Text that its style keeps from the reader. */
  readonly hiddenText: string;
  /** The `alt` texts of the images. */
  readonly imageText: string;
  /** Images other than tracking pixels. */
  readonly images: number;
  /** The hosts of the remote images, each once. */
  readonly imageHosts: readonly string[];
  /** How often each element occurs. */
  readonly tags: Readonly<Record<string, number>>;
  readonly passwordField: boolean;
  /** Words that a hidden element or a comment cuts in two. */
  readonly splitWords: number;
  readonly length: number;
}

export interface Message {
  readonly subject: string;
  readonly from: Mailbox | null;
  readonly to: readonly Mailbox[];
  readonly cc: readonly Mailbox[];
  readonly replyTo: readonly Mailbox[];
  readonly messageId: string | null;
  /** Milliseconds since 1970; null when Date is missing or unreadable. */
  readonly sentAt: number | null;
  readonly headers: readonly Header[];
  /** What a reader sees: the visible text of the HTML, or else the plain text. */
  readonly text: string;
  /** The plain-text body, which a reader sees only when there is no HTML. */
  readonly plainText: string;
  /** Null when there is no HTML body. */
  readonly markup: Markup | null;
  readonly links: readonly Link[];
  readonly attachments: readonly Attachment[];
  /** What the files are and do, those of attached messages included. */
  readonly fileTraits: readonly FileTrait[];
  /** The messages attached to this one. */
  readonly attached: readonly Message[];
  /** A delivery report or another automatic reply. */
  readonly bounce: boolean;
  /** The limits that left part of the message unread. */
  readonly limitsHit: readonly string[];
}
