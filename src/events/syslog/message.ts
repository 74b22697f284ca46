// An event as an RFC 5424 message. It is always one line, and never so long that a server would cut or split it.
import { hostname } from "node:os";
import type { Settings } from "../../config/settings.ts";
import { isoTime } from "../../http/shapes.ts";
import { emailIn } from "../data.ts";
import { jsonOf, type Payload } from "../payload.ts";
import { cefOf } from "./cef.ts";

/** What RFC 5426 §3.2 asks receivers to take, and what rsyslog takes by default. */
const MAX_BYTES = { datagram: 2048, stream: 8000 };
/** The longest text that a field may hold, tried in turn until the message fits. */
const CUTS = [Number.POSITIVE_INFINITY, 500, 120, 32];

/** RFC 5424 §6.2.1. Nothing here is an emergency: the lowest three wake people, or write to every terminal. */
const levels = { error: 3, warning: 4, notice: 5, info: 6 };

function levelOf(payload: Payload): number {
  if (payload.type === "system.warning") return levels.error;
  if (payload.type === "email.received") return levels.info;
  const score = emailIn(payload)?.threat_score ?? 0;
  return payload.type === "pattern.detected" || score >= 75 ? levels.warning : levels.notice;
}

/** In ASCII, since UTF-8 would need the byte order mark of §6.4, which JSON parsers refuse. */
function jsonWithin(payload: Payload, longest: number): string {
  const cut = (_: string, value: unknown) =>
    typeof value === "string"
      ? value.slice(0, longest).replace(/\p{Cs}/gu, "")
      : Array.isArray(value)
        ? value.slice(0, longest / 32)
        : value;
  const data = Number.isFinite(longest)
    ? JSON.stringify({ ...JSON.parse(payload.data, cut), truncated: true })
    : payload.data;
  return jsonOf({ ...payload, data }).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function syslogFormatter({ syslog, smtp }: Settings): (payload: Payload) => string {
  const host = (smtp.hostname ?? hostname()).replace(/[^!-~]/g, "") || "-";
  const maxBytes = syslog.url?.toLowerCase().startsWith("udp:") ? MAX_BYTES.datagram : MAX_BYTES.stream;
  const bodyOf = syslog.format === "cef" ? cefOf : jsonWithin;
  return (payload) => {
    const priority = syslog.facility * 8 + levelOf(payload);
    const header = `<${priority}>1 ${isoTime(payload.time)} ${host} sundew ${process.pid} ${payload.type} - `;
    for (const longest of CUTS) {
      const message = header + bodyOf(payload, longest);
      if (Buffer.byteLength(message) <= maxBytes) return message;
    }
    // The id is enough to find the rest by.
    const { id } = JSON.parse(payload.data) as { id?: string };
    return (
      header +
      (syslog.format === "cef"
        ? cefOf(payload, 16)
        : jsonOf({ ...payload, data: JSON.stringify({ id, truncated: true }) }))
    );
  };
}
