// Makes text from mail fit for a channel, which has more readers than the console and keeps what it is told.
import { createMasker } from "../../honeypots/masking.ts";
import { defang } from "../../message/defang.ts";
import type { Reader } from "../../store/connection.ts";

const MAX_READ = 2000;
const MAX_SHOWN = 200;

/** One short line, with honeypot addresses masked and nothing to click. Each format escapes it further. */
export function harmless(reader: Reader, text: string): string {
  const line = text
    .replace(/[\p{Cf}\p{Cs}]/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return clip(defang(createMasker(reader).mask(clip(line, MAX_READ))), MAX_SHOWN);
}

function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, "")}…` : text;
}

/** Enough for the admin to know it by: `billing@trap.example` becomes `b•••@t•••`. */
export function hintAt(address: string): string {
  return address
    .split("@", 2)
    .map((part) => `${/[\p{L}\p{N}]/u.exec(part)?.[0] ?? ""}•••`)
    .join("@");
}
