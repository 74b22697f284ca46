import type { Header } from "./message.ts";

/**
 * The header fields that start within the first `limit` bytes, unfolded but not decoded, with names in lower case.
 * For those who need a field or two before the message is parsed. `whole` is false if the header goes on past the limit.
 */
export function rawHeaders(raw: Buffer, limit: number): { headers: Header[]; whole: boolean } {
  const start = raw.subarray(0, limit);
  const crlf = start.indexOf("\n\r\n");
  const lf = start.subarray(0, crlf < 0 ? undefined : crlf).indexOf("\n\n");
  const end = lf < 0 ? crlf : lf;
  const headers = start
    .toString("utf8", 0, end < 0 ? undefined : end)
    .split(/\n(?![ \t])/)
    .flatMap((field) => {
      const colon = field.indexOf(":");
      if (colon < 0) return [];
      const value = field.slice(colon + 1).replace(/\s+/g, " ");
      return { name: field.slice(0, colon).trim().toLowerCase(), value: value.trim() };
    });
  return { headers, whole: end >= 0 || raw.length <= limit };
}
