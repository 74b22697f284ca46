// Phishing links often pass the recipient's address to the page. Such a link differs for each honeypot and can't be
// shared, while the page that it leads to is one and can. This is the quick test for the usual forms; whatever it
// misses is kept off the feeds by masking.ts.

let recent = { domain: "", signs: [] as readonly string[] };

/** What any address in the domain holds when it is plain, URL-encoded, hex, or base64 at each alignment. */
function signsOf(domain: string): readonly string[] {
  if (recent.domain !== domain) {
    const hex = Buffer.from(`@${domain}`).toString("hex");
    const base64 = [0, 1, 2].map((skip) => {
      const rest = Buffer.from(`@${domain}`).subarray(skip);
      return rest.toString("base64", 0, rest.length - (rest.length % 3));
    });
    recent = { domain, signs: [`@${domain}`, `%40${domain}`, hex, hex.toUpperCase(), ...base64] };
  }
  return recent.signs;
}

/** The URL without the query parameters that hold an address in the domain. */
export function withoutRecipient(url: string, domain: string): string {
  const start = url.indexOf("?") + 1;
  if (start === 0 || domain.length < 4) return url;
  const holds = (text: string) => signsOf(domain).some((sign) => text.includes(sign));
  const query = url.slice(start);
  if (!holds(query)) return url;
  const kept = query.split("&").filter((parameter) => !holds(parameter));
  return url.slice(0, start - Number(kept.length === 0)) + kept.join("&");
}
