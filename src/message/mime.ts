// Bytes to headers, bodies and parts. Never rejects: what could not be read is named in `limitsHit`.
import {
  type AddressObject,
  type Attachment,
  type Headers,
  type ParsedMail,
  type StructuredHeader,
  simpleParser,
} from "mailparser";
import type { Part } from "./files.ts";
import { readable, splitHeaders } from "./headers.ts";
import type { Header, Mailbox } from "./message.ts";

export interface Mime {
  /** In order and unfolded. Encoded words are left as they came. */
  readonly headers: readonly Header[];
  readonly subject: string;
  readonly from: readonly Mailbox[];
  readonly to: readonly Mailbox[];
  readonly cc: readonly Mailbox[];
  readonly replyTo: readonly Mailbox[];
  /** The plain-text body, empty if there is none. */
  readonly text: string;
  /** The HTML body as sent, not sanitised. */
  readonly html: string | null;
  readonly parts: readonly Part[];
  readonly limitsHit: readonly string[];
}

const OPTIONS = {
  skipHtmlToText: true,
  skipTextToHtml: true,
  skipTextLinks: true,
  skipImageLinks: true,
  keepCidLinks: true,
  ignoreEmbedded: true,
  checksumAlgo: false,
} as const;

/** mailparser interprets every header that it is given, which costs more than most bodies, so it gets only these. */
const INTERPRETED = /^(?:from|to|cc|reply-to|subject|content-(?:type|transfer-encoding|disposition|id))$/i;

/** mailparser trims a header while it is still bytes, which cuts the A0 off a closing "à". An empty word guards it. */
function guarded({ name, value }: Header): string {
  return `${name}:${/^subject$/i.test(name) && value.trimEnd() !== value ? `${value}=?utf-8?q??=` : value}\r\n`;
}

function parse(fields: readonly Header[], body: Buffer): Promise<ParsedMail | null> {
  const head = fields.map(guarded).join("");
  return simpleParser(Buffer.concat([Buffer.from(`${head}\r\n`, "latin1"), body]), OPTIONS).catch(() => null);
}

/** mailparser refuses a whole message for over 1,000 parts or 1 MiB of headers in a part. This much is within both. */
function leadingParts(body: Buffer): Buffer {
  const start = body.subarray(0, 512 * 1024);
  let end = 0;
  for (let count = 0; count < 500 && end >= 0; count++) end = start.indexOf("\n--", end + 1);
  return end < 0 ? start : start.subarray(0, end);
}

function declaredType(headers: Headers): StructuredHeader | null {
  const declared = headers.get("content-type");
  return typeof declared === "object" && "params" in declared ? (declared as StructuredHeader) : null;
}

function lacksBoundary(mail: ParsedMail, body: Buffer): boolean {
  const type = declaredType(mail.headers);
  if (!type || !/^multipart\//i.test(type.value) || mail.text || mail.html || mail.attachments.length > 0) return false;
  return !type.params.boundary || !body.includes(`--${type.params.boundary}`);
}

function mailboxes(header: AddressObject | AddressObject[] | undefined): Mailbox[] {
  const found: Mailbox[] = [];
  for (const entry of Array.isArray(header) ? header.flatMap(({ value }) => value) : (header?.value ?? [])) {
    for (const { address = "", name } of entry.group ?? [entry]) {
      const domain = address.lastIndexOf("@") + 1 || address.length;
      if (address || name)
        found.push({ address: address.slice(0, domain) + address.slice(domain).toLowerCase(), name });
    }
  }
  return found;
}

function partOf(attachment: Attachment): Part {
  // `attachment.contentType` is guessed from the file name when the sender declared octet-stream.
  const type = declaredType(attachment.headers)?.value ?? attachment.contentType;
  return {
    filename: attachment.filename ?? null,
    contentType: (type || "application/octet-stream").toLowerCase(),
    contentId: attachment.cid ?? null,
    inline: attachment.contentDisposition ? attachment.contentDisposition === "inline" : attachment.related === true,
    content: attachment.content,
  };
}

export async function parseMime(raw: Buffer): Promise<Mime> {
  const { fields, bodyStart, truncated } = splitHeaders(raw);
  const limitsHit = truncated ? ["header size"] : [];
  const interpreted = fields.filter(({ name }) => INTERPRETED.test(name));
  let body = raw.subarray(bodyStart);
  let mail = await parse(interpreted, body);
  if (!mail) {
    limitsHit.push("MIME structure");
    body = leadingParts(body);
    mail = await parse(interpreted, body);
  }
  // A multipart whose boundary never comes has no parts. Mail programs show its body as text.
  if (!mail || lacksBoundary(mail, body)) {
    mail = await parse(
      interpreted.filter(({ name }) => name.toLowerCase() !== "content-type"),
      body,
    );
  }
  return {
    headers: fields.map(readable),
    subject: mail?.subject?.trim() ?? "",
    from: mailboxes(mail?.from),
    to: mailboxes(mail?.to),
    cc: mailboxes(mail?.cc),
    replyTo: mailboxes(mail?.replyTo),
    text: mail?.text ?? "",
    html: mail?.html || null,
    parts: mail?.attachments.map(partOf) ?? [],
    limitsHit,
  };
}
