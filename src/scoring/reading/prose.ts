// What the sender wrote, without what a mailing list added and without anything that names the recipient.
import { headerValue } from "../../message/headers.ts";
import { visibleText } from "../../message/html.ts";
import type { Message } from "../../message/message.ts";
import { foldLetters, MIXED_SCRIPT, unmixed } from "../text/fold.ts";

const MAX_SUBJECT = 300;
const OPENING = 2000;
const CLOSING = 500;

export interface Prose {
  readonly subject: string;
  /** The start and the end of the visible text. */
  readonly body: string;
  /** The text of a list's footer, whose links are not the sender's. */
  readonly footer: string;
  /** The length of the whole visible text. */
  readonly length: number;
  readonly foldedSubject: string;
  readonly foldedBody: string;
  /** Both together. */
  readonly folded: string;
  /** A word in which Greek or Cyrillic letters stand in for Latin ones. */
  readonly mixedWord: string | null;
  /** The recipient's address or domain is in the subject, or in the opening of the text. */
  readonly namesRecipient: { readonly subject: boolean; readonly body: boolean };
}

const LIST_FOOTER =
  /(?:^|\n)(?:_{20,80}|-- ?|-{20,80})\n[^\n]{0,120}(?:mailing list|to unsubscribe|you received this message because)/i;
const URLS = /(?:https?:\/\/|www\.)[^\s<>"\u3000-\uffff]+/g;
const ADDRESSES = /(?<![\w.+=-])[\w.+=-]{1,64}@[\w.-]+/g;
/** Senders pad the preview line with runs of blank characters. */
const PADDING = /[\u034f\s\u00ad\u200b-\u200f\u2060\u2800]{8,}/g;

/** Science writes Greek letters beside Latin ones, as in "μs". */
function isDisguised(word: string): boolean {
  return MIXED_SCRIPT.test(word) && /[a-z].*[a-z].*[a-z]/.test(word.slice(0, 40)) && !/[μπωλδ]/.test(word);
}

/** Plain text that a careless program made from HTML. */
function withoutEntities(text: string): string {
  return /&(?:nbsp|#\d{2,5});/.test(text) ? visibleText(text.replaceAll("<", "&lt;").replaceAll("\n", "<br>")) : text;
}

function withoutAddresses(text: string): string {
  const unlinked = text.replace(URLS, " ");
  return unlinked.includes("@") ? unlinked.replace(ADDRESSES, " ") : unlinked;
}

function withoutListTag(subject: string, list: string): string {
  return subject.replace(/\[([^\]]{1,40})\] ?/g, (tag, name: string) => {
    const lower = name.toLowerCase();
    return list.includes(lower) || /^(?:spam|external|ext)\b/.test(lower) ? "" : tag;
  });
}

export function readProse(message: Message, recipients: readonly string[], ownHosts: readonly string[]): Prose {
  const list =
    headerValue(message.headers, "list-post") === null ? null : (headerValue(message.headers, "list-id") ?? "");
  const ending = Math.max(0, message.text.length - 700);
  const footerAt = list === null ? -1 : message.text.slice(ending).search(LIST_FOOTER);
  const text = footerAt < 0 ? message.text : message.text.slice(0, ending + footerAt);
  const opening = withoutEntities(text.slice(0, OPENING * 3)).replace(PADDING, "\n");
  const closing = text.length > OPENING * 3 ? text.slice(-CLOSING) : opening.slice(OPENING).slice(-CLOSING);
  const subject = withoutListTag(message.subject.slice(0, MAX_SUBJECT), list?.toLowerCase() ?? "");
  const body = `${opening.slice(0, OPENING)}\n${closing}\n${text.length < 300 ? (message.markup?.imageText.slice(0, 600) ?? "") : ""}`;

  const names = [...recipients, ...ownHosts];
  const mentions = (within: string) => names.some((name) => within.includes(name));
  const personal = [
    ...ownHosts,
    ...recipients.map((address) => address.split("@")[0] ?? "").filter((local) => /.[._-]./.test(local)),
  ];
  const prepare = (written: string) =>
    foldLetters(personal.reduce((rest, name) => rest.replaceAll(name, " "), withoutAddresses(written)));
  // Joined, not added: a string made with + is slower to walk.
  const letters = [prepare(subject), prepare(body).slice(1)];
  const mixed = MIXED_SCRIPT.test(letters.join(""));
  const [foldedSubject = " ", foldedBody = ""] = mixed ? letters.map(unmixed) : letters;
  return {
    subject,
    body,
    footer: message.text.slice(text.length),
    length: text.length,
    foldedSubject,
    foldedBody,
    folded: [foldedSubject, foldedBody].join(""),
    mixedWord: (mixed && letters.join("").split(" ").find(isDisguised)) || null,
    namesRecipient: { subject: mentions(subject.toLowerCase()), body: mentions(body.slice(0, 400).toLowerCase()) },
  };
}
