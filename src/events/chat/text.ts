// Makes text from mail fit for a channel, which has more readers than the console and keeps what it is told.
import { matchRecipient } from "../../honeypots/match.ts";
import { defang } from "../../message/defang.ts";
import type { Reader } from "../../store/connection.ts";

const MAX_READ = 1000;
const MAX_SHOWN = 200;
// "=" stands for "@" in a return path that names its recipient.
const ADDRESS_OR_DOMAIN = /([\p{L}\p{N}._+*'%-]{1,64}(?:[@=]|%40))?([\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63})+)/gu;

/** One short line, with honeypot addresses masked and nothing to click. Each format escapes it further. */
export function harmless(reader: Reader, text: string): string {
  const line = text
    .slice(0, MAX_READ)
    .replace(/[\p{Cf}\p{Cs}]/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  const masked = line.replace(ADDRESS_OR_DOMAIN, (all, local: string | undefined, domain: string) =>
    isHoneypotDomain(reader, domain) ? mask(local ? `${local}@${domain}` : domain) : all,
  );
  const characters = [...defang(masked)];
  return characters.length > MAX_SHOWN ? `${characters.slice(0, MAX_SHOWN - 1).join("")}…` : characters.join("");
}

/** Enough for the admin to know it by: `billing@trap.example` becomes `b•••@t•••`. */
export function mask(addressOrDomain: string): string {
  const parts = addressOrDomain.split("@").filter(Boolean);
  return parts.map(([first]) => `${first}•••`).join("@");
}

/** Also for a host under one, such as its MX. */
function isHoneypotDomain(reader: Reader, domain: string): boolean {
  const labels = domain.split(".");
  return labels.some((_, from) => matchRecipient(reader, `x@${labels.slice(from).join(".")}`).kind !== "foreign");
}
