// Rules on the SMTP session and the DNS facts. Only failures count: anyone can pass SPF, DKIM and DMARC for a domain
// of their own, and a look-up that failed is evidence of nothing. Verdict headers in the message are never read.
import { isPrivateAddress } from "../../config/private-address.ts";
import type { Oddity } from "../../message/envelope.ts";
import type { Facts } from "../facts.ts";
import { isWithin } from "../reading/lookalike.ts";
import type { Reading } from "../reading/reading.ts";
import type { Rule } from "../rule.ts";
import { belongsTo, brandOfHost } from "../tables/brands.ts";

/** A client on a private or loopback address is a relay or a test, so its address says little about the sender. */
export function cameFromInside({ envelope }: Facts): boolean {
  return envelope !== null && isPrivateAddress(envelope.ip);
}

const outsideEnvelope = (facts: Facts) => (cameFromInside(facts) ? null : facts.envelope);
const isEnforced = ({ authentication }: Facts) =>
  authentication.dmarcPolicy === "reject" || authentication.dmarcPolicy === "quarantine";

function noted({ envelope }: Facts, ...oddities: Oddity[]): string | null {
  return (
    oddities
      .filter((oddity) => envelope?.oddities.includes(oddity))
      .join(", ")
      .replaceAll("_", " ") || null
  );
}

function spf({ authentication, envelope }: Facts, result: "fail" | "softfail"): string | null {
  return authentication.spf === result
    ? `${authentication.spfDomain} does not list ${envelope?.ip ?? "the client"}`
    : null;
}

export const transportRules: readonly Rule<Reading>[] = [
  {
    code: "auth_spf_fail",
    category: "spam",
    description: "The envelope sender's domain says that this client may not send its mail.",
    check: ({ facts }) => spf(facts, "fail"),
  },
  {
    code: "auth_spf_softfail",
    category: "spam",
    description: "The envelope sender's domain says that this client probably may not send its mail.",
    check: ({ facts }) => spf(facts, "softfail"),
  },
  {
    code: "auth_dkim_fail",
    category: "spam",
    description: "The message is signed, and no signature verifies.",
    check: ({ facts }) => (facts.authentication.dkim === "fail" ? "dkim=fail" : null),
  },
  {
    code: "auth_dmarc_fail",
    category: "phishing",
    description: "The message fails DMARC, and the From domain asks for no action.",
    check: ({ facts, sender }) => (facts.authentication.dmarc === "fail" && !isEnforced(facts) ? sender.host : null),
  },
  {
    code: "auth_dmarc_reject",
    category: "phishing",
    description: "The message fails DMARC, and the From domain asks for such mail to be rejected or quarantined.",
    check: ({ facts, sender }) =>
      facts.authentication.dmarc === "fail" && isEnforced(facts)
        ? `${sender.host} has p=${facts.authentication.dmarcPolicy}`
        : null,
  },
  {
    code: "auth_forged_sender",
    category: "phishing",
    description: "The From domain is a brand's or a protected one, and neither SPF nor DKIM vouches for it.",
    check({ facts: { authentication }, sender, protection }) {
      const checked =
        authentication.dmarc === "fail" ||
        (authentication.dmarc === "none" && /fail$/.test(authentication.spf) && authentication.dkim !== "unknown");
      return checked && !authentication.aligned && (sender.owner || isWithin(sender.host, protection.domains))
        ? sender.host
        : null;
    },
  },
  {
    code: "auth_none",
    category: "spam",
    description: "The message has no signature, and its sender's domain has no SPF record.",
    check: ({ facts }) =>
      outsideEnvelope(facts) && facts.authentication.spf === "none" && facts.authentication.dkim === "none"
        ? "spf=none, dkim=none"
        : null,
  },
  {
    code: "header_missing",
    category: "spam",
    description: "Mail from the internet has no Message-ID or no readable Date, which every mail program writes.",
    check({ facts, message }) {
      const missing = [message.messageId === null && "no Message-ID", message.sentAt === null && "no Date"];
      return (outsideEnvelope(facts) && missing.filter(Boolean).join(", ")) || null;
    },
  },
  {
    code: "smtp_bad_helo",
    category: "spam",
    description: "The client did not introduce itself with a full host name.",
    check({ facts }) {
      const helo = outsideEnvelope(facts)?.helo;
      const unqualified = helo !== undefined && /^[^.[]*$|^[\d.]+$|\.local(?:domain)?$/i.test(helo);
      return unqualified ? `HELO ${helo}`.trim() : noted(facts, "no_helo", "empty_helo", "invalid_helo");
    },
  },
  {
    code: "smtp_forged_helo",
    category: "spam",
    description: "The client introduced itself as the recipient's domain, a brand or an IP address, and is not that.",
    check({ facts, recipientHosts }) {
      const envelope = outsideEnvelope(facts);
      if (!envelope) return null;
      const helo = envelope.helo.toLowerCase();
      const { status, name } = facts.authentication.reverseDns;
      const brand = brandOfHost(helo);
      const literal = /^\[([\d.]+)\]$/.exec(helo)?.[1];
      const unsupported = status !== "unknown" && facts.authentication.spf !== "pass";
      const posing = recipientHosts.includes(helo) || (brand !== null && !belongsTo(name ?? "", brand));
      return (literal !== undefined && literal !== envelope.ip) || (unsupported && posing)
        ? `HELO ${envelope.helo} from ${envelope.ip}`
        : null;
    },
  },
  {
    code: "smtp_no_reverse_dns",
    category: "spam",
    description: "The client's address has no name, or one that does not lead back to it.",
    check({ facts }) {
      const ip = outsideEnvelope(facts)?.ip;
      const { status, name } = facts.authentication.reverseDns;
      if (ip && status === "unconfirmed") return `${name} does not resolve to ${ip}`;
      return ip && status === "none" ? `${ip} has no PTR record` : null;
    },
  },
  {
    code: "smtp_dynamic_address",
    category: "spam",
    description: "The client's name is that of a home or mobile connection.",
    check({ facts }) {
      const { name } = facts.authentication.reverseDns;
      const dynamic = /(?:^|[.\d-])(?:dyn|dynamic|dhcp|[ax]?dsl|ppp|pppoe|dialup|cable|broadband|cpe|pool)[.\d-]/i;
      return outsideEnvelope(facts) && name && dynamic.test(name) && /\d+[.-]\d+/.test(name) ? name : null;
    },
  },
  {
    code: "smtp_protocol_abuse",
    category: "spam",
    description: "The client broke the SMTP dialogue in a way that mail servers do not.",
    check: ({ facts }) =>
      noted(facts, "early_talker", "improper_pipelining", "auth_attempt", "bare_address", "malformed_address"),
  },
];
