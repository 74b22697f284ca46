// The structure of a message as short statements, which the model weighs and a finding can quote.
// They leave out whatever tells where mail was collected: recipients, dates, receivers' headers and list headers.
import { domainOf, hostOfAddress } from "../../message/domains.ts";
import { headerValue } from "../../message/headers.ts";
import { isUnaccounted } from "../reading/destinations.ts";
import type { Reading } from "../reading/reading.ts";
import { belongsTo } from "../tables/brands.ts";
import { isFreeMail } from "../tables/hosts.ts";
import { randomness } from "../text/randomness.ts";

type Trait = string | false | null | undefined;

/** One statement for each step that the amount reaches, so that near amounts share most of theirs. */
function steps(what: string, amount: number, limits: readonly number[]): string[] {
  return limits.filter((limit) => amount >= limit).map((limit) => `${what} ${limit}+`);
}

function senderTraits({ sender, message, recipients, mentionedBrand }: Reading): Trait[] {
  if (!sender.host) return [];
  const { name, local, domain } = sender;
  const kind = sender.free ? "free" : sender.known ? "well-known" : "other";
  const replyHost = hostOfAddress(message.replyTo[0]?.address ?? "");
  const repliesElsewhere =
    replyHost !== "" &&
    domainOf(replyHost).registrable !== domain.registrable &&
    !recipients.includes(message.replyTo[0]?.address.toLowerCase() ?? "");
  return [
    `${kind} sender`,
    `name fits ${sender.nameFit}, ${kind} sender`,
    kind === "other" && `sender suffix .${domain.suffix}`,
    sender.abusedSuffix && "throwaway sender suffix",
    sender.falseBrand && "brand in the name of an unrelated sender",
    mentionedBrand &&
      (!sender.free && belongsTo(sender.host, mentionedBrand) ? "own brand named" : `brand named by ${kind} sender`),
    domain.shared && "sender on shared hosting",
    kind === "other" && /\d/.test(domain.label) && "digits in sender domain",
    kind === "other" && domain.label.includes("-") && "hyphen in sender domain",
    domain.subdomain.includes(".") && "deep sender subdomain",
    ...steps("random sender domain", sender.randomness, [1, 2, 3]),
    ...steps("random sender subdomain", randomness(domain.subdomain), [2, 3]),
    ...steps("random sender mailbox", /[+=]/.test(local) ? 0 : randomness(local), [2, 4]),
    /\d{2}$/.test(local) && `numbered mailbox, ${kind} sender`,
    /^(?:no|do.?not).?reply/.test(local) && "no-reply mailbox",
    /^(?:info|admin|contact|support|sales|service|office|mail)$/.test(local) && `${local}@ mailbox`,
    /_/.test(name) && "underscore in sender name",
    /[\p{Extended_Pictographic}!*#~]/u.test(name) && "symbols in sender name",
    /^[^a-z]*[A-Z]{4}[^a-z]*$/.test(name) && "sender name in capitals",
    /^(?:mr|mrs|ms|miss|dr|barr|rev|sgt|engr)\b/i.test(name) && "title in sender name",
    repliesElsewhere && (isFreeMail(replyHost) ? "replies to free mail" : "replies to another domain"),
  ];
}

function linkTraits({ destinations, sender }: Reading): Trait[] {
  if (destinations.length === 0) return ["no links"];
  const links = destinations.flatMap((each) => each.links);
  const targets = new Set(links.map(({ target }) => target)).size;
  const unaccounted = destinations.filter(isUnaccounted);
  const few = destinations.length <= 3 ? "few hosts" : "many hosts";
  const doubtful =
    destinations.length > 5
      ? []
      : destinations.filter(
          (each) => isUnaccounted(each) || (each.standing === "own" && !sender.known && sender.nameFit !== "domain"),
        );
  return [
    ...steps("link targets", targets, [2, 4, 8, 16]),
    ...steps("link hosts", destinations.length, [2, 4]),
    links.length >= 3 && links.length >= targets * 2 && "one target behind many links",
    unaccounted.length === destinations.length && "only unrelated links",
    unaccounted.length === 0 && "no unrelated links",
    ...destinations.map(({ standing }) => `${standing} link, ${few}`),
    ...doubtful.flatMap(({ host, standing, links: [link], abusedSuffix, randomness: random }) => {
      const path = link.target.slice(link.target.indexOf("/", 8) + 1 || link.target.length, 300);
      return [
        abusedSuffix && "throwaway link suffix",
        random >= 2 && "random link domain",
        randomness(domainOf(host).subdomain) >= 3 && "random link subdomain",
        link.source === "html" && link.text !== "" && !link.text.includes(".") && `worded ${standing} link`,
        link.source === "text" && `bare ${standing} link`,
        /\.php\b/.test(path) && "link to a PHP script",
        /wp-(?:content|admin|includes)|(?:^|\/)\.\w|cgi-bin/.test(path) && "link into a site's internals",
        /#[\w=/?&%@.-]{12}/.test(path) && link.source === "html" && "data in link fragment",
      ];
    }),
  ];
}

function bodyTraits({ message, prose, threaded, quotes }: Reading): Trait[] {
  const { markup, attachments } = message;
  const { subject } = prose;
  const files = attachments.filter(
    ({ inline, contentType }) => !inline && !/signature|delivery-status/.test(contentType),
  );
  return [
    threaded && (quotes ? "reply that quotes" : "reply header"),
    message.bounce && "automatic reply",
    markup && !message.plainText && "HTML with no plain text",
    ...steps("images", markup?.images ?? 0, [1, 3, 8]),
    ...steps("text length", prose.length, [40, 200, 800, 2500]),
    ...files
      .slice(0, 3)
      .map(({ filename }) => `attached .${/\.(\w{1,5})$/.exec(filename ?? "")?.[1]?.toLowerCase() ?? ""}`),
    files.length > 0 && prose.length < 200 && "attachment with little text",
    /^[^a-z]*[A-Z]{4}[^a-z]*$/.test(subject) && "subject in capitals",
    /!/.test(subject) && "exclamation in subject",
    /[!?.*]{3}|!!/.test(subject) && "repeated punctuation in subject",
    /[a-z]_[a-z]/i.test(subject) && !subject.includes(":") && "underscores in subject",
    /\d:\d\d:\d\d/.test(subject) && "time in subject",
    /[ #-](?=[a-z]*\d)[a-z\d]{6,}\W{0,2}$/i.test(subject) && "code at end of subject",
    /^\[[^\]]*(?:patch|rfc|pull|bug|announce)/i.test(subject) && "developer's subject tag",
    prose.namesRecipient.subject && "addressed by email in subject",
    prose.namesRecipient.body && "addressed by email in text",
    /^undisclosed|^recipients/i.test(headerValue(message.headers, "to") ?? "") && "hidden recipients",
    /^[12]\b/.test(headerValue(message.headers, "x-priority") ?? "") && "high priority",
  ];
}

export function structureOf(reading: Reading): string[] {
  const traits = [
    `${reading.coherence} message`,
    ...senderTraits(reading),
    ...linkTraits(reading),
    ...bodyTraits(reading),
  ];
  return [...new Set(traits.filter((trait) => typeof trait === "string"))];
}

/** The topics, alone and in their setting: "verify" from a consistent sender is not "verify" from a suspect one. */
export function topicsOf({ topics, coherence }: Reading): string[] {
  return [...topics].flatMap(([topic, phrases]) => [
    ...steps(`${topic} phrases`, phrases.length, [1, 2, 4]),
    `${topic} phrases, ${coherence}`,
  ]);
}

/** Who sent it and where it points. Only what the admin teaches gives these any weight. */
export function identitiesOf({ sender, destinations }: Reading): string[] {
  const domains = destinations
    .filter(({ standing }) => standing === "own" || standing === "foreign")
    .map(({ links }) => `links to ${links[0].domain}`);
  const from = sender.host
    ? [`from ${sender.address.toLowerCase()}`, `from ${sender.free ? sender.local : sender.domain.registrable}`]
    : [];
  return [...from, ...domains.slice(0, 3)];
}
