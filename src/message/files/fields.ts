// What Word's formats share: field instructions (ECMA-376 Part 1 §17.16), and references to other files.
import type { Visit } from "./visit.ts";

/**
 * Whether a reference leads out of the user's own organisation. Ordinary documents name the template on their author's
 * disk, file server or SharePoint.
 */
export function isRemote(target: string): boolean {
  const start = target.trim().slice(0, 2000).replaceAll("\\", "/");
  if (/^(?:mhtml|ms-[a-z]+|search-ms|search|script|javascript):/i.test(start)) return true;
  const [, scheme, host = ""] = /^(?:(https?:|ftp:)\/*|(?:file:\/*)?\/\/)([^/]+)/i.exec(start) ?? [];
  if (scheme === undefined) return host.includes(".") && !/\.(?:local|lan|corp|internal)$/i.test(host);
  const hostname = URL.parse(`http://${host}`)?.hostname ?? "";
  return /[.:]/.test(hostname) && !/\.sharepoint\.com$|^d\.docs\.live\.net$/.test(hostname);
}

/** `text` holds field instructions, each at the start of a line or after Word's field mark. */
export function readFields(visit: Visit, text: string): void {
  for (const [, url = ""] of text.matchAll(/HYPERLINK {1,9}"([^"]{1,4000})"/g)) visit.link(url);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: 0x13 opens a field in a binary document
  const dde = /(?:^|[\n\x13]) {0,99}(DDE(?:AUTO)?[ "][ -~]{1,100})/i.exec(text)?.[1];
  if (dde) visit.note("office_dde", dde);
}
