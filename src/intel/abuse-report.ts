// An email as an abuse report in the format of RFC 5965, for the analyst to send. Sundew never sends one.
//
// The reported message is rebuilt from its headers and its text, with the recipient redacted as RFC 6590 advises. Its
// own bytes can't be enclosed: any encoded part, image or attachment may carry the honeypot's address.
import { randomUUID } from "node:crypto";
import { isIP } from "node:net";
import type { Email } from "../emails/shapes.ts";
import { MASK, type Masker } from "../honeypots/masking.ts";

export interface Parties {
  readonly from?: string | undefined;
  readonly to?: string | undefined;
}

const feedbackTypes = { malware: "virus", phishing: "fraud", spam: "abuse", clean: "other", unknown: "other" };

const RECIPIENT_HEADER =
  /^(?:to|cc|bcc|resent-(?:to|cc|bcc)|(?:x-)?(?:original|delivered|envelope|apparently|rcpt)-to)$/i;
/** These describe the body that is left out. */
const BODY_HEADER = /^(?:content-|mime-version$)/i;
const MAX_TEXT = 20_000;
const MAX_HEADERS = 100;
const MAX_HEADER = 2000;
const MAX_ITEMS = 50;

const mailDate = (time: string | number) => new Date(time).toUTCString().replace("GMT", "+0000");
const base64Lines = (text: string) =>
  Buffer.from(text)
    .toString("base64")
    .replace(/.{76}(?!$)/g, "$&\r\n");

/** One folded line of ASCII. RFC 2047 §2 limits an encoded word to 75 characters. */
function field(name: string, value: string): string {
  const encoded = (run: string) =>
    (run.match(/.{1,11}/gsu) ?? []).map((piece) => `=?utf-8?B?${Buffer.from(piece).toString("base64")}?=`).join(" ");
  const ascii = value
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/(?<![^ ])[!-~]*[^ -~][^ ]*(?: [!-~]*[^ -~][^ ]*)*/g, encoded);
  return `${name}: ${ascii}`.replace(/[^ ]{900}/g, "$& ").replace(/(.{60}[^ ]*) (?=.)/g, "$1\r\n ");
}

