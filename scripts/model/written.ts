// Turns the model-written examples into whole messages. Each text is dressed several times over, with the senders and
// links that mail of its kind has. They are used for training only, and never counted in an evaluation.
import { parseMessage } from "../../src/message/parse.ts";
import { seededRandom } from "../../src/scoring/model/logistic.ts";
import { findBrands } from "../../src/scoring/tables/brands.ts";
import { isFreeMail } from "../../src/scoring/tables/hosts.ts";
import { tableLines } from "../../src/scoring/tables/table-file.ts";
import { fold } from "../../src/scoring/text/fold.ts";
import type { CorpusLabel, Labelled } from "./corpus.ts";

export const WRITTEN = "model-written";
const VARIANTS = 6;
const FILES = ["wanted-services", "wanted-people", "phishing", "spam"];
const RECIPIENT = "robin@reader.example";

interface Example {
  readonly label: CorpusLabel;
  readonly kind: string;
  readonly language: string;
  readonly name: string;
  readonly subject: string;
  readonly text: string;
  /** The words are those of a wanted example. */
  readonly copied?: true;
}

interface Dress {
  readonly name: string;
  readonly address: string;
  readonly replyTo?: string;
  /** Called for each link in the text. */
  readonly link: () => string;
  readonly html: boolean;
  readonly images: number;
  readonly footer: boolean;
}

const random = seededRandom(7);
const chance = (probability: number) => random() < probability;
const upTo = (limit: number) => Math.floor(random() * limit);
const pick = <T>(choices: readonly T[]) => choices[upTo(choices.length)] as T;
const oneOf = (words: string) => pick(words.split(" "));
const noise = (length: number, letters = "abcdefghijklmnopqrstuvwxyz") =>
  Array.from({ length }, () => pick([...letters])).join("");
const token = () => noise(10 + upTo(20), "abcdefghijkmnpqrstuvwxyzABCDEFGH0123456789");
const coined = () =>
  Array.from({ length: 3 + upTo(2) }, () =>
    oneOf("ba ber ca con da del fi gra ha ka lin lo ma mer na nor pa pro ra ri sa sol ta tec to va vi wes"),
  ).join("");

const SUFFIXES: Readonly<Record<string, string>> = {
  en: "com com com com com org net io co co.uk ca com.au app dev edu us",
  de: "de de de at ch com",
  fr: "fr fr com be",
  es: "es com com.mx cl com.ar",
  pt: "com.br com.br pt com",
  it: "it",
  nl: "nl",
  ja: "jp co.jp com",
  zh: "cn com com.cn",
  xx: "com de fr es it nl pl se ru jp cn com.br org",
};

const ordinaryDomain = (language = pick(["en", "en", "xx"])) =>
  `${coined()}${chance(0.12) ? `-${coined()}` : ""}.${oneOf(SUFFIXES[language] ?? "com")}`;
const freeDomain = () =>
  oneOf(
    "gmail.com gmail.com gmail.com gmail.com outlook.com hotmail.com yahoo.com icloud.com gmx.de proton.me qq.com 163.com mail.ru",
  );
const throwawayDomain = () =>
  `${chance(0.3) ? `${noise(3 + upTo(5))}.` : ""}${chance(0.4) ? noise(6 + upTo(6)) : coined()}${chance(0.15) ? upTo(999) : ""}.${oneOf("com com com net org info us de co.uk cn ru top xyz shop click online site cfd sbs live me biz")}`;
const person = () =>
  `${oneOf("Alex Maria John Wei Sara Tom Anna David Priya Luis Emma Ken Olga Sam Nina Paul Alice Bob Grace Omar")} ${oneOf("Smith Garcia Chen Miller Novak Rossi Khan Berg Silva Brown Sato Weber Jones Martin")}`;

function mailboxOf(name: string, numbered: number): string {
  const [first = "", last = ""] = name.toLowerCase().split(" ");
  return pick([`${first}.${last}`, first, `${first[0]}${last}`, first + last]) + (chance(numbered) ? upTo(999) : "");
}

const brandDomain = (name: string) => findBrands(fold(name))[0]?.value.brand.domains[0]?.replace("*", "com");
const namedDomain = (name: string, language: string) =>
  `${fold(name).replace(/[^a-z]/g, "") || coined()}.${oneOf(SUFFIXES[language] ?? "com")}`;
const tracked = () =>
  `https://${oneOf("u4410.ct.sendgrid.net ctrk.klclick.com mandrillapp.com us4.list-manage.com click.pstmrk.it r20.rs6.net")}/ls/click?upn=${token()}`;

