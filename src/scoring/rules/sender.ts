import { domainOf, hostOfAddress } from "../../message/domains.ts";
import { headerValue, headerValues } from "../../message/headers.ts";
import { isUnsignedBrand } from "../reading/coherence.ts";
import { deceptiveUnicode, imitatedDomain, isWithin } from "../reading/lookalike.ts";
import type { Reading } from "../reading/reading.ts";
import type { Rule } from "../rule.ts";
import { isFreeMail } from "../tables/hosts.ts";
import { GENERATED } from "../text/randomness.ts";

const mailbox = ({ sender }: Reading) => `${sender.name} <${sender.address}>`.trim();

/** RFC 5322 §3.6 allows one of each. With two, a filter and a mail program may each believe a different one. */
const SINGLE_HEADERS = ["from", "subject", "content-type"];

export const senderRules: readonly Rule<Reading>[] = [
  {
    code: "sender_brand_name",
    category: "phishing",
    description: "The sender's name is a well-known brand, and the address is not one of that brand's.",
    check: (reading) =>
      reading.sender.falseBrand?.plain ? `${mailbox(reading)} is not ${reading.sender.falseBrand.brand.name}` : null,
  },
  {
    code: "sender_unsigned_brand",
    category: "phishing",
    description: "The From address is a brand's, and the message carries no DKIM signature in that brand's name.",
    check: ({ sender, coherence, message, facts }) =>
      coherence === "suspect" && isUnsignedBrand(sender) && !message.bounce && !facts.authentication.aligned
        ? sender.address
        : null,
  },
  {
    code: "sender_lookalike_domain",
    category: "phishing",
    description: "The sender's domain imitates a well-known brand.",
    check: ({ sender }) => sender.imitates && `${sender.host} imitates ${sender.imitates}`,
  },
  {
    code: "sender_mixed_script_domain",
    category: "phishing",
    description: "The sender's domain uses foreign letters that look like Latin ones.",
    check({ sender }) {
      const unicode = deceptiveUnicode(sender.host);
      return unicode && `${sender.host} reads as ${unicode}`;
    },
  },
  {
    code: "sender_protected_lookalike",
    category: "phishing",
    description: "The From or Reply-To domain imitates one of `scoring.protected_domains`.",
    check({ sender, message, protection }) {
      for (const host of [sender.host, hostOfAddress(message.replyTo[0]?.address ?? "")]) {
        const domain = imitatedDomain(host, protection.domains);
        if (domain) return `${host} imitates ${domain}`;
      }
      return null;
    },
  },
  {
    code: "sender_colleague_name",
    category: "phishing",
    description: "An outside address carries one of `scoring.protected_names`, or a protected domain, as its name.",
    check(reading) {
      const { sender, protection } = reading;
      if (isWithin(sender.host, protection.domains) || / via /.test(sender.foldedName)) return null;
      const colleague = protection.names.some((name) =>
        name
          .trim()
          .split(" ")
          .every((word) => sender.foldedName.includes(` ${word} `)),
      );
      const organisation = protection.domains.some((domain) => {
        const { label } = domainOf(domain);
        const staff = sender.free && label.length >= 4 && sender.foldedName.includes(` ${label} `);
        return staff || sender.name.toLowerCase().includes(domain);
      });
      return colleague || organisation ? mailbox(reading) : null;
    },
  },
  {
    code: "sender_poses_as_your_domain",
    category: "phishing",
    description: "An outside address carries the recipient's own domain as its name.",
    check(reading) {
      const { sender, recipientHosts } = reading;
      const name = sender.name.toLowerCase();
      const posed = recipientHosts.some(
        (host) => name.includes(host) && domainOf(host).registrable !== sender.domain.registrable,
      );
      return posed && sender.host ? mailbox(reading) : null;
    },
  },
  {
    code: "sender_address_in_name",
    category: "phishing",
    description: "The sender's name is an address at a different domain from the real one.",
    check(reading) {
      const { sender, recipientHosts } = reading;
      const shown = /@([\w-]+(?:\.[\w-]+)+)/.exec(sender.name)?.[1]?.toLowerCase();
      if (!shown || !sender.host || recipientHosts.includes(shown) || / via /.test(sender.foldedName)) return null;
      return domainOf(shown).listed && domainOf(shown).label !== sender.domain.label ? mailbox(reading) : null;
    },
  },
  {
    code: "sender_random_domain",
    category: "spam",
    description: "The sender's domain looks machine-generated.",
    check: ({ sender }) => (sender.randomness >= GENERATED ? sender.host : null),
  },
  {
    code: "sender_abused_suffix",
    category: "spam",
    description: "The sender's domain has a suffix that is much used for throwaway domains.",
    check: ({ sender }) => (sender.abusedSuffix ? sender.host : null),
  },
  {
    code: "sender_malformed",
    category: "spam",
    description: "The From header holds more than one mailbox, or an address whose domain cannot exist.",
    check({ message, sender }) {
      const written = headerValue(message.headers, "from")?.slice(0, 500) ?? "";
      const several = /<[^<>]*>[^<>]*<[^<>]*>|,[\s_.q]*</.test(written.replace(/"[^"]*"/g, "q"));
      const reserved = /(?:^|\.)(?:test|example|invalid|local|localhost|localdomain|lan|internal)$/.test(sender.host);
      const impossible = sender.name !== "" && sender.host !== "" && !sender.domain.listed && !reserved;
      return !message.bounce && (several || impossible) ? written : null;
    },
  },
  {
    code: "sender_diverted_reply",
    category: "spam",
    description: "Replies go to a free mailbox that is not the sender's.",
    check({ message, sender, recipients }) {
      const diverted = message.replyTo.slice(0, 5).find(({ address }) => {
        const lower = address.toLowerCase();
        return (
          isFreeMail(hostOfAddress(lower)) && lower !== sender.address.toLowerCase() && !recipients.includes(lower)
        );
      });
      // Lists and platforms send under their own address, and pass replies on to the author.
      const relayed =
        sender.known ||
        / via /.test(sender.foldedName) ||
        (recipients.includes(sender.address.toLowerCase()) && headerValue(message.headers, "list-post") !== null);
      return diverted && sender.host && !relayed ? `from ${sender.address}, replies to ${diverted.address}` : null;
    },
  },
  {
    code: "sender_invented_reply",
    category: "spam",
    description: "The subject claims to be a reply, and no header refers to an earlier message.",
    check: ({ prose, threaded, message }) =>
      /^\W{0,4}(?:re|aw|res)\s?:/i.test(prose.subject) && !threaded && !message.bounce ? prose.subject : null,
  },
  {
    code: "header_duplicate",
    category: "phishing",
    description: "A header that may occur once occurs twice.",
    check({ message }) {
      const name = SINGLE_HEADERS.find((each) => headerValues(message.headers, each).length > 1);
      return name
        ? headerValues(message.headers, name)
            .slice(0, 2)
            .map((value) => `${name}: ${value.slice(0, 90)}`)
            .join("; ")
        : null;
    },
  },
];
