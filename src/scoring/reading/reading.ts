// What the rules and the model both need to know about a message, worked out once.
import { domainOf, hostOfAddress } from "../../message/domains.ts";
import { headerValue } from "../../message/headers.ts";
import type { Message } from "../../message/message.ts";
import type { Facts } from "../facts.ts";
import type { RuleInput } from "../rule.ts";
import { type Brand, findBrands } from "../tables/brands.ts";
import { isFreeMail } from "../tables/hosts.ts";
import { findTopics, type Topic } from "../tables/lexicon.ts";
import { GENERATED } from "../text/randomness.ts";
import { type Destination, isUnaccounted, readDestinations } from "./destinations.ts";
import { type Prose, readProse } from "./prose.ts";
import { readSender, type Sender } from "./sender.ts";

/** What the admin has asked to have protected: domains in lower-case ASCII, and names folded. */
export interface Protection {
  readonly domains: readonly string[];
  readonly names: readonly string[];
}

/**
 * A real alert and its forgery say the same words. They differ in whether the name, the address and the links agree.
 * `consistent`: they do. `suspect`: one of them is false or of a throwaway kind. `conversation`: a reply in a thread.
 */
export type Coherence = "consistent" | "conversation" | "plain" | "suspect";

export interface Reading extends RuleInput {
  readonly protection: Protection;
  readonly sender: Sender;
  /** In lower case. */
  readonly recipients: readonly string[];
  /** The recipients' domains, other than free ones. */
  readonly recipientHosts: readonly string[];
  readonly prose: Prose;
  readonly destinations: readonly Destination[];
  /** The distinct phrases found for each topic of the lexicon. */
  readonly topics: ReadonlyMap<Topic, readonly string[]>;
  /** A brand that the subject or the opening names. */
  readonly mentionedBrand: Brand | null;
  /** Has In-Reply-To or References. */
  readonly threaded: boolean;
  readonly quotes: boolean;
  readonly coherence: Coherence;
}

function topicsIn(folded: string): Map<Topic, string[]> {
  const topics = new Map<Topic, string[]>();
  for (const { value, text } of findTopics(folded)) {
    const phrases = topics.get(value);
    if (!phrases) topics.set(value, [text]);
    else if (!phrases.some((phrase) => phrase.includes(text) || text.includes(phrase))) phrases.push(text);
  }
  return topics;
}

function coherenceOf(sender: Sender, destinations: readonly Destination[], inThread: boolean): Coherence {
  if (sender.falseBrand?.plain || sender.imitates || sender.randomness >= GENERATED) return "suspect";
  if (inThread) return "conversation";
  const count = (some: readonly Destination[]) => some.reduce((sum, { links }) => sum + links.length, 0);
  const unaccounted = destinations.filter(isUnaccounted);
  const risky = unaccounted.filter(
    (each) =>
      (each.standing !== "foreign" && each.standing !== "chat") || each.abusedSuffix || each.randomness >= GENERATED,
  );
  const all = count(destinations);
  if (sender.abusedSuffix && sender.nameFit !== "domain") return "suspect";
  if (destinations.some(({ imitates }) => imitates) || count(risky) * 4 > all) return "suspect";
  const named = sender.known || sender.nameFit === "domain";
  const owned = destinations.some(({ standing }) => standing === "own");
  if (sender.free || sender.falseBrand || sender.abusedSuffix) return "plain";
  if (named && (owned || unaccounted.length === 0) && (all > 0 || sender.known))
    return count(unaccounted) * 3 <= all ? "consistent" : "plain";
  return sender.nameFit === "none" && owned && unaccounted.length === 0 ? "consistent" : "plain";
}

export function read(message: Message, facts: Facts, protection: Protection): Reading {
  const sender = readSender(message.from);
  const addressed = [
    ...(facts.envelope?.recipients.slice(0, 3) ?? []),
    ...message.to.slice(0, 3).map(({ address }) => address),
  ];
  const recipients = [...new Set(addressed.map((address) => address.toLowerCase()))].filter((address) =>
    /^[^@]{1,64}@.{3,253}$/.test(address),
  );
  const recipientHosts = [...new Set(recipients.map(hostOfAddress))].filter(
    (host) => host.includes(".") && !isFreeMail(host) && domainOf(host).registrable !== null,
  );
  const prose = readProse(message, recipients, recipientHosts);
  // The links of an attached message are judged with that message.
  const inner = new Set(message.attached.flatMap((each) => each.links.map(({ url }) => url)));
  const links = message.links.filter(
    ({ url, source }) => !prose.footer.includes(url) && !(source === "file" && inner.has(url)),
  );
  // An address written in the text is often made a link to its own domain.
  const destinations = readDestinations(
    links.filter(({ host, url }) => !recipientHosts.includes(host) || url.length > host.length + 12),
    sender,
  );
  const threaded = Boolean(headerValue(message.headers, "in-reply-to") || headerValue(message.headers, "references"));
  const quotes =
    /^>.*\n>|^(?:From|Von|De) ?: .*\n+(?:Sent|Date|Gesendet|Envoyé|Enviado)| wrote:$/m.test(prose.body) ||
    Boolean(message.markup?.tags.blockquote);
  return {
    message,
    facts,
    protection,
    sender,
    recipients,
    recipientHosts,
    prose,
    destinations,
    topics: topicsIn(sender.foldedName + prose.foldedSubject + prose.foldedBody),
    mentionedBrand:
      findBrands(prose.foldedSubject + prose.foldedBody.slice(0, 250)).find(
        ({ value }) => !value.ambiguous || /^A(?:mazon|pple)$/.test(value.brand.name),
      )?.value.brand ?? null,
    threaded,
    quotes,
    coherence: coherenceOf(sender, destinations, threaded && quotes),
  };
}
