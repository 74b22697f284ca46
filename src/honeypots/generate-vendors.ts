// Reads a list of vendors: a name, and the domains that each sends from.
import { Failure } from "../config/failure.ts";
import { domainOf } from "../message/domains.ts";
import { normaliseDomain, parseHoneypotAddress } from "./address.ts";
import type { Vendor } from "./generate.ts";
import { problemAt, readSheet } from "./sheet.ts";

const MAX_NAME = 200;

const headings = {
  name: [
    "name",
    "names",
    "vendor",
    "vendors",
    "vendorname",
    "company",
    "companyname",
    "supplier",
    "service",
    "givento",
  ],
  domain: [
    "domain",
    "domains",
    "domainname",
    "vendordomain",
    "website",
    "site",
    "url",
    "senderdomain",
    "expectedsenders",
    "expectedsender",
  ],
};

/** A sender as an expected one is written. A web address stands for its site. */
function senderOf(written: string): string | null {
  const text = written.replace(/^'?(?:mailto:|\*?[@.])?/i, "");
  const address = parseHoneypotAddress(text);
  if (address) return `${address.local}@${address.domain}`;
  const domain = normaliseDomain(text.replace(/^https?:\/\//i, "").replace(/[/?#].*/, ""))?.replace(
    /^www\.(?=.+\.)/,
    "",
  );
  return domain && /\.[a-z][a-z\d-]+$/.test(domain) && domainOf(domain).registrable ? domain : null;
}

const sendersIn = (cell: string) => cell.split(/[\s,;|]+/).filter(Boolean);
const looksLikeKey = (cell: string) => cell !== "" && sendersIn(cell).length > 0 && sendersIn(cell).every(senderOf);

/** With no header, the name is what is no domain. Where all are, as in "Booking.com, booking.com", it is the first. */
function unheaded(cells: readonly string[]) {
  const names = cells.filter((cell) => !looksLikeKey(cell));
  return { name: names.join(", ") || cells[0], domain: cells.filter(looksLikeKey).join(" ") };
}

/** Checks every row, and throws with the line of the first that is wrong. */
export async function readVendorSheet(bytes: Buffer): Promise<{ vendors: Vendor[]; notes: readonly string[] }> {
  const { rows, notes } = await readSheet(bytes, { headings, key: "domain", looksLikeKey, unheaded });
  if (rows.length === 0)
    throw new Failure("validation_error", "The list holds no vendor. Each needs a name and a domain.");
  const vendors = rows.map(({ line, cells }) => {
    const refuse = (problem: string) => problemAt(line, `${problem} Nothing was added.`);
    const domains = sendersIn(cells.domain ?? "").map((written) => {
      const sender = senderOf(written);
      if (!sender) throw refuse(`${JSON.stringify(written)} is not a domain.`);
      return sender;
    });
    const name = (cells.name ?? domains[0] ?? "").replace(/[\s\p{Cc}]+/gu, " ").normalize("NFC");
    if (domains.length === 0)
      throw refuse(`${JSON.stringify(name)} has no domain, so even its own mail would be a leak.`);
    if (name.length > MAX_NAME) throw refuse(`the name is longer than ${MAX_NAME} characters.`);
    return { name, domains };
  });
  return { vendors, notes };
}
