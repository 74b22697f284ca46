import Type, { type Static } from "typebox";
import { honeypotIds } from "../honeypots/ids.ts";
import { bulk, closed, idOf, nullable, oneOf, timestamp } from "../http/shapes.ts";
import { authenticationResults } from "../scoring/facts.ts";
import { categories, severities, threatTypes } from "../scoring/verdict.ts";
import { attachmentIds, campaignIds, emailIds } from "./ids.ts";

export const labels = [...categories, "clean"] as const;

const text = (example: string, description?: string) => Type.String({ example, description });
const addresses = (description: string) =>
  Type.Array(Type.String(), { description, example: ["billing@trap.example"] });
const score = (example: number, description?: string) =>
  Type.Integer({ minimum: 0, maximum: 100, example, description });
const result = oneOf(authenticationResults, { example: "fail" });

export const EmailSummary = closed(
  {
    id: idOf(emailIds, { description: "Ids rise as emails appear, so polling with `id=gt:` misses none." }),
    honeypot_id: idOf(honeypotIds),
    campaign_id: nullable(idOf(campaignIds)),
    recipients: addresses("The envelope addresses that matched the honeypot."),
    received_at: timestamp(),
    size: Type.Integer({ description: "Of the raw message, in bytes.", example: 18_204 }),
    subject: text("Your mailbox is almost full"),
    from: text("support@mail-upgrade.example", "The bare address. Empty if the message names none."),
    from_name: text("Mail Support"),
    to: addresses("From the To header."),
    cc: addresses("From the Cc header."),
    reply_to: addresses("From the Reply-To header."),
    message_id: nullable(text("<1a2b@mail-upgrade.example>")),
    sent_at: nullable(timestamp("Null if the Date header is missing or unreadable.")),
    threat_score: score(93, "The highest of the three scores, with spam from 50 to 100 counted as 50 to 74."),
    spam_score: score(88),
    phishing_score: score(93),
    malware_score: score(0),
    threat_type: oneOf(threatTypes, { example: "phishing" }),
    severity: oneOf(severities, { example: "critical" }),
    analysis: oneOf(["complete", "partial"], {
      description: "`partial` if a limit or a failure left some of it unread.",
    }),
    label: nullable(oneOf(labels, { description: "An admin's verdict, which overrules the computed one." })),
    attachment_count: Type.Integer({ example: 0 }),
    imported: Type.Boolean({
      description: "Imported mail has no envelope, so its source fields are null.",
      example: false,
    }),
    envelope_from: nullable(text("bounce@mail-upgrade.example", "Empty for a bounce.")),
    source_ip: nullable(text("203.0.113.7")),
    source_port: nullable(Type.Integer({ example: 51_234 })),
    helo: nullable(text("mail-upgrade.example")),
    tls: Type.Boolean({ example: true }),
    tls_version: nullable(text("TLSv1.3")),
    country: nullable(text("NL", "ISO 3166-1 alpha-2.")),
    asn: nullable(Type.Integer({ example: 64_500 })),
    authentication: closed({ spf: result, dkim: result, dmarc: result }),
    created_at: timestamp("When it was analysed."),
    updated_at: timestamp("When its verdict last changed."),
  },
  { title: "EmailSummary" },
);
export type EmailSummary = Static<typeof EmailSummary>;

export const Attachment = closed(
  {
    attachment_id: idOf(attachmentIds),
    filename: nullable(text("invoice.pdf", "As the sender wrote it. Never use it as a path.")),
    content_type: text("application/pdf", "As declared."),
    detected_type: nullable(text("application/pdf", "From its bytes.")),
    size: Type.Integer({ example: 48_113 }),
    sha256: text("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"),
    inline: Type.Boolean({ example: false }),
  },
  { title: "Attachment" },
);
export type Attachment = Static<typeof Attachment>;

const Finding = closed(
  {
    code: text("link_text_mismatch", "Stable across releases."),
    category: oneOf(categories),
    points: Type.Number({ description: "How much it weighed. Negative points speak for the message." }),
    description: text("A link shows one site and leads to another."),
    evidence: text("mail.example → mail-upgrade.example"),
  },
  { title: "Finding" },
);

const Link = closed(
  {
    url: text("https://mail-upgrade.example/login", "As written. It may be hostile."),
    target: text("https://mail-upgrade.example/login", "With redirectors and rewriters unwrapped."),
    host: text("mail-upgrade.example"),
    domain: nullable(text("mail-upgrade.example")),
    text: text("Keep my mailbox"),
    source: text("html", "Where it stood: html, text, form, file or qr."),
  },
  { title: "Link" },
);

export const Email = closed(
  {
    ...EmailSummary.properties,
    findings: Type.Array(Finding),
    links: Type.Array(Link),
    attachments: Type.Array(Attachment),
    oddities: Type.Array(Type.String(), { description: "Where the sender broke the SMTP rules.", example: [] }),
    reverse_dns: nullable(text("host7.mail-upgrade.example")),
    antivirus: closed({
      status: oneOf(["off", "pending", "clean", "infected", "failed"], { description: "`pending` is scanned later." }),
      detail: nullable(Type.String({ description: "The signature, or why there is no verdict." })),
    }),
    headers: Type.Array(closed({ name: text("Subject"), value: text("Your mailbox is almost full") })),
    text: text("Your mailbox is almost full."),
    html: nullable(Type.String({ description: "Sanitised: it runs nothing and loads nothing." })),
    body_error: nullable(
      Type.String({ description: "Why `headers`, `text` and `html` are empty, if they can't be read." }),
    ),
  },
  { title: "Email" },
);
export type Email = Static<typeof Email>;

export const EmailSelection = closed({ ids: bulk(idOf(emailIds)) });
