// ArcSight's Common Event Format. The header holds only Sundew's own words, so only the extension needs escaping.
import { isIPv6 } from "node:net";
import { version } from "../../config/package.ts";
import { emailIn, noticeIn } from "../data.ts";
import type { Payload } from "../payload.ts";

type Value = string | number | null | undefined;
type Fields = Readonly<Record<string, Value>>;

interface AuditData {
  readonly action: string;
  readonly actor: string;
  readonly via: string;
  readonly target: string | null;
  readonly ip: string | null;
  readonly details: object;
}

/** The dictionary's limit for `msg` and the user names. */
const MAX_VALUE = 1023;

const names: Readonly<Record<string, string>> = {
  "email.received": "Email received",
  "threat.detected": "Threat detected",
  "pattern.detected": "Pattern detected",
  "system.warning": "System warning",
  audit: "Audit log entry",
};

const isGiven = (value: Value): value is string | number => value !== null && value !== undefined && value !== "";
const custom = (key: string, label: string, value: Value): Fields =>
  isGiven(value) ? { [`${key}Label`]: label, [key]: value } : {};
/** `src` takes IPv4 only. */
const source = (ip: string | null): Fields =>
  ip && isIPv6(ip) ? custom("c6a2", "Source IPv6 Address", ip) : { src: ip };

function describe(payload: Payload): [severity: number, fields: Fields] {
  const email = emailIn(payload);
  if (email) {
    const fields = {
      cat: email.threat_type,
      ...source(email.source_ip),
      spt: email.source_port,
      suser: email.from,
      duser: email.recipients.join(","),
      in: email.size,
      ...custom("cn1", "threatScore", email.threat_score),
      ...custom("cs1", "emailId", email.id),
      ...custom("cs2", "honeypotId", email.honeypot_id),
      ...custom("cs3", "campaignId", email.campaign_id),
      ...custom("cs4", "country", email.country),
      msg: email.subject,
    };
    return [Math.floor(email.threat_score / 10), fields];
  }
  if (payload.type === "audit") {
    const { action, actor, via, target, ip, details } = JSON.parse(payload.data) as AuditData;
    const more = { ...custom("cs5", "target", target), ...custom("cs6", "via", via) };
    return [3, { act: action, ...source(ip), suser: actor, ...more, msg: JSON.stringify(details) }];
  }
  const { kind, summary, honeypot_id, campaign_id } = noticeIn(payload);
  const about = { ...custom("cs2", "honeypotId", honeypot_id), ...custom("cs3", "campaignId", campaign_id) };
  return [payload.type === "system.warning" || kind === "leak" ? 7 : 5, { cat: kind, ...about, msg: summary }];
}

function escaped(text: string): string {
  return text
    .replace(/[\\=]/g, "\\$&")
    .replaceAll("\n", "\\n")
    .replaceAll("\r", "\\r")
    .replace(/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu, " ");
}

/** No value is longer than `longest` characters. */
export function cefOf(payload: Payload, longest: number): string {
  const [severity, fields] = describe(payload);
  const clip = (value: string | number) => String(value).slice(0, Math.min(longest, MAX_VALUE));
  const extension = Object.entries<Value>({ rt: payload.time, externalId: payload.id, ...fields }).flatMap(
    ([key, value]) => (isGiven(value) ? `${key}=${escaped(clip(value))}` : []),
  );
  return ["CEF:0", "Sundew", "Sundew", version, payload.type, names[payload.type], severity, extension.join(" ")].join(
    "|",
  );
}
