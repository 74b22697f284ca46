import { domainOf } from "../../message/domains.ts";
import type { Link } from "../../message/message.ts";
import { isOpenRedirector } from "../../message/redirects.ts";
import { leavesBrand } from "../reading/coherence.ts";
import { type Destination, isUnaccounted, type Standing } from "../reading/destinations.ts";
import { deceptiveUnicode, imitatedDomain } from "../reading/lookalike.ts";
import type { Reading } from "../reading/reading.ts";
import type { Rule } from "../rule.ts";
import { brandOfHost } from "../tables/brands.ts";

/** The first evidence that `examine` gives for one of the links to these hosts. */
function firstLink(destinations: readonly Destination[], examine: (link: Link) => string | null): string | null {
  for (const { links } of destinations) {
    for (const link of links) {
      const evidence = examine(link);
      if (evidence) return evidence;
    }
  }
  return null;
}

function firstHost({ destinations }: Reading, examine: (destination: Destination) => string | null): string | null {
  return destinations.map(examine).find(Boolean) ?? null;
}

/** One such link among a newsletter's dozens, or in a thread, means nothing. */
function prominent(reading: Reading, matches: (destination: Destination) => boolean): string | null {
  const { destinations, coherence } = reading;
  if (coherence === "consistent" || coherence === "conversation" || destinations.length > 6) return null;
  return destinations.find(matches)?.links[0].target ?? null;
}

const standing = (wanted: Standing) => (destination: Destination) => destination.standing === wanted;