/** An address may be cut in two between encoded words. What can't be read as UTF-8 can't be checked, and is lost. */
function withoutEncodedWords(value: string): string {
  return value
    .replace(/\?=\s+=\?/g, "?==?")
    .replace(/=\?[^?\s]+\?([bq])\?([^?]*)\?=/gi, (_, code: string, text: string) => {
      const quoted = text
        .replaceAll("_", " ")
        .replace(/=([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
      return (/b/i.test(code) ? Buffer.from(text, "base64") : Buffer.from(quoted, "latin1")).toString();
    });
}

/** Also takes out the recipients' bare names, as in "Dear billing", and their domains. */
function redactor({ recipients }: Email, masker: Masker): (text: string) => string {
  const parts = recipients.flatMap((address) => [
    address.replace(/[+@].*/, ""),
    address.slice(address.lastIndexOf("@") + 1),
  ]);
  const escaped = [...new Set(parts)]
    .filter((part) => part.length >= 3)
    .map((part) => part.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const names = new RegExp(`(?<![\\p{L}\\d[])(?:${escaped.join("|") || "(?!)"})(?![\\p{L}\\d])`, "giu");
  return (text) => masker.mask(text).replace(names, MASK);
}

/** Ends at a space, since half an address would not be recognised. */
function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  let end = length;
  while (end > 0 && !/\s/.test(text.charAt(end))) end--;
  return `${text.slice(0, end)} [cut]`;
}

function reportedMessage(email: Email, redact: (text: string) => string): string[] {
  const headers = email.headers
    .filter(({ name }) => /^[!-9;-~]{1,70}$/.test(name) && !BODY_HEADER.test(name) && redact(name) === name)
    .slice(0, MAX_HEADERS)
    .map(({ name, value }) => {
      if (RECIPIENT_HEADER.test(name)) return field(name, "redacted@redacted.invalid");
      return field(name, redact(/^subject$/i.test(name) ? email.subject : withoutEncodedWords(cut(value, MAX_HEADER))));
    });
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? ["", title, ...lines.slice(0, MAX_ITEMS)] : [];
  const text = [
    cut(email.text, MAX_TEXT),
    ...section("Links:", [...new Set(email.links.map((link) => cut(link.url, MAX_HEADER)))]),
    ...section(
      "Attachments:",
      email.attachments.map(
        (each) => `${cut(each.filename ?? "(no name)", 200)} (${each.size} bytes, SHA-256 ${each.sha256})`,
      ),
    ),
  ].join("\n");
  // RFC 2046 §5.2.1 lets the enclosed message's own body be encoded, though not the part that holds it.
  const body = redact(text).replace(/\r?\n|\r/g, "\r\n");
  const plain = /^(?:[\t -~]{0,998}(?:\r\n|$))*$/.test(body);
  const type = ["MIME-Version: 1.0", "Content-Type: text/plain; charset=utf-8"];
  return [
    ...headers,
    ...type,
    `Content-Transfer-Encoding: ${plain ? "7bit" : "base64"}`,
    "",
    plain ? body : base64Lines(body),
  ];
}

export function abuseReport(email: Email, masker: Masker, userAgent: string, { from, to }: Parties): string {
  const redact = redactor(email, masker);
  const boundary = `arf-${randomUUID()}`;
  const { source_ip, envelope_from, authentication } = email;
  const optional = (name: string, value: string | null | undefined) => (value ? [field(name, value)] : []);
  const sender =
    envelope_from !== null && /^[!-;=?-~]*$/.test(envelope_from) && redact(envelope_from) === envelope_from;
  const results = Object.entries(authentication).flatMap(([method, result]) =>
    result === "unknown" ? [] : `${method}=${result}`,
  );
  const uris = [...new Set(email.links.map((link) => link.target))].filter((url) =>
    /^[a-z]+:\/\/[!-~]{1,850}$/.test(url),
  );
  return [
    field("From", from ?? "abuse-reporter@redacted.invalid"),
    ...optional("To", to),
    field("Subject", `FW: ${redact(email.subject)}`),
    field("Date", mailDate(Date.now())),
    "MIME-Version: 1.0",
    `Content-Type: multipart/report; report-type=feedback-report;\r\n boundary="${boundary}"`,
    "",
    `--${boundary}`,
    "Content-Type: text/plain; charset=us-ascii",
    "",
    `This is an email abuse report for a message received${source_ip ? ` from ${source_ip}` : ""}`,
    `on ${mailDate(email.received_at)}. The recipient has been redacted, and the`,
    "body has been reduced to its text, its links and the hashes of its files.",
    "",
    `--${boundary}`,
    "Content-Type: message/feedback-report",
    "",
    field("Feedback-Type", feedbackTypes[email.threat_type]),
    field("User-Agent", userAgent),
    "Version: 1",
    ...optional("Original-Mail-From", sender ? `<${envelope_from}>` : null),
    field("Arrival-Date", mailDate(email.received_at)),
    // RFC 5965 §3.5 takes its address literals from RFC 5321 §4.1.3.
    ...optional("Source-IP", source_ip && (isIP(source_ip) === 6 ? `IPv6:${source_ip}` : source_ip)),
    // RFC 6692.
    ...optional("Source-Port", email.source_port ? String(email.source_port) : null),
    ...optional("Authentication-Results", results.length > 0 ? ["redacted.invalid", ...results].join("; ") : null),
    ...uris
      .slice(0, MAX_ITEMS)
      .filter((url) => redact(url) === url)
      .map((url) => `Reported-URI: ${url}`),
    "",
    `--${boundary}`,
    "Content-Type: message/rfc822",
    "",
    ...reportedMessage(email, redact),
    `--${boundary}--`,
    "",
  ].join("\r\n");
}