function hostileLink(senderDomain: string, label: CorpusLabel): string {
  const personal = label === "phishing" && chance(0.25) ? `#${RECIPIENT}` : "";
  const hosted = () =>
    `https://${coined()}.${oneOf("web.app pages.dev r2.dev weebly.com netlify.app workers.dev blogspot.com s3.amazonaws.com run.app")}/${token()}`;
  const link = pick([
    hosted,
    hosted,
    tracked,
    () => `https://${throwawayDomain()}/${token()}`,
    () => `http://${throwawayDomain()}/${noise(5)}`,
    () => `https://${ordinaryDomain()}/${oneOf("wp-content/x/ .well/ login/ app/index.php secure/index.html r/ go")}`,
    () => `https://${ordinaryDomain()}/${noise(4)}`,
    () => `https://${oneOf("bit.ly t.co tinyurl.com cutt.ly is.gd")}/${noise(7)}`,
    () => `https://${senderDomain}/${token()}`,
  ]);
  return link() + personal;
}

function firm({ name, language, kind }: Example): Dress {
  const brand = brandDomain(name);
  const domain = brand ?? (chance(0.88) ? namedDomain(name, language) : ordinaryDomain(language));
  const own = () =>
    `https://${oneOf("www www app account click")}.${domain}/${oneOf("account orders help s view c")}/${token()}`;
  const social = () => `https://www.${oneOf("facebook.com instagram.com youtube.com linkedin.com")}/${coined()}`;
  const main = !brand && chance(0.35) ? tracked : own;
  const promo = kind === "promo";
  return {
    name: chance(0.08) ? "" : name,
    address: `${oneOf("no-reply noreply hello info support service news notifications team account billing")}@${chance(0.45) ? `${oneOf("mail email e news info notify")}.` : ""}${domain}`,
    link: () => (chance(0.1) ? social() : chance(0.03) ? `https://${ordinaryDomain()}/${token()}` : main()),
    html: promo || chance(0.85),
    images: promo ? 2 + upTo(14) : upTo(5),
    footer: promo || chance(0.7),
  };
}

function individual({ label, kind, language, name: given }: Example): Dress {
  const name = given === "*" ? person() : given;
  const wanted = label === "ham";
  const placeholder = wanted && kind === "person" && chance(0.25);
  const domain = placeholder
    ? `${oneOf("example sender load mail client")}.${oneOf("test example org com")}`
    : chance(kind === "attach" ? 0.2 : 0.5)
      ? freeDomain()
      : wanted || chance(0.7)
        ? ordinaryDomain(language)
        : throwawayDomain();
  const mailbox = placeholder
    ? oneOf("sender test user alice a me")
    : chance(wanted ? 0.85 : 0.5)
      ? mailboxOf(given === "*" ? name : person(), wanted ? 0.15 : 0.5)
      : oneOf(`info sales office mail ${coined()}`);
  return {
    name: placeholder || chance(0.15) ? "" : name,
    address: `${mailbox}@${domain}`,
    ...(!wanted && chance(kind === "letter" ? 0.5 : 0.15) ? { replyTo: `${coined()}${upTo(99)}@${freeDomain()}` } : {}),
    link: () =>
      `https://${wanted && chance(0.4) ? oneOf("github.com docs.google.com youtu.be en.wikipedia.org") : ordinaryDomain()}/${coined()}`,
    html: !placeholder && chance(kind === "list" ? 0.2 : 0.45),
    images: 0,
    footer: false,
  };
}