/** The host that a link's text shows, when the text is nothing but an address. */
function shownHost(text: string): string | null {
  const [, scheme, host] = /^(https?:\/\/|www\.)?((?:[a-z\d-]+\.)+[a-z]{2,})(?:[/?#:]\S*)?$/i.exec(text) ?? [];
  const lower = host?.toLowerCase();
  return lower && (scheme ? domainOf(lower).listed : brandOfHost(lower)) ? lower : null;
}

function encodings(address: string): string[] {
  return [
    address,
    encodeURIComponent(address.toWellFormed()),
    Buffer.from(address).toString("base64").replace(/=+$/, ""),
  ];
}

export const linkRules: readonly Rule<Reading>[] = [
  {
    code: "link_text_mismatch",
    category: "phishing",
    description: "A link shows one address and leads to another, which is not a click tracker.",
    check({ destinations, coherence, sender }) {
      const disguised = sender.falseBrand !== null || coherence === "suspect";
      const candidates = destinations.filter(
        (each) => isUnaccounted(each) || (disguised && each.standing !== "common"),
      );
      return firstLink(candidates, ({ text, source, host, url }) => {
        const shown = source === "html" ? shownHost(text) : null;
        if (!shown || domainOf(shown).label === domainOf(host).label || url.includes(shown, host.length + 9))
          return null;
        return coherence === "consistent" && !brandOfHost(shown) ? null : `${text} leads to ${host}`;
      });
    },
  },
  {
    code: "link_leaves_brand",
    category: "phishing",
    description: "The From address is a brand's, and every link leads somewhere else.",
    check: ({ sender, destinations }) =>
      leavesBrand(sender, destinations) ? `${sender.host} links to ${destinations[0]?.host}` : null,
  },
  {
    code: "link_false_subdomain",
    category: "phishing",
    description: "A link's host starts with what looks like a whole domain, such as bank.com.other.example.",
    check: ({ destinations }) =>
      destinations.find(
        ({ host, standing }) =>
          standing === "foreign" && /[a-z]{3}\.(?:com|co\.jp|co\.uk|com\.br|jp)(?:\.|$)/.test(domainOf(host).subdomain),
      )?.host ?? null,
  },
  {
    code: "link_bait_domain",
    category: "phishing",
    description: "A link's domain is named to look like a place to sign in, such as secure-bank.example.",
    check: ({ destinations }) => destinations.find(({ bait, imitates }) => bait && !imitates)?.host ?? null,
  },
  {
    code: "link_open_redirect",
    category: "phishing",
    description: "A link passes through a well-known site's redirector on its way to somewhere else.",
    check: ({ destinations, coherence }) =>
      firstLink(coherence === "conversation" ? [] : destinations.filter(isUnaccounted), ({ url, target, host }) => {
        const first = url === target ? null : URL.parse(url)?.hostname;
        return first && isOpenRedirector(first) ? `${first} redirects to ${host}` : null;
      }),
  },
  {
    code: "link_shortener",
    category: "spam",
    description: "A link's destination is hidden behind a shortener.",
    check: (reading) => prominent(reading, standing("shortener")),
  },
  {
    code: "link_free_hosting",
    category: "spam",
    description: "A link leads to a page on free or anonymous hosting.",
    check: (reading) => prominent(reading, standing("hosting")),
  },
  {
    code: "link_ipfs",
    category: "phishing",
    description: "A link leads to IPFS or a like network, where a page cannot be taken down.",
    check: ({ destinations }) => destinations.find(standing("ipfs"))?.links[0].target ?? null,
  },
  {
    code: "link_numeric_host",
    category: "phishing",
    description: "A link leads to a public IP address, in any notation.",
    check: ({ destinations }) => destinations.find(standing("numeric"))?.links[0].target ?? null,
  },
  {
    code: "link_abused_suffix",
    category: "spam",
    description: "A link's domain has a suffix that is much used for throwaway domains.",
    check: (reading) => prominent(reading, ({ abusedSuffix, standing }) => abusedSuffix && standing !== "own"),
  },
  {
    code: "link_user_info",
    category: "phishing",
    description: "A link puts a false host name before an @, which browsers ignore.",
    check: ({ destinations }) =>
      firstLink(destinations.filter(isUnaccounted), ({ target, host }) => {
        const user = /^https?:\/\/([^/?#@]+)@/i.exec(target)?.[1];
        return user && (/\.[a-z]{2}/i.test(user) || user.length > 40)
          ? `${target.slice(0, 120)} leads to ${host}`
          : null;
      }),
  },
  {
    code: "link_recipient_address",
    category: "phishing",
    description: "A link to an unrelated site carries the recipient's address, as pages that ask for a password do.",
    check({ destinations, recipients, coherence }) {
      const unaccounted = destinations.filter(isUnaccounted);
      if (unaccounted.length === 0 || coherence === "conversation") return null;
      const forms = recipients.flatMap(encodings);
      return firstLink(unaccounted, ({ target, text }) =>
        forms.some((form) => target.includes(form)) &&
        !/unsub|opt.?out|remove|preference|abmeld|profile|listinfo/i.test(target + text)
          ? target
          : null,
      );
    },
  },
  {
    code: "link_lookalike_domain",
    category: "phishing",
    description: "A link's domain imitates a well-known brand.",
    check: (reading) => firstHost(reading, ({ host, imitates }) => imitates && `${host} imitates ${imitates}`),
  },
  {
    code: "link_protected_lookalike",
    category: "phishing",
    description: "A link's domain imitates one of `scoring.protected_domains`.",
    check: (reading) =>
      firstHost(reading, ({ host, standing }) => {
        const domain =
          standing === "common" || standing === "tracker" ? null : imitatedDomain(host, reading.protection.domains);
        return domain && `${host} imitates ${domain}`;
      }),
  },
  {
    code: "link_mixed_script_domain",
    category: "phishing",
    description: "A link's domain uses foreign letters that look like Latin ones.",
    check: (reading) =>
      firstHost(reading, ({ host }) => {
        const unicode = deceptiveUnicode(host);
        return unicode && `${host} reads as ${unicode}`;
      }),
  },
  {
    code: "link_password_form",
    category: "phishing",
    description: "The message itself holds a form that asks for a password.",
    check({ message }) {
      if (!message.markup?.passwordField) return null;
      const form = message.links.find(({ source }) => source === "form");
      return form ? `the form is sent to ${form.host}` : "a password field";
    },
  },
];
