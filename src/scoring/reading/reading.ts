// What the rules and the model both need to know about a message, worked out once.
import { domainOf, hostOfAddress } from "../../message/domains.ts";
import { headerValue } from "../../message/headers.ts";
import type { Message } from "../../message/message.ts";
import type { Facts } from "../facts.ts";
import type { RuleInput } from "../rule.ts";
import { type Brand, findBrands } from "../tables/brands.ts";
import { isFreeMail } from "../tables/hosts.ts";
import { findTopics, type Topic } from "../tables/lexicon.ts";
import { type Coherence, coherenceOf, namesItself } from "./coherence.ts";
import { type Destination, readDestinations } from "./destinations.ts";
import { type Prose, readProse } from "./prose.ts";
import { readSender, type Sender } from "./sender.ts";

/** What the admin has asked to have protected: domains in lower-case ASCII, and names folded. */
export interface Protection {
  readonly domains: readonly string[];
  readonly names: readonly string[];
}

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
  /** A brand that the subject, the opening or a short text names. */
  readonly mentionedBrand: Brand | null;
  /** Has In-Reply-To or References. */
  readonly threaded: boolean;
  readonly quotes: boolean;
  /** The text uses the name in the sender's domain. */
  readonly selfNamed: boolean;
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

/** Named in signatures and small print, by mail that is not about them. */
const EVERYWHERE = /^(?:Facebook|LinkedIn|WhatsApp|TikTok|Microsoft|Avast|Adobe)$/;

const TOLD_AS_A_BRAND: readonly Topic[] = ["billing", "callback", "phone", "parcel", "verify", "lockout", "prize"];

function mentionedBrand({ folded, foldedSubject, length }: Prose, topics: Reading["topics"]): Brand | null {
  const named = (text: string) =>
    findBrands(text)
      .filter(({ value }) => !value.ambiguous || /^(?:Amazon|Apple|Norton)$/.test(value.brand.name))
      .map(({ value }) => value.brand);
  const [leading] = named(folded.slice(0, foldedSubject.length + 250));
  if (leading || length > 1500 || !TOLD_AS_A_BRAND.some((topic) => topics.has(topic))) return leading ?? null;
  return named(folded.replace(/0(?=[a-z])/g, "o")).find(({ name }) => !EVERYWHERE.test(name)) ?? null;
}

export function read(message: Message, facts: Facts, protection: Protection): Reading {
  const sender = readSender(message);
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
  const topics = topicsIn([sender.foldedName, prose.folded.slice(1)].join(""));
  const selfNamed = namesItself(sender, prose);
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
    topics,
    mentionedBrand: mentionedBrand(prose, topics),
    threaded,
    quotes,
    selfNamed,
    coherence: coherenceOf(sender, destinations, selfNamed, threaded && quotes),
  };
}