function impostor({ name: given, label, language }: Example): Dress {
  const name = given === "*" ? person() : given;
  const brand = brandDomain(name);
  const forged = brand !== undefined && chance(0.12);
  const selfNamed = label === "spam" && chance(0.15);
  const domain = forged
    ? brand
    : selfNamed
      ? namedDomain(name, language)
      : pick([
          ordinaryDomain,
          ordinaryDomain,
          ordinaryDomain,
          throwawayDomain,
          throwawayDomain,
          throwawayDomain,
          freeDomain,
        ])();
  const target = hostileLink(forged || isFreeMail(domain) ? throwawayDomain() : domain, label);
  return {
    name: chance(0.05) ? "" : name,
    address: `${pick([oneOf("info support admin contact service"), oneOf("no-reply noreply news newsletter"), noise(5 + upTo(6)), mailboxOf(person(), 0.2)])}@${domain}`,
    link: () => (chance(0.3) ? target.replace(/(#.*)?$/, `?${noise(6)}$1`) : target),
    html: chance(0.95),
    images: upTo(4),
    footer: chance(0.5),
  };
}

/** A domain bought for a few days of sending, with everything on it. */
function snowshoe(example: Example): Dress {
  const { name, ...rest } = impostor(example);
  const domain = chance(0.6) ? `${coined()}.com` : throwawayDomain();
  return {
    ...rest,
    name,
    address: `${fold(name).replace(/[^a-z]/g, "") || "info"}@${domain}`,
    link: () => `http://www.${domain}/${token()}`,
  };
}

/** As someone would send it by hand or from a short script, to try a filter out. */
function bare({ label }: Example): Dress {
  const domain = chance(0.7) ? `${coined()}.${oneOf("test example")}` : ordinaryDomain();
  const site = chance(0.5) ? domain : `${coined()}.${oneOf("test example com")}`;
  const name = label === "ham" && chance(0.3) ? person() : "";
  return {
    name,
    address: `${oneOf("sender user info alerts team me")}@${domain}`,
    link: () => `https://${site}/${coined()}`,
    html: false,
    images: 0,
    footer: false,
  };
}

function dress(example: Example): Dress {
  if (chance(0.1) && !example.copied && /^(?:person|list|lure|offer|letter)$/.test(example.kind)) return bare(example);
  if (example.kind === "service" || example.kind === "promo") return firm(example);
  if (example.kind === "notice") return { ...firm(example), html: chance(0.5), images: upTo(2), footer: false };
  if (example.kind === "picture") return { ...impostor(example), html: true, images: 1 + upTo(3), footer: chance(0.3) };
  if (example.kind === "snowshoe") return snowshoe(example);
  return example.kind === "lure" || example.kind === "offer" ? impostor(example) : individual(example);
}

const footers = tableLines("scripts/model/examples/footers.txt");
const personalised = (text: string) =>
  text.replaceAll("{address}", RECIPIENT).replaceAll("{domain}", RECIPIENT.split("@")[1] ?? "");

function render(example: Example): Buffer {
  const { name, address, replyTo, link, html, images, footer } = dress(example);
  const smallPrint = footer ? pick(footers.filter(({ section }) => section === example.language)).text : "";
  const text = personalised(`${example.text}\n${smallPrint}`);
  const pictures = Array.from({ length: images }, () => `<a href="${link()}"><img src="cid:${token()}"></a>`).join("");
  const part = (type: string, body: string) => `--b\nContent-Type: ${type}\n\n${body}\n`;
  const extension = oneOf(
    example.label === "ham"
      ? "pdf pdf pdf docx xlsx jpg png zip txt csv"
      : "pdf pdf docx xlsx html htm zip rar img svg",
  );
  const attaches =
    example.kind === "attach" || (example.kind === "service" && /attached|anhang|anexo|allegato/i.test(text));
  const lines = [
    `From: "${personalised(name)}" <${address}>`,
    `To: ${RECIPIENT}`,
    ...(replyTo ? [`Reply-To: ${replyTo}`] : []),
    `Subject: ${personalised(example.subject)}`,
    "Content-Type: multipart/mixed; boundary=b\n",
    !html || chance(example.label === "ham" ? 0.75 : 0.45)
      ? part(
          "text/plain",
          text.replace(/\[([^\]]+)\]/g, (_, words) => `${words} ${link()}`),
        )
      : "",
    html
      ? part(
          "text/html",
          `${pictures}<p>${text.replace(/\[([^\]]+)\]/g, (_, words) => `<a href="${link()}">${words}</a>`)}</p>`,
        )
      : "",
    attaches
      ? part(`application/octet-stream; name="${coined()}.${example.kind === "attach" ? extension : "pdf"}"`, "x")
      : "",
    "--b--",
  ];
  return Buffer.from(lines.filter(Boolean).join("\n"));
}

function examples(): Example[] {
  const written = FILES.flatMap((file) => tableLines(`scripts/model/examples/${file}.txt`)).map(
    ({ section, text: line }) => {
      const [label, kind = "", language = ""] = section.split(" ");
      const [name = "", subject = "", text = ""] = line.split(/ \|(?: |$)/);
      // A prize in a brand's name may be after card details or only after clicks, so it teaches neither type.
      const either = label === "spam" && brandDomain(name) !== undefined;
      return { label: (either ? "unwanted" : label) as CorpusLabel, kind, language, name, subject, text };
    },
  );
  // A brand's own words from somebody else's address: only the sender and the links tell the two apart.
  const copies = written.filter(
    ({ kind, name, text }) => kind === "service" && brandDomain(name) && text.includes("["),
  );
  return [
    ...written,
    ...copies.map((example) => ({ ...example, label: "phishing" as const, kind: "lure", copied: true as const })),
  ];
}

export async function writtenExamples(variants = VARIANTS): Promise<Labelled[]> {
  const rendered: Labelled[] = [];
  for (const [index, example] of examples().entries()) {
    for (let variant = 0; variant < variants; variant++) {
      const message = { ...(await parseMessage(render(example))), fileTraits: [] };
      rendered.push({ file: `${index}.${variant}`, source: WRITTEN, label: example.label, message });
    }
  }
  return rendered;
}
