// The traps of Fernhollow, a firm that does not exist. RFC 2606 keeps .example from ever being registered.
import type { NewHoneypot } from "../honeypots/shapes.ts";

export const FIRM = "fernhollow.example";
export const CATCH_ALL = "fernhollow-mills.example";
export const LEAKY = "shop-kestrel-7h2@mail.fernhollow.example";
export const SOUND = "bank-alder-q41@mail.fernhollow.example";
export const PENDING = `careers@${FIRM}`;

const trap = (local: string, category: string, priority: string, tags: string[], description: string): NewHoneypot => ({
  email_address: `${local}@${FIRM}`,
  purpose: "monitoring",
  category,
  priority,
  tags,
  description,
});

export const demoHoneypots: readonly NewHoneypot[] = [
  trap("info", "general", "low", ["web"], "In the footer of the old web site"),
  trap("sales", "general", "medium", ["web", "directory"], "Listed in a trade directory"),
  trap("press", "general", "low", ["web"], "In a press release"),
  trap("accounts.payable", "finance", "critical", ["finance"], "Hidden in the supplier page's source"),
  trap("payroll", "finance", "high", ["finance"], "Never published: whoever writes here has guessed it"),
  { ...trap("helpdesk", "it", "high", ["it"], "In a forum post"), alerts: { threat_threshold: 75 } },
  trap("odile.varnholt", "people", "medium", ["persona"], "An invented buyer, on a conference list"),
  trap("tamsin.quillfeather", "people", "high", ["persona", "finance"], "An invented controller"),
  trap("ruvo.ashgrove", "people", "medium", ["persona", "it"], "An invented developer, in a public commit"),
  { ...trap("careers", "general", "low", ["web"], "On trial: it may still get real applications"), status: "pending" },
  { ...trap("events", "general", "low", [], "Paused while the address is reviewed"), status: "suspended" },
  { ...trap("fax", "general", "low", [], "Retired"), status: "inactive" },
  {
    email_address: `*@${CATCH_ALL}`,
    purpose: "spam-trap",
    description: "Every address of a domain that the firm stopped using",
    priority: "low",
    tags: ["retired-domain"],
    alerts: { enabled: false },
  },
  {
    email_address: LEAKY,
    purpose: "leak-detection",
    given_to: "Kestrel & Pine Outfitters",
    expected_senders: ["kestrelpine.example"],
    priority: "high",
    tags: ["vendor"],
  },
  {
    email_address: SOUND,
    purpose: "leak-detection",
    given_to: "Alderbrook Savings",
    expected_senders: ["alderbrook.example"],
    priority: "high",
    tags: ["vendor", "finance"],
  },
];

const at = (...locals: string[]) => locals.map((local) => `${local}@${FIRM}`);

/** Whom a sender writes to. An address that stands twice gets twice the mail. */
export const audiences = {
  finance: at("accounts.payable", "accounts.payable", "payroll", "tamsin.quillfeather"),
  staff: at("odile.varnholt", "tamsin.quillfeather", "ruvo.ashgrove", "helpdesk", "info"),
  scraped: [
    ...at("info", "info", "info", "sales", "sales", "press", "odile.varnholt", "ruvo.ashgrove", "careers"),
    ...["office", "orders", "contact", "webmaster"].map((local) => `${local}@${CATCH_ALL}`),
  ],
  guessed:
    "admin billing ceo cfo contact director finance hello hr invoices it jobs legal mail manager marketing office orders owner purchasing reception root service support team"
      .split(" ")
      .map((local) => `${local}@${CATCH_ALL}`),
};
