// One message of a story, as its sender would have put it on the wire.
import { hostOfAddress } from "../message/domains.ts";
import type { Envelope } from "../message/envelope.ts";
import type { Authentication } from "../scoring/facts.ts";
import { type Random, randomFrom } from "./random.ts";
import { sourceOf } from "./sources.ts";
import type { Story } from "./story.ts";

export interface Sample {
  readonly receivedAt: number;
  readonly raw: Buffer;
  readonly envelope: Envelope;
  readonly country: string;
  readonly authentication: Authentication;
}

export interface Occasion {
  readonly day: number;
  readonly at: number;
  readonly recipients: readonly string[];
}

const DAYS_OF_A_DOMAIN = 10;

const choose = (text: string, random: Random) =>
  text.replace(/\[([^[\]]*\|[^[\]]*)\]/g, (_, choices: string) => random.pick(choices.split("|")));

export function compose(story: Story, { day, at, recipients }: Occasion, random: Random): Sample {
  const [to = ""] = recipients;
  const values = new Map([
    ["to", to],
    ["domain", hostOfAddress(to)],
    ["name", to.replace(/^(.)([a-z]*).*/, (_, first: string, rest: string) => first.toUpperCase() + rest)],
    ["ref", String(random.between(10_000, 99_999))],
    ["amount", random.between(180, 9800).toLocaleString("en")],
  ]);
  const fill = (text: string, chooser = random) =>
    choose(text, chooser).replace(/\{(\w+)\}/g, (all, name: string) => values.get(name) ?? all);

  const from = fill(story.from, randomFrom(story.from, Math.floor(day / DAYS_OF_A_DOMAIN)));
  const site = hostOfAddress(from);
  const link = fill((story.link ?? "").replace("{site}", site));
  values.set("link", link);
  const text = fill(story.text);
  const name = fill(story.fromName);

  let body = textPart("plain", text);
  if (story.button) body = multipart("alternative", [body, textPart("html", page(text, link, story.button))], random);
  if (story.file) {
    const { name, type, content } = story.file;
    body = multipart("mixed", [body, filePart(fill(name), type, content(random))], random);
  }
  const headers = {
    From: name ? `${isAscii(name) ? `"${name}"` : encoded(name)} <${from}>` : from,
    To: recipients.join(", "),
    "Reply-To": story.replyTo,
    Subject: encoded(fill(story.subject)),
    Date: new Date(at - random.between(1000, 40_000)).toUTCString().replace("GMT", "+0000"),
    "Message-ID": `<${random.hex(20)}@${site}>`,
    "List-Unsubscribe": story.list && `<https://${site}/unsubscribe/${random.hex(12)}>`,
    "MIME-Version": "1.0",
  };
  const head = Object.entries(headers).flatMap(([field, value]) => (value ? `${field}: ${value}\n` : []));
  const { country, peer, authentication } = sourceOf(story, site, random);
  const raw = Buffer.from(`${head.join("")}${body}\n`.replace(/\r?\n/g, "\r\n"));
  return { receivedAt: at, raw, envelope: { from, recipients, ...peer }, country, authentication };
}

const isAscii = (text: string) => /^[ -~]*$/.test(text);

/** RFC 2047 §2 allows an encoded word 75 characters. */
function encoded(text: string): string {
  if (isAscii(text)) return text;
  return (text.match(/.{1,14}/gu) ?? []).map((run) => `=?UTF-8?B?${Buffer.from(run).toString("base64")}?=`).join("\n ");
}

function textPart(subtype: string, text: string): string {
  return `Content-Type: text/${subtype}; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n${text}`;
}

function filePart(name: string, type: string, content: Buffer): string {
  const head = `Content-Type: ${type}\nContent-Disposition: attachment; filename="${name}"\n`;
  // RFC 2046 §5.2.1 allows no base64 for a message.
  if (type === "message/rfc822") return `${head}\n${content}`;
  return `${head}Content-Transfer-Encoding: base64\n\n${content.toString("base64").replace(/.{76}/g, "$&\n")}`;
}

function multipart(subtype: string, parts: readonly string[], random: Random): string {
  const boundary = `part_${random.hex(16)}`;
  const body = parts.map((part) => `--${boundary}\n${part}\n`).join("");
  return `Content-Type: multipart/${subtype}; boundary="${boundary}"\n\n${body}--${boundary}--`;
}

function page(text: string, link: string, button: string): string {
  const style = "display:inline-block;padding:10px 22px;border-radius:4px;background:#1f5fbf;color:#ffffff";
  const paragraphs = text
    .split("\n\n")
    .map((each) => (each === link ? `<a href="${link}" style="${style}">${button}</a>` : each.replaceAll("\n", "<br>")))
    .map((each) => `<p>${each}</p>\n`);
  return `<html><body style="font-family:Arial,sans-serif;max-width:560px">\n${paragraphs.join("")}</body></html>`;
}
