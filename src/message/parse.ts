// Bytes to Message. Bad mail never makes it throw: what was left unread is named in `limitsHit`.
import { createBudget } from "./files/budget.ts";
import { inspectParts } from "./files/inspect.ts";
import { headerValue } from "./headers.ts";
import { MAX_HTML_LENGTH, readHtml } from "./html.ts";
import { linksInText, MAX_LINKS, resolveLinks } from "./links.ts";
import type { Header, Mailbox, Message } from "./message.ts";
import { type Mime, parseMime } from "./mime.ts";

const MAX_TEXT_LENGTH = 1024 * 1024;
const MAX_ATTACHED_DEPTH = 4;

/** What the attached messages of one message may use between them, at every depth. */
interface Budget {
  messages: number;
  bytes: number;
  readonly files: ReturnType<typeof createBudget>;
}

function sentAt(headers: readonly Header[]): number | null {
  const written = headerValue(headers, "date")?.slice(0, 100) ?? "";
  // Date.parse makes a date of almost any text with a number in it, and reads a time with no zone as local.
  if (!/\d:\d\d/.test(written) || !/[a-z]{3}.*\d\d|\d{4}-\d\d-\d\d/i.test(written)) return null;
  const zoned = /:\d\d(?:\.\d+)?\s*(?:[ap]m\s*)?(?:[+-]\d\d|z\b|ut|gmt|[ecmp][sd]t)/i.test(written);
  // RFC 5322 §4.3: a zone whose meaning is not known counts as -0000.
  const time = Date.parse(
    zoned ? written : `${written.replace(/\s+(?![ap]m)[a-z]{1,5}$/i, "")}${/\dT\d/.test(written) ? "Z" : " GMT"}`,
  );
  return time >= 0 && time < Date.UTC(10_000, 0) ? time : null;
}

/** A comma that is not in quotes splits a name from its address. Mail programs show the two together. */
function author({ from, headers }: Mime): Mailbox | null {
  const addressed = from.findIndex(({ address }) => address.includes("@"));
  const address = from[addressed]?.address;
  if (address === undefined) {
    // Broken quotes or brackets can hide from the parser an address that a reader still sees.
    const seen = /<([\w.+=-]{1,64}@[\w.-]{1,253})>/.exec(headerValue(headers, "from")?.slice(0, 1000) ?? "")?.[1];
    return seen ? { address: seen.toLowerCase(), name: from[0]?.name ?? "" } : (from[0] ?? null);
  }
  return {
    address,
    name: from
      .slice(0, addressed + 1)
      .map(({ name }) => name)
      .filter(Boolean)
      .join(", "),
  };
}

/** RFC 6522 reports, RFC 3834 automatic replies, and the notices of servers that follow neither. */
function isBounce({ headers, from }: Mime): boolean {
  return (
    /^multipart\/report/i.test(headerValue(headers, "content-type") ?? "") ||
    /^auto-replied/i.test(headerValue(headers, "auto-submitted") ?? "") ||
    headerValue(headers, "x-failed-recipients") !== null ||
    /^mailer-daemon\b/i.test(from[0]?.address || from[0]?.name || "")
  );
}

async function parseWithin(raw: Buffer, budget: Budget, depth: number): Promise<Message> {
  const mime = await parseMime(raw);
  const limitsHit = [...mime.limitsHit];
  const page = mime.html === null ? null : readHtml(mime.html);
  const plainText = mime.text.slice(0, MAX_TEXT_LENGTH).trim();
  const text = page?.text.slice(0, MAX_TEXT_LENGTH) || plainText;
  if ((mime.html?.length ?? 0) > MAX_HTML_LENGTH || mime.text.length > MAX_TEXT_LENGTH) limitsHit.push("body length");

  const inspection = await inspectParts(mime.parts, {
    bodyText: `${mime.subject}\n${text}`,
    bodyHtml: mime.html,
    budget: budget.files,
  });
  const attached: Message[] = [];
  for (const inner of inspection.messages) {
    budget.messages--;
    budget.bytes -= inner.length;
    if (depth < MAX_ATTACHED_DEPTH && budget.messages >= 0 && budget.bytes >= 0) {
      attached.push(await parseWithin(inner, budget, depth + 1));
    } else limitsHit.push("attached messages");
  }

  const links = resolveLinks([
    ...inspection.links.map(({ url, file, qr }) => ({ url, text: file, source: qr ? "qr" : "file" }) as const),
    ...(page?.anchors ?? []),
    ...linksInText(text),
    ...(page?.text && page.anchors.length === 0 ? linksInText(plainText) : []),
    ...attached.flatMap((inner) => inner.links).map((link) => ({ ...link, source: "file" }) as const),
  ]);
  if (links.length > MAX_LINKS) limitsHit.push("number of links");

  return {
    subject: mime.subject,
    from: author(mime),
    to: mime.to,
    cc: mime.cc,
    replyTo: mime.replyTo,
    messageId: headerValue(mime.headers, "message-id")?.slice(0, 998) || null,
    sentAt: sentAt(mime.headers),
    headers: mime.headers,
    text,
    plainText,
    markup: page?.markup ?? null,
    links: links.slice(0, MAX_LINKS),
    attachments: inspection.attachments,
    fileTraits: [...inspection.traits, ...attached.flatMap((inner) => inner.fileTraits)],
    attached,
    bounce: isBounce(mime),
    limitsHit: [...new Set([...limitsHit, ...inspection.limitsHit, ...attached.flatMap((inner) => inner.limitsHit)])],
  };
}

export function parseMessage(raw: Buffer): Promise<Message> {
  return parseWithin(raw, { messages: 25, bytes: 128 * 1024 * 1024, files: createBudget() }, 0);
}
