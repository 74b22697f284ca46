// The structure of a message as short statements, which the model weighs and a finding can quote.
// They leave out whatever tells where mail was collected: recipients, dates, receivers' headers and list headers.
import { domainOf, hostOfAddress } from "../../message/domains.ts";
import { headerValue } from "../../message/headers.ts";
import { isUnaccounted } from "../reading/destinations.ts";
import type { Reading } from "../reading/reading.ts";
import { spellsName } from "../reading/sender.ts";
import { belongsTo } from "../tables/brands.ts";
import { isFreeMail } from "../tables/hosts.ts";
import { randomness } from "../text/randomness.ts";

type Trait = string | false | null | undefined;

/** One statement for each step that the amount reaches, so that near amounts share most of theirs. */
function steps(what: string, amount: number, limits: readonly number[]): string[] {
  const reached: string[] = [];
  for (const limit of limits) if (amount >= limit) reached.push(`${what} ${limit}+`);
  return reached;
}

const NAME_FITS = {
  none: "no name",
  domain: "name matches domain",
  local: "name matches mailbox",
  role: "name is only a role",
  unrelated: "name matches nothing in the address",
};

function senderTraits({ sender, message, recipients, mentionedBrand, selfNamed, destinations }: Reading): Trait[] {
  if (!sender.host) return [];
  const { name, local, domain } = sender;
  const kind = sender.free ? "free-mail" : sender.known ? "well-known" : sender.platform ? "platform" : "little-known";
  // Names that are reserved for tests and examples (RFC 2606) say nothing about a sender.
  if (/(?:^|\.)(?:test|example|localhost|example\.(?:com|org|net))$/.test(sender.host) && !name) return ["test sender"];
  const replyHost = hostOfAddress(message.replyTo[0]?.address ?? "");
  const repliesElsewhere =
    replyHost !== "" &&
    domainOf(replyHost).registrable !== domain.registrable &&
    !recipients.includes(message.replyTo[0]?.address.toLowerCase() ?? "");
  return [
    `${kind} sender`,
    `${NAME_FITS[sender.nameFit]}, ${kind} sender`,
    kind === "little-known" && domain.listed && `sender suffix .${domain.suffix}`,
    kind === "little-known" &&
      (selfNamed ? "sender's domain named in text" : `domain not named in text, ${NAME_FITS[sender.nameFit]}`),
    sender.abusedSuffix && "throwaway sender suffix",
    sender.falseBrand && "brand in the name of an unrelated sender",
    mentionedBrand &&
      (!sender.free && belongsTo(sender.host, mentionedBrand) ? "own brand named" : `brand named by ${kind} sender`),
    sender.nameFit !== "domain" &&
      destinations.some(
        ({ host, standing }) => standing !== "own" && spellsName(domainOf(host).label, sender.foldedName),
      ) &&
      `name is a linked site's, ${kind} sender`,
    domain.shared && "sender on shared hosting",
    kind === "little-known" && /\d/.test(domain.label) && "digits in sender domain",
    kind === "little-known" && domain.label.includes("-") && "hyphen in sender domain",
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

function linkTraits({ destinations, sender, coherence }: Reading): Trait[] {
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
    ...(sender.known && destinations.every(({ standing }) => standing === "own" || standing === "common")
      ? ["well-known sender with only its own links", `only a well-known sender's links, ${coherence} message`]
      : []),
    sender.free && unaccounted.length > 0 && "free-mail sender with unrelated links",
    destinations.length === 1 && links.length > 1 && `every link on one host, ${coherence} message`,
    ...destinations.map(({ standing }) => `${standing === "foreign" ? "unrelated" : standing} link, ${few}`),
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

function bodyTraits({ message, prose, threaded, quotes, destinations, topics, sender }: Reading): Trait[] {
  const asking =
    prose.length === 0 || message.replyTo.length > 0 || [...topics.keys()].some((topic) => topic !== "workshop");
  const { markup, attachments } = message;
  const { subject } = prose;
  const files = attachments.filter(
    ({ inline, contentType }) => !inline && !/signature|delivery-status/.test(contentType),
  );
  return [
    threaded && (quotes ? "reply that quotes" : "reply header"),
    message.bounce && "automatic reply",
    markup && !message.plainText && "HTML with no plain text",
    prose.length < 400 && destinations.length + files.length === 0 && !asking && "short note that asks nothing",
    prose.length === 0 && subject.length > 20 && "subject with no text",
    prose.length > 800 && !quotes && sender.free && "long text from a free address",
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

const MARKUP_TAGS =
  "table style meta title center font span div h1 h2 h3 strong b u ul hr map form script iframe object tbody blockquote".split(
    " ",
  );

/** How the message was put together: by a mail program, by a sending service, or by a script. */
export function craftOf({
  message: { headers, markup, messageId, plainText, text },
  sender,
  destinations,
}: Reading): string[] {
  const mailer = /^[a-z]{3,20}/i.exec(
    headerValue(headers, "x-mailer") ?? headerValue(headers, "user-agent") ?? "",
  )?.[0];
  const idHost = hostOfAddress(messageId?.replace(/>.*/, "") ?? "");
  const linked = new Set(destinations.map(({ host }) => domainOf(host).registrable));
  const traits: Trait[] = [
    sender.signed !== null &&
      !sender.free &&
      (sender.signed ? "signed in the sender's name" : "not signed in the sender's name"),
    mailer && `written with ${mailer.toLowerCase()}`,
    messageId && !idHost && "Message-ID with no host",
    idHost &&
      !sender.free &&
      domainOf(idHost).registrable === sender.domain.registrable &&
      "Message-ID from the sender's domain",
    headerValue(headers, "feedback-id") !== null && "sent through a service that tracks complaints",
    /gb2312|gbk|koi8|1251|shift.jis/i.test(headerValue(headers, "content-type") ?? "") && "old national character set",
  ];
  if (markup) {
    traits.push(
      ...MARKUP_TAGS.filter((tag) => markup.tags[tag]).map((tag) => `HTML has <${tag}>`),
      ...steps("tables", markup.tags.table ?? 0, [4, 12, 30]),
      ...steps("HTML kilobytes", markup.length / 1024, [2, 8, 24]),
      markup.hiddenText.length > 10 && markup.hiddenText.length < 500 && "preview line",
      markup.imageText.length > 20 && "described images",
      plainText !== "" && plainText.length * 5 < text.length && "plain text much shorter than the HTML",
      ...markup.imageHosts.slice(0, 5).map((host) => {
        if (
          /imgur|ibb\.co|postimg|wikimedia|gstatic|pinimg|twimg|imgbox|zupimages|freepik|flaticon|icons8|logo/.test(
            host,
          )
        )
          return "borrowed images";
        return linked.has(domainOf(host).registrable) ? "images from a linked site" : "images from elsewhere";
      }),
    );
  }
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
