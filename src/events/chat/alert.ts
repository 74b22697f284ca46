// An event as people read it, before any service's markup.
import type { Severity } from "../../scoring/verdict.ts";
import type { Reader } from "../../store/connection.ts";
import { type EmailData, emailIn, noticeIn } from "../data.ts";
import type { Payload } from "../payload.ts";
import { harmless, hintAt } from "./text.ts";

export interface Alert {
  /** Sundew's own words, in ASCII. */
  readonly title: string;
  /** These may hold text from mail, which has been through `harmless`. */
  readonly lines: readonly string[];
  readonly severity: Severity;
  /** The page of the console that tells more. */
  readonly page: string;
}

const patternTitles: Readonly<Record<string, string>> = {
  campaign: "New campaign",
  leak: "An address has leaked",
  burst: "Burst of mail",
  harvest: "Someone is guessing addresses",
};

export function alertOf(reader: Reader, payload: Payload): Alert {
  const email = emailIn(payload);
  if (email) return emailAlert(reader, payload.type, email);
  const { kind, summary, campaign_id, leak_id } = noticeIn(payload);
  const lines = [harmless(reader, summary)];
  if (payload.type === "system.warning")
    return { title: "Sundew needs attention", lines, severity: "high", page: "/status" };
  if (payload.type !== "pattern.detected")
    return { title: "Test from Sundew", lines, severity: "low", page: "/webhooks" };
  const page = leak_id ? `/leaks/${leak_id}` : campaign_id ? `/campaigns/${campaign_id}` : "/emails";
  return {
    title: patternTitles[kind] ?? "Pattern detected",
    lines,
    severity: kind === "leak" ? "high" : "medium",
    page,
  };
}

function emailAlert(reader: Reader, type: string, email: EmailData): Alert {
  const facts = {
    Subject: harmless(reader, email.subject) || "(none)",
    From: harmless(reader, email.from_name ? `${email.from_name} <${email.from}>` : email.from),
    Honeypot: `${email.honeypot_id} (${hintAt(email.recipients[0] ?? "")})`,
    Source: email.source_ip && harmless(reader, email.source_ip) + (email.country ? ` (${email.country})` : ""),
    Attachments: email.attachment_count,
  };
  const what = type === "threat.detected" ? "Threat detected" : "Email received";
  return {
    title: `${what}: ${email.threat_type}, score ${email.threat_score}`,
    lines: Object.entries(facts).flatMap(([name, value]) => (value ? `${name}: ${value}` : [])),
    severity: email.severity,
    page: `/emails/${email.id}`,
  };
}
